package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/prune"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// copyMark stands in the model's names for what each copy puts its show's id in.
const copyMark = "modelshow"

// multiply copies a show's rows, in whichever tables have any, to all other shows of the days that are sold.
func (c *chain) multiply(ctx context.Context, model catalog.ID) error {
	tables, err := store.Current.Tables(ctx, store.Current.Version())
	if err != nil {
		return err
	}
	copies := c.copying(model)
	var scripts []string
	for _, table := range tables {
		if table.Name == "show_heads" {
			scripts = append(scripts, copies.heads())
		} else if showColumn(table) != "" && !strings.HasSuffix(table.Name, "documents") { // see copyDocuments
			scripts = append(scripts, copies.rows(table))
		}
	}
	if store.IsPostgres(c.db) {
		return loadPostgres(ctx, c.db, scripts)
	}
	return loadSQLite(ctx, c.db, scripts)
}

// showColumn is the column that says which show a table's row belongs to, or "".
func showColumn(table sqldb.Table) string {
	for _, name := range []string{"stream_id", "show_id"} {
		if slices.Contains(table.ColumnNames(), name) {
			return name
		}
	}
	return ""
}

// copying words the SQL that copies a model show, which starts with the last of those that it is copied to.
type copying struct{ model, start int64 }

func (c *chain) copying(model catalog.ID) copying {
	return copying{int64(model), c.day(1).Add(19 * time.Hour).UnixMicro()}
}

// shift moves an instant of the model's back to show s. Shows that start together differ by a moment.
func (c copying) shift() string { return fmt.Sprintf("(s.starts_at - %d - s.id %% 100000)", c.start) }

// targets keeps the planner from the index of starts, so that rows go in by the order of their keys.
func (c copying) targets() string {
	return fmt.Sprintf("s.starts_at + 0 <= %d AND s.id <> %d", c.start, c.model)
}

func (c copying) rows(table sqldb.Table) string {
	var values []string
	for _, column := range table.Columns {
		value := "m." + column.Name
		switch name := column.Name; {
		case name == "show_id", name == "stream_id":
			value = "s.id"
		case name == "cinema_id":
			value = "s.cinema_id"
		case name == "day": // business days begin at 05:00, which in India is 23:30 in UTC
			value = fmt.Sprintf("(m.at + %s + %d) / %d", c.shift(), 30*time.Minute.Microseconds(), 24*time.Hour.Microseconds())
		case column.Type == sqldb.Text:
			value = fmt.Sprintf("replace(%s, '%s', CAST(s.id AS TEXT))", value, copyMark)
		// The numbers of bookings, payments and refunds are instants too.
		case name == "at", strings.HasSuffix(name, "_at"), name == "booking", name == "order_number", name == "payment",
			name == "number" && table.Name != "events":
			value = fmt.Sprintf("CASE %[1]s WHEN 0 THEN 0 ELSE %[1]s + %s END", value, c.shift())
		}
		values = append(values, value)
	}
	targets := c.targets()
	if table.Name == "events" { // older ones would have been pruned
		targets += fmt.Sprintf(" AND s.starts_at + 0 > %d", c.start-prune.Retention.Microseconds())
	}
	return fmt.Sprintf(`CREATE TEMPORARY TABLE model_%[1]s AS SELECT * FROM %[1]s WHERE %[6]s = %[2]d;
		INSERT INTO %[1]s (%[3]s) SELECT %[4]s FROM shows s CROSS JOIN model_%[1]s m WHERE %[5]s ORDER BY s.id`,
		table.Name, c.model, strings.Join(table.ColumnNames(), ", "), strings.Join(values, ", "), targets, showColumn(table))
}

// heads leaves the widest gap of the larger halls as it was, since their back rows stay empty.
func (c copying) heads() string {
	return fmt.Sprintf(`UPDATE show_heads SET version = m.version, clock = m.clock + %s, taken = m.taken,
			together = CASE s.capacity WHEN m.capacity THEN m.together ELSE show_heads.together END
		FROM shows s, (SELECT version, clock, taken, together, capacity FROM show_heads JOIN shows ON id = show_id WHERE id = %d) m
		WHERE s.id = show_heads.show_id AND %s`, c.shift(), c.model, c.targets())
}

// loadPostgres leaves the planner statistics for the rest of the filling.
func loadPostgres(ctx context.Context, location string, scripts []string) error {
	for i := range scripts {
		scripts[i] = "SET jit = off; SET enable_sort = off; " + scripts[i]
	}
	return errors.Join(executeAll(ctx, location, scripts), onEachTable(ctx, location, "ANALYZE "))
}

// settle does the vacuum and the checkpoint that PostgreSQL would otherwise run while something is timed.
func settle(ctx context.Context, location string) error {
	if !store.IsPostgres(location) {
		return nil
	}
	return errors.Join(onEachTable(ctx, location, "VACUUM (ANALYZE) "), execute(ctx, location, "CHECKPOINT"))
}

func onEachTable(ctx context.Context, location, command string) error {
	tables, err := store.Current.Tables(ctx, store.Current.Version())
	var scripts []string
	for _, table := range tables {
		scripts = append(scripts, command+table.Name)
	}
	return errors.Join(err, executeAll(ctx, location, scripts))
}

func executeAll(ctx context.Context, location string, scripts []string) error {
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for _, script := range scripts {
		group.Go(func() error { return execute(ctx, location, script) })
	}
	return group.Wait()
}

// loadSQLite keeps no journal, and syncs once at the end. Usher turns its own settings on again when it opens the file.
func loadSQLite(ctx context.Context, path string, scripts []string) error {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000;"+strings.Join(scripts, ";"))
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
