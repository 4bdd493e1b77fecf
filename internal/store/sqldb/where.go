package sqldb

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Where is a WHERE clause in the making, with a ? for each argument. A filter that
// is not used is left out of the SQL, so that each combination gets a plan of its own.
type Where struct {
	Terms []string
	Args  []any
}

func (c *Where) Add(term string, args ...any) {
	c.Terms, c.Args = append(c.Terms, term), append(c.Args, args...)
}

func (c *Where) Clone() *Where {
	return &Where{slices.Clone(c.Terms), slices.Clone(c.Args)}
}

// In uses = where it can, since only then does an index give the rows in order.
func (c *Where) In(column string, ids []int64) {
	switch len(ids) {
	case 0:
		c.Add("1 = 0")
	case 1:
		c.Add(column+" = ?", ids[0])
	default:
		c.Add(column+" = ANY(?)", ids)
	}
}

// SQL puts the clause between two pieces of SQL, of which the second may have arguments, and numbers them all.
func (c *Where) SQL(before, after string, args ...any) (string, []any) {
	pieces := strings.Split(before+" WHERE "+cmp.Or(strings.Join(c.Terms, " AND "), "1 = 1")+" "+after, "?")
	for i := 1; i < len(pieces); i++ {
		pieces[i] = "$" + strconv.Itoa(i) + pieces[i]
	}
	return strings.Join(pieces, ""), slices.Concat(c.Args, args)
}

// LikeEscape follows a LIKE whose pattern comes from containing.
const LikeEscape = ` ESCAPE '\'`

var likeEscapes = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)

func Containing(text string) string { return "%" + likeEscapes.Replace(text) + "%" }
