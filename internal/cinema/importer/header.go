package importer

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// record is a row of a table, before anything is known about its columns. Its cells last until the next.
type record struct {
	line  int
	cells []string
	// fault says why the cells cannot be trusted, if they cannot.
	fault  error
	hidden bool
	// storedTime is as in [clock].
	storedTime bool
}

// grid is a sheet that may hold a programme, or gift cards.
type grid struct {
	name    string
	records iter.Seq[record]
	header  header
}

type header struct {
	line    int
	columns []column
	// known counts the columns that have a kind.
	known int
	// details names the details of a show that have a column, as [catalog.Screening.Clear] does.
	details []string
}

type column struct {
	heading string
	kind    string // empty for a column that is not read
	class   string // of a price column
}

// newGrid takes for the header whichever of the first rows has the most known headings, since a title may stand above it.
func newGrid(name string, records iter.Seq[record], parse func(record) header) grid {
	const rowsSearched = 50
	s, searched := grid{name: name, records: records}, 0
	for row := range records {
		if candidate := parse(row); candidate.known > s.header.known {
			s.header = candidate
		}
		searched++
		if searched == rowsSearched || s.header.has("screen") && s.header.has("movie") {
			break
		}
	}
	return s
}

func parseHeader(row record) header {
	h := header{line: row.line, columns: make([]column, min(len(row.cells), maxHeadings))}
	keys := make([]string, len(h.columns))
	for i := range h.columns {
		c := &h.columns[i]
		c.heading = Tidy(fmt.Sprintf("%.200s", row.cells[i]))
		keys[i] = headingKey(c.heading)
		c.kind = headings[keys[i]]
		if class, isPrice := pricedClass(c.heading); isPrice && c.kind == "" && !strings.HasPrefix(c.heading, "#") {
			c.kind, c.class = priceColumn, class
		}
	}
	h.adoptSynonyms(keys)
	for _, c := range h.columns {
		switch {
		case c.kind == "":
			continue
		case c.kind == priceColumn:
			h.details = append(h.details, strings.TrimSuffix("prices."+c.class, "."))
		case slices.Contains(catalog.ShowDetails(), c.kind):
			h.details = append(h.details, c.kind)
		}
		h.known++
	}
	return h
}

// adoptSynonyms gives a kind to the columns that can fill a gap.
func (h header) adoptSynonyms(keys []string) {
	isTheatre := func(key string) bool { return key == "theater" || key == "theatre" }
	// A day is more often a weekday than the date, and a theatre is a building or a room in one, so these choose last.
	for _, last := range []bool{false, true} {
		for i, key := range keys {
			kind := synonyms[key]
			if isTheatre(key) && !h.has("screen") {
				kind = "screen"
			}
			partOfStart := kind == timeColumn || key == "day" || key == "data"
			if kind != "" && last == (key == "day" || isTheatre(key)) && !h.has(kind) && (!partOfStart || !h.has(startColumn)) {
				h.columns[i].kind = kind
			}
		}
	}
}

func (h header) has(kind string) bool {
	return slices.ContainsFunc(h.columns, func(c column) bool { return c.kind == kind })
}

// plausible reports whether the header is meant as a programme's, even if it lacks something.
func (h header) plausible() bool { return h.known >= 3 }

// check returns what keeps the rows under the header from being read.
func (h header) check(standIns map[string]string) (faults []i18n.Text) {
	if len(h.details) > maxPriceColumns+len(catalog.ShowDetails()) {
		return []i18n.Text{i18n.Message("the header has more than %d columns of prices", maxPriceColumns)}
	}
	for _, kind := range []string{"city", "cinema", "screen", "movie"} {
		if !h.has(kind) && standIns[kind] == "" {
			faults = append(faults, i18n.Message("the header has no column %s", kind))
		}
	}
	if !h.has(startColumn) && !h.has(timeColumn) {
		faults = append(faults, i18n.Message("the header has no column start, nor the two columns date and time"))
	}
	seen := map[column]string{}
	for _, c := range h.columns {
		key := column{kind: c.kind, class: names.Key(c.class)}
		if earlier, twice := seen[key]; twice && c.kind != "" {
			faults = append(faults, i18n.Message("the columns %s and %s mean the same; remove one", earlier, c.heading))
		}
		seen[key] = c.heading
	}
	return faults
}
