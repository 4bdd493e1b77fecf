package reports

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

// Report is any of the reports.
type Report interface {
	Filename(report string) string
	// Export writes the items as a table, without totals, so that its columns can be added up.
	Export(io.Writer, sheet.Format) error
}

// Place is the cinema that a row is about. It is empty in a total.
type Place struct {
	CinemaID catalog.ID `json:"cinema_id,omitempty"`
	Cinema   string     `json:"cinema,omitempty"`
	City     string     `json:"city,omitempty"`
}

func placeOf(cinema *catalog.Cinema) Place { return Place{cinema.ID, cinema.Name, cinema.City} }

func (p Place) order(other Place) int {
	return cmp.Or(cmp.Compare(p.Cinema, other.Cinema), cmp.Compare(p.City, other.City))
}

// Film is the film that a row is about, if it is about one.
type Film struct {
	MovieID catalog.ID `json:"movie_id,omitempty"`
	Movie   string     `json:"movie,omitempty"`
}

func filmOf(movie catalog.Movie) Film { return Film{movie.ID, movie.Title} }

// screenOrder puts "Screen 2" before "Screen 10".
func screenOrder(a, b string) int {
	stem := func(name string) string { return strings.TrimRight(name, "0123456789") }
	return cmp.Or(cmp.Compare(stem(a), stem(b)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

// Summable is a row with labels, which order it, and figures, which add up.
type Summable[R any] interface {
	comparable
	plus(figures R) R
	compare(R) int
}

// sumsByLabel has a sum for each set of labels.
type sumsByLabel[R Summable[R]] map[R]*R

func (t sumsByLabel[R]) add(labels, figures R) {
	sum := t[labels]
	if sum == nil {
		sum = new(labels)
		t[labels] = sum
	}
	*sum = (*sum).plus(figures)
}

// rows is never nil.
func (t sumsByLabel[R]) rows() []R {
	rows := make([]R, len(t))
	for i, sum := range slices.SortedFunc(maps.Values(t), func(a, b *R) int { return (*a).compare(*b) }) {
		rows[i] = *sum
	}
	return rows
}

// Sum adds up the rows that have the same labels, which for money must include the currency.
func Sum[R Summable[R]](rows []R, labels func(R) R) []R {
	sums := sumsByLabel[R]{}
	for _, row := range rows {
		sums.add(labels(row), row)
	}
	return sums.rows()
}

// export writes rows, each after its cinema and city.
func export[R interface{ place() Place }](w io.Writer, format sheet.Format, rows []R, header []string, cells func(R) []sheet.Cell) error {
	out := sheet.NewWriter(w, format, slices.Concat([]string{"Cinema", "City"}, header)...)
	for _, row := range rows {
		if err := out.Row(slices.Concat([]sheet.Cell{sheet.Text(row.place().Cinema), sheet.Text(row.place().City)}, cells(row))...); err != nil {
			return err
		}
	}
	return out.Close()
}

func (p Place) place() Place { return p }

func amounts(currency string, minor ...int64) (cells []sheet.Cell) {
	for _, amount := range minor {
		cells = append(cells, sheet.Amount(amount, currency))
	}
	return cells
}
