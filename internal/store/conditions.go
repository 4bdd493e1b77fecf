package store

import (
	"context"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// conditions is a WHERE clause in the making, with a ? for each argument. A filter that
// is not used is left out of the SQL, so that each combination gets a plan of its own.
type conditions struct {
	terms []string
	args  []any
}

func (c *conditions) add(term string, args ...any) {
	c.terms, c.args = append(c.terms, term), append(c.args, args...)
}

// oneOf uses = where it can, since only then does an index give the rows in order.
func (c *conditions) oneOf(column string, ids []int64) {
	switch len(ids) {
	case 0:
		c.add("1 = 0")
	case 1:
		c.add(column+" = ?", ids[0])
	default:
		c.add(column+" = ANY(?)", ids)
	}
}

var likeEscapes = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)

func (c *conditions) contains(column, text string) {
	c.add(column+` LIKE ? ESCAPE '\'`, "%"+likeEscapes.Replace(text)+"%")
}

// query puts the clause between two pieces of SQL, of which the second may have arguments, and numbers them all.
func (c *conditions) query(before, after string, args ...any) (string, []any) {
	pieces := strings.Split(before+" WHERE "+strings.Join(c.terms, " AND ")+" "+after, "?")
	for i := 1; i < len(pieces); i++ {
		pieces[i] = "$" + strconv.Itoa(i) + pieces[i]
	}
	return strings.Join(pieces, ""), append(c.args[:len(c.args):len(c.args)], args...)
}

// whereNamed keeps column to the cities or cinemas that have a name or an id, unless that is blank.
func (s *Store) whereNamed(ctx context.Context, where *conditions, column, table, name string) error {
	if strings.TrimSpace(name) == "" {
		return nil
	}
	id, _ := catalog.ParseID(name) // zero, which nothing has, for what is no id
	ids, err := s.listIDs(ctx, "SELECT id FROM "+table+" WHERE search = $1 OR id = $2", catalog.SearchKey(name), int64(id))
	where.oneOf(column, ids)
	return err
}

func (s *Store) listIDs(ctx context.Context, sql string, args ...any) ([]int64, error) {
	return sqldb.List(ctx, s.db, func(row sqldb.Row, id *int64) error { return row.Scan(id) }, sql, args...)
}
