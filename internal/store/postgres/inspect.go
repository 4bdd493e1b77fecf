package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const modeSetting = "default_query_exec_mode"

type serverCheck func(context.Context, pgx.Tx) error

// inspect refuses a server or a pooler on which Usher's promises would not hold, and suits config to a pooler.
func inspect(ctx context.Context, config *pgx.ConnConfig, modeChosen bool, check serverCheck) error {
	if mode := config.DefaultQueryExecMode; mode != pgx.QueryExecModeCacheStatement && mode != pgx.QueryExecModeCacheDescribe {
		return errors.New(modeSetting + " in the database's URL must be cache_statement or cache_describe: or leave it out")
	}
	probe := config.Copy()
	probe.DefaultQueryExecMode = pgx.QueryExecModeExec // which leaves nothing in a session
	conn, err := pgx.ConnectConfig(ctx, probe)
	if e, ok := errors.AsType[*pgconn.PgError](err); ok && strings.HasPrefix(e.Message, "unsupported startup parameter") {
		return fmt.Errorf("the pooler refuses a setting (%s): %s", e.Message, setOnRole)
	}
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	// One transaction keeps to one session, and a pooler in statement mode says here that it allows none.
	tx, err := conn.Begin(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback(ctx) }() // closing would roll back too, but cost a pooler its connection
	if err := check(ctx, tx); err != nil {
		return err
	}
	// No mode suits both: prepared statements break behind a pooler, and without them a direct connection
	// plans every statement anew. A pooler gives itself away by the made-up process id that it reports.
	var backend int64
	if err := tx.QueryRow(ctx, "SELECT pg_backend_pid()").Scan(&backend); err != nil || backend == int64(conn.PgConn().PID()) {
		return err
	}
	if err := checkSettingsArrived(ctx, tx, config.RuntimeParams); err != nil {
		return err
	}
	if modeChosen && config.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement {
		return checkStatementsTracked(ctx, tx)
	}
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	return nil
}

func checkSafe(ctx context.Context, tx pgx.Tx) error {
	if encoding := tx.Conn().PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" {
		return fmt.Errorf("this database's encoding is %s, in which names and titles are not safe: make one with "+
			"createdb --encoding UTF8 --template template0, and move any data with usher backup and usher restore", encoding)
	}
	for _, setting := range []string{"fsync", "synchronous_commit", "full_page_writes"} {
		var value string
		if err := tx.QueryRow(ctx, "SELECT current_setting($1)", setting).Scan(&value); err != nil {
			return err
		}
		if value == "off" {
			return fmt.Errorf("this PostgreSQL has %s = off, so a power cut could undo a sale: turn it on", setting)
		}
	}
	var skipsStandby bool
	const query = "SELECT current_setting('synchronous_commit') = 'local' AND current_setting('synchronous_standby_names') <> ''"
	err := tx.QueryRow(ctx, query).Scan(&skipsStandby)
	if skipsStandby {
		return errors.New("this PostgreSQL has synchronous_commit = local, so commits do not wait for its standby " +
			"and a failover could undo a sale: set it to on")
	}
	return err
}

const setOnRole = "take it out of the URL or the environment, and use ALTER ROLE … SET instead"

// checkSettingsArrived finds what a pooler was told to ignore. Without its search_path, Usher would sell from another schema.
func checkSettingsArrived(ctx context.Context, tx pgx.Tx, settings map[string]string) error {
	for name, value := range settings {
		var has, wants string
		if name == "options" {
			return errors.New("a pooler may drop the setting options: " + setOnRole)
		}
		if err := tx.QueryRow(ctx, "SELECT current_setting($1)", name).Scan(&has); err != nil {
			return err
		}
		// The server has its own spelling of a value.
		if err := tx.QueryRow(ctx, "SELECT set_config($1, $2, true)", name, value).Scan(&wants); err != nil {
			return err
		}
		if has != wants {
			return fmt.Errorf("the pooler drops the setting %s: %s", name, setOnRole)
		}
	}
	return nil
}

// checkStatementsTracked relies on this: a pooler that takes prepared statements from session to session gives them names of its own.
func checkStatementsTracked(ctx context.Context, tx pgx.Tx) error {
	const name = "usher_probe"
	if _, err := tx.Prepare(ctx, name, "SELECT 1"); err != nil {
		return err
	}
	var passedOn bool
	err := tx.QueryRow(ctx, "SELECT count(*) > 0 FROM pg_prepared_statements WHERE name = $1", name).Scan(&passedOn)
	if passedOn {
		err = errors.New("this pooler does not keep track of prepared statements: take " + modeSetting + " out of the database's URL")
	}
	return errors.Join(err, tx.Conn().Deallocate(ctx, name))
}
