package importer

import (
	"encoding/csv"
	"io"
	"iter"
	"strings"

	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

// separators are tried in turn until one gives a header.
const separators = ",;\t|"

// csvSheets returns the one sheet of a CSV file, or none if it is not text.
func (r *reader) csvSheets(file File) []grid {
	text, ok := r.text(file, r.encoding, i18n.Message("%s, or save it as CSV UTF-8", r.opts.Names.encodingRemedy()))
	if !ok || !r.withinLimit(file.Name, checkCSV(text)) {
		return nil
	}
	var best grid
	for i, separator := range separators {
		candidate := newGrid(file.Name, csvRecords(text, separator), r.parseHeader)
		if i == 0 || candidate.header.known > best.header.known {
			best = candidate
		}
	}
	return []grid{best}
}

func csvRecords(text string, separator rune) iter.Seq[record] {
	return func(yield func(record) bool) {
		// The parser holds a row whole, several times over.
		window := &io.LimitedReader{R: strings.NewReader(text)}
		parser := csv.NewReader(window)
		parser.Comma, parser.FieldsPerRecord = separator, -1
		// People type quotes into titles, and a space before a quoted one. A tab would count as such a space.
		parser.LazyQuotes, parser.TrimLeadingSpace = true, separator != '\t'
		for {
			window.N = maxRow
			cells, err := parser.Read()
			if err != nil { // with lazy quotes and rows of any length, only the end
				return
			}
			line, _ := parser.FieldPos(0)
			if window.N == 0 {
				yield(record{line: line, fault: i18n.Errorf("this row is longer than %d MB; see that its quotes are closed", maxRow>>20)})
				return
			}
			for i, cell := range cells {
				if strings.Contains(cell, "'") {
					cells[i] = sheet.Unguard(cell)
				}
			}
			if !yield(record{line: line, cells: cells, fault: unclosedQuote(cells, separator)}) {
				return
			}
		}
	}
}

// unclosedQuote tells a line break in a cell from a quote that has swallowed the rest of its row, or the next.
func unclosedQuote(cells []string, separator rune) error {
	const fewestInRow = 4
	for i, cell := range cells {
		separators := strings.Count(cell, string(separator))
		swallowedEnd := i == len(cells)-1 && separators > 0 && strings.HasSuffix(cell, "\n")
		if swallowedEnd || strings.Contains(cell, "\n") && separators >= fewestInRow {
			return i18n.Errorf(`a quote is not closed; write a title that begins with one as """Quoted"" Title"`)
		}
	}
	return nil
}
