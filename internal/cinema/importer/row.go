package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// readRow adds the screenings on a row, unless it has problems or is not meant as a show.
func (s *sheetReader) readRow(row record) {
	cells, prices, fault := s.split(row)
	if len(cells)+len(prices) == 0 && fault == nil {
		return
	}
	source := at(s.name, row.line)
	when, startErr := parseMoment(s.opts, cells[dateColumn], cells[startColumn], cells[timeColumn])
	switch {
	case startErr != nil && isHeading(cells["movie"]) && isHeading(cells["screen"]):
		return // the header again
	case startErr != nil && isTotal(row, cells):
		s.totals = append(s.totals, row.line)
		return
	case fault != nil:
		s.problems.Add(source, "%s", fault)
		return
	case len(cells) <= 2 && cells["screen"]+cells["movie"] == "":
		s.problems.Add(source, "this row has no screen and no movie; remove it if it is a remark")
		return
	}

	before := len(s.problems)
	if startErr != nil {
		s.problems.Add(source, "start %v", startErr)
	}
	screening := s.screening(source, cells, prices)
	if startErr == nil {
		screening.Start = when.clocks[0].on(when.day)
	}
	for _, problem := range screening.Check() {
		if problem.Field != startColumn || startErr == nil {
			s.problems = append(s.problems, problem)
		}
	}
	if len(when.clocks) > 1 && screening.Reference != "" {
		s.problems.Add(source, "a row with several times cannot have an id, since each id is one show's")
	}
	if len(s.problems) > before {
		return
	}
	for _, c := range when.clocks {
		c.stored = row.storedTime
		s.style.observe(c)
		s.screenings, s.showtimes = append(s.screenings, screening), append(s.showtimes, showtime{when.day, c, when.apart})
		s.values += len(prices) + len(screening.Tags)
	}
}

// screening has all of a row but its start.
func (s *sheetReader) screening(source string, cells, prices map[string]string) catalog.Screening {
	for kind, name := range s.opts.defaultCells() {
		if !s.header.has(kind) {
			cells[kind] = name
		}
	}
	screening := catalog.Screening{
		Reference: cells["id"], City: cells["city"], Cinema: cells["cinema"], Screen: cells["screen"], Movie: cells["movie"],
		Details: catalog.Details{
			Rating: cells["rating"], Language: cells["language"], Format: cells["format"], Tags: SplitTags(cells["tags"]),
			PriceList: cells["price_list"], Seating: catalog.Seating(strings.ToLower(cells["seating"])),
			Visibility: catalog.Visibility(strings.ToLower(cells["visibility"])), Note: cells["note"],
		},
		WrittenPrices: prices, Clear: s.header.details, Source: source,
	}
	var err error
	screening.Minutes, err = ParseMinutes(cells[minutesColumn])
	if err != nil {
		s.problems.Add(source, "minutes %v", err)
	}
	onSale := cells[onSaleColumn]
	if clock := cells[onSaleTimeColumn]; clock != "" {
		onSale = strings.TrimSpace(savedMidnight.ReplaceAllString(onSale, "") + " " + clock)
	}
	screening.Opening = s.readOpening(onSale, cells[roomColumn], func(key, message string, args ...any) {
		s.problems.Add(source, "%s %s", key, i18n.Message(message, args...))
	})
	return screening
}

var spreadsheetErrors = []string{"#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#N/A"}

// split sorts the filled cells of a row by their kind of column, and the prices by their class. Fault is as in [record].
func (s *sheetReader) split(row record) (cells, prices map[string]string, fault error) {
	cells, fault = map[string]string{}, row.fault
	for i, cell := range row.cells {
		if strings.TrimSpace(cell) == "" {
			continue
		}
		if i >= len(s.header.columns) {
			return cells, prices, firstOf(fault, "%.40q is beyond the last column; put quotes around a value that contains the separator", cell)
		}
		c := s.header.columns[i]
		s.filled[i] = true
		if c.kind == "" {
			continue
		}
		if len(cell) > maxCell {
			return cells, prices, firstOf(fault, "%s is longer than %d bytes", c.heading, maxCell)
		}
		cell = Tidy(cell)
		switch {
		case cell == "":
		case slices.Contains(spreadsheetErrors, cell) && (c.kind != minutesColumn || cell != "#N/A"):
			fault = firstOf(fault, "%s has the spreadsheet's error %s", c.heading, cell)
		case c.kind == priceColumn:
			if prices == nil {
				prices = map[string]string{}
			}
			prices[c.class] = inCurrencyOf(c.heading, plainNumber(cell))
		default:
			cells[c.kind] = cell
		}
	}
	return cells, prices, fault
}

// firstOf keeps a fault that was found earlier, which is more likely the cause.
func firstOf(earlier error, message string, args ...any) error {
	return cmp.Or(earlier, i18n.Errorf(message, args...))
}

func isHeading(cell string) bool {
	key := headingKey(fmt.Sprintf("%.40s", cell))
	return headings[key] != "" || synonyms[key] != ""
}

var totalWords = strings.Fields("total totals subtotal sum summe gesamt gesamtergebnis totale totaal totalt summa suma 合計 合计 합계 итого")

// isTotal reports whether a row without a start sums up others: it has only figures, or it says so and names no film.
func isTotal(row record, cells map[string]string) bool {
	words := func(cell string) []string {
		return strings.FieldsFunc(names.Key(fmt.Sprintf("%.80s", cell)), func(r rune) bool { return !unicode.IsLetter(r) })
	}
	isTotalWord := func(word string) bool { return slices.Contains(totalWords, word) }
	// An open quote may have swallowed shows.
	if len(row.cells) == 0 || slices.ContainsFunc(row.cells, func(cell string) bool { return strings.Contains(cell, "\n") }) {
		return false
	}
	if len(cells) == 0 || len(cells) == 1 && cells[minutesColumn] != "" {
		return !slices.ContainsFunc(row.cells, func(cell string) bool { return len(words(cell)) > 0 })
	}
	namesFilm := slices.ContainsFunc(words(cells["movie"]), func(word string) bool {
		return !isTotalWord(word) && !slices.Contains([]string{"grand", "sub", "show", "shows", "film", "films", "minutes"}, word)
	})
	return !namesFilm && slices.ContainsFunc(row.cells, func(cell string) bool { return slices.ContainsFunc(words(cell), isTotalWord) })
}
