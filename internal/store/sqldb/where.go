package sqldb

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Where is a WHERE clause being built, with a ? for each argument. A filter that
// is not used is left out of the SQL, so that each combination gets a plan of its own.
type Where struct {
	Terms []string
	Args  []any
}

// Add adds a condition, with an argument for each ?.
func (w *Where) Add(term string, args ...any) {
	w.Terms, w.Args = append(w.Terms, term), append(w.Args, args...)
}

// Clone returns an independent copy.
func (w *Where) Clone() *Where {
	return &Where{slices.Clone(w.Terms), slices.Clone(w.Args)}
}

// In matches a column to any of some ids. It uses = where it can, since only then does an index give the rows in order.
func (w *Where) In(column string, ids []int64) {
	switch len(ids) {
	case 0:
		w.Add("1 = 0")
	case 1:
		w.Add(column+" = ?", ids[0])
	default:
		w.Add(column+" = ANY(?)", ids)
	}
}

// SQL puts the clause between two pieces of SQL, of which the second may have arguments, and numbers them all.
func (w *Where) SQL(before, after string, args ...any) (string, []any) {
	pieces := strings.Split(before+" WHERE "+cmp.Or(strings.Join(w.Terms, " AND "), "1 = 1")+" "+after, "?")
	for i := 1; i < len(pieces); i++ {
		pieces[i] = "$" + strconv.Itoa(i) + pieces[i]
	}
	return strings.Join(pieces, ""), slices.Concat(w.Args, args)
}

// LikeEscape follows a LIKE whose pattern comes from Containing.
const LikeEscape = ` ESCAPE '\'`

var likeEscapes = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)

// Containing is the LIKE pattern for a substring.
func Containing(text string) string { return "%" + likeEscapes.Replace(text) + "%" }
