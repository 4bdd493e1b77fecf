package importer

import (
	"iter"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// readProgramme reads each of a file's sheets that has a header.
func (r *reader) readProgramme(sheets []grid) error {
	if len(sheets) > 0 && !slices.ContainsFunc(sheets, func(s grid) bool { return s.header.plausible() }) {
		names := []string{"screen", "movie", "start", "minutes"}
		if r.opts.Cinema == nil {
			names = append([]string{"city", "cinema"}, names...)
		}
		r.problems.Add(at(sheets[0].name, 1), "there is no header row; it names the columns %s", i18n.And(names))
		return nil
	}
	for _, s := range sheets {
		if err := checkRows(s); err != nil {
			return err
		}
	}
	r.opts.ordersOfFile = inferDateOrders(dateCells(sheets))
	var screenings []catalog.Screening
	for _, s := range sheets {
		if !r.acceptHeader(s) {
			continue
		}
		sheet := sheetReader{reader: r, grid: s, filled: make([]bool, len(s.header.columns)), screenings: screenings}
		if err := sheet.read(); err != nil {
			return err
		}
		screenings = sheet.screenings
	}
	if len(sheets) > 0 && len(screenings) == 0 {
		r.note("%s has no shows", sheets[0].name)
	}
	r.changes.Screenings = overlayScreenings(r.changes.Screenings, screenings)
	return nil
}

// dateCells has the cells that may hold a date.
func dateCells(sheets []grid) iter.Seq[string] {
	dated := []string{startColumn, dateColumn, timeColumn, onSaleColumn, fromColumn, untilColumn, consentedColumn}
	return func(yield func(string) bool) {
		for _, s := range sheets {
			for row := range s.records {
				for i, cell := range row.cells[:min(len(row.cells), len(s.header.columns))] {
					isDate := row.line > s.header.line && len(cell) <= maxMoment && slices.Contains(dated, s.header.columns[i].kind)
					if isDate && !yield(cell) {
						return
					}
				}
			}
		}
	}
}

func (r *reader) acceptHeader(s grid) bool {
	if !s.header.plausible() {
		r.note("%s has no header row, and was not read", s.name)
		return false
	}
	faults := s.header.check(r.opts.defaultCells())
	for _, message := range faults {
		r.problems.Add(at(s.name, s.header.line), "%s", message)
	}
	return len(faults) == 0
}

func (r *reader) note(message string, args ...any) {
	r.changes.Notes = append(r.changes.Notes, r.changes.Wordings.Keep(i18n.Message(message, args...)))
}

// sheetReader reads the rows under a header.
type sheetReader struct {
	*reader
	grid
	// screenings has those of the file's earlier sheets too. Showtimes has one for each of this sheet's.
	screenings []catalog.Screening
	showtimes  []showtime
	style      clockStyle
	// filled says which columns have something in them.
	filled []bool
	// These have the lines that were passed over.
	hidden, totals []int
}

func (s *sheetReader) read() error {
	for row := range s.records {
		switch {
		case s.problems.Full():
			return nil
		case row.line <= s.header.line:
		case row.hidden:
			s.hidden = append(s.hidden, row.line)
		default:
			s.readRow(row)
		}
		if err := s.checkTotals(len(s.changes.Screenings) + len(s.screenings)); err != nil {
			return err
		}
	}
	s.resolveTimes()
	s.reportUnknownColumns()
	s.noteHidden(s.name, s.hidden)
	s.noteTotals(s.name, s.totals)
	return nil
}

func (s *sheetReader) reportUnknownColumns() {
	source := at(s.name, s.header.line)
	for i, c := range s.header.columns {
		if c.kind != "" || c.heading == "" || strings.HasPrefix(c.heading, "#") {
			continue
		}
		if weight := effectOf(c.heading); weight != nil && s.filled[i] {
			s.problems.Add(source, "the column %.80q is unknown, but seems to say %s; give it a known heading, "+
				"such as price_regular, on_sale or minutes, or put # before its heading to have it passed over", c.heading, weight)
		} else {
			s.note("%s: the column %.80q is unknown, and was not read", source, c.heading)
		}
	}
}

// noteLeftOut names the first of some lines.
func (r *reader) noteLeftOut(sheet string, lines []int, one, other string, args ...any) {
	if len(lines) > 0 {
		r.note("%s: %s", at(sheet, lines[0]), i18n.Plural(len(lines), one, other, args...))
	}
}

func (r *reader) noteHidden(sheet string, lines []int) {
	r.noteLeftOut(sheet, lines, "this hidden row was left out", "%d hidden rows were left out, of which this is the first", len(lines))
}

func (r *reader) noteTotals(sheet string, lines []int) {
	r.noteLeftOut(sheet, lines, "this total was left out", "%d totals were left out, of which this is the first", len(lines))
}
