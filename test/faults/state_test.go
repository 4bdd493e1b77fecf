package faults

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
)

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// failure keeps only the error of a result.
func failure[T any](_ T, err error) error { return err }

var (
	ctx    = context.Background()
	tables = testkit.Get(store.Current.Tables(ctx, store.Current.Version()))
)

// state is every row of every table, in the order of the schema, and the provider's books.
type state struct {
	rows  [][][]any
	books books
}

func readRows(db sqldb.DB) [][][]any {
	all := make([][][]any, len(tables))
	for i, table := range tables {
		all[i] = testkit.Get(sqldb.List(ctx, db, func(row sqldb.Row, values *[]any) error {
			*values = make([]any, len(table.Columns))
			into := make([]any, len(table.Columns))
			for i, column := range table.Columns {
				switch column.Type {
				case sqldb.Integer:
					into[i] = new(int64)
				case sqldb.Text:
					into[i] = new(string)
				default:
					into[i] = new([]byte)
				}
			}
			err := row.Scan(into...)
			for i, value := range into {
				switch value := value.(type) {
				case *int64:
					(*values)[i] = *value
				case *string:
					(*values)[i] = *value
				case *[]byte:
					(*values)[i] = append([]byte{}, *value...)
				}
			}
			return err
		}, "SELECT "+strings.Join(table.ColumnNames(), ", ")+" FROM "+table.Name))
	}
	return all
}

// putBack turns a database that is in one state into another, which is far cheaper than making a new one.
func putBack(db sqldb.DB, is, was state) {
	// References point to earlier tables, so those before the first change can stay.
	first := 0
	for first < len(tables) && fmt.Sprint(is.rows[first]) == fmt.Sprint(was.rows[first]) {
		first++
	}
	must(sqldb.Transact(ctx, db, sqldb.Write, func(tx sqldb.Tx) error {
		for i := len(tables) - 1; i >= first; i-- {
			if len(is.rows[i]) > 0 {
				testkit.Get(tx.Exec(ctx, "DELETE FROM "+tables[i].Name))
			}
		}
		for i := first; i < len(tables); i++ {
			must(tx.Apply(ctx, rowsOf(tables[i], was.rows[i])))
		}
		return nil
	}))
}

func rowsOf(table sqldb.Table, rows [][]any) *sqldb.Rows {
	return &sqldb.Rows{Bulk: &sqldb.Bulk{Table: table.Name, Columns: table.ColumnNames()}, Values: slices.Concat(rows...)}
}

// These are drawn at random, or note when somebody last looked, and so differ between two runs that are otherwise alike.
var (
	randomColumns = strings.Fields(`customers.id events.request bookings.request api_keys.digest api_keys.created_at staff.password staff_sessions.digest
		staff_links.digest sign_ins.challenge sign_ins.link member_sessions.id scans.number activity.number jobs.lease
		unnumbered_documents.turn`)
	randomWords = regexp.MustCompile(`webhook-\w+|whsec_[\w+/=]+|,"(seed|unwanted_since)":"[^"]*"|all-passes granted=\d+`)
)

// lines counts the rows that read alike, without the tables and columns that are set aside.
func (s state) lines(aside []string) map[string]int {
	lines := map[string]int{}
	if !slices.Contains(aside, "provider") {
		lines[fmt.Sprintf("provider %+v", s.books)]++
	}
	for i, table := range tables {
		if slices.Contains(aside, table.Name) {
			continue
		}
		for _, row := range s.rows[i] {
			line := table.Name
			for j, column := range table.Columns {
				if name := table.Name + "." + column.Name; !slices.Contains(randomColumns, name) && !slices.Contains(aside, name) {
					line += fmt.Sprintf(" %s=%v", column.Name, row[j])
				}
			}
			if strings.Contains(line, "webhook-") || table.Name == "waiting_rooms" || table.Name == "allowances" {
				line = randomWords.ReplaceAllString(line, "")
			}
			lines[line]++
		}
	}
	return lines
}

// differences is empty for states that are alike.
func differences(got, want map[string]int) string {
	surplus := maps.Clone(got)
	for line, count := range want {
		surplus[line] -= count
	}
	var text strings.Builder
	for _, line := range slices.Sorted(maps.Keys(surplus)) {
		if surplus[line] != 0 {
			fmt.Fprintf(&text, "\n\t%+d %.400s", surplus[line], line)
		}
	}
	return text.String()
}
