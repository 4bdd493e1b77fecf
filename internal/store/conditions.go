package store

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/names"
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

func (c *conditions) clone() *conditions {
	return &conditions{slices.Clone(c.terms), slices.Clone(c.args)}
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

// named keeps the cities or cinemas that have a name or an id, unless that is blank.
func (c *conditions) named(name string) {
	if strings.TrimSpace(name) != "" {
		id, _ := catalog.ParseID(name) // zero, which nothing has, for what is no id
		c.add("(search = ? OR id = ?)", names.SearchKey(name), int64(id))
	}
}

// query puts the clause between two pieces of SQL, of which the second may have arguments, and numbers them all.
func (c *conditions) query(before, after string, args ...any) (string, []any) {
	pieces := strings.Split(before+" WHERE "+cmp.Or(strings.Join(c.terms, " AND "), "1 = 1")+" "+after, "?")
	for i := 1; i < len(pieces); i++ {
		pieces[i] = "$" + strconv.Itoa(i) + pieces[i]
	}
	return strings.Join(pieces, ""), slices.Concat(c.args, args)
}

// likeEscape follows a LIKE whose pattern comes from containing.
const likeEscape = ` ESCAPE '\'`

var likeEscapes = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)

func containing(text string) string { return "%" + likeEscapes.Replace(text) + "%" }

// inCinemas keeps the rows whose show_id is at one of the cinemas, if any are given.
func (c *conditions) inCinemas(cinemas []catalog.ID) {
	if len(cinemas) > 0 {
		c.add("show_id IN (SELECT id FROM shows WHERE cinema_id = ANY(?))", sortedIDs(cinemas))
	}
}

func sortedIDs(ids []catalog.ID) []int64 {
	numbers := make([]int64, len(ids))
	for i, id := range ids {
		numbers[i] = int64(id)
	}
	slices.Sort(numbers)
	return numbers
}
