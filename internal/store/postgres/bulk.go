package postgres

import (
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// queueRows adds a statement for each set, with an array for each of its columns.
func (t *tx) queueRows(sets []*sqldb.Rows) {
	for _, set := range sets {
		if set.Len() == 0 {
			continue
		}
		columns := make([]any, len(set.Columns))
		for i := range columns {
			columns[i] = column{set, i}
		}
		statement := t.next.Queue(set.SQL("postgres", func() string { return buildSQL(set) }), columns...)
		if !set.Deletes {
			statement.Exec(func(tag pgconn.CommandTag) error {
				if t.isStale() {
					return nil // none was to be written
				}
				return set.Check(tag.RowsAffected())
			})
		}
	}
}

// column presents one column of a set of rows as an array.
type column struct {
	set   *sqldb.Rows
	index int
}

func (c column) Dimensions() []pgtype.ArrayDimension {
	return []pgtype.ArrayDimension{{Length: int32(c.set.Len()), LowerBound: 1}}
}
func (c column) Index(row int) any { return c.set.Values[row*len(c.set.Columns)+c.index] }
func (c column) IndexType() any    { return c.Index(0) }

func buildSQL(set *sqldb.Rows) string {
	arrays := make([]string, len(set.Columns))
	for i := range arrays {
		kind := "bytea"
		switch set.Values[i].(type) {
		case int64:
			kind = "bigint"
		case string:
			kind = "text"
		}
		arrays[i] = fmt.Sprintf("unnest($%d::%s[])", i+1, kind)
	}
	columns, rows := strings.Join(set.Columns, ", "), "SELECT "+strings.Join(arrays, ", ")+" WHERE "+unlessStale
	if set.Deletes {
		// The lateral subquery keeps the planner to one index lookup per row. A cast is the one way for a query to fail at will.
		return fmt.Sprintf(`WITH deleted AS (DELETE FROM %[1]s WHERE ctid = ANY(ARRAY(SELECT found.ctid FROM (%[3]s) AS gone (%[2]s),
				LATERAL (SELECT ctid FROM %[1]s WHERE (%[2]s) = (gone.%[4]s) OFFSET 0) AS found)) RETURNING 1)
			SELECT CAST(CASE WHEN count(*) <> cardinality($1) AND %[5]s THEN '%[6]s %[1]s' END AS int) FROM deleted`,
			set.Table, columns, rows, strings.Join(set.Columns, ", gone."), unlessStale, missingRow)
	}
	return fmt.Sprintf("INSERT INTO %s (%s) %s %s", set.Table, columns, rows, set.OnConflict)
}

// missingRow is in the error of a deletion that has missed a row. The server must notice, since a commit may travel with it.
const missingRow = "a row to delete is not in"
