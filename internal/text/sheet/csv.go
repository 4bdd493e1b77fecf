package sheet

import (
	"bufio"
	"encoding/csv"
	"io"
	"regexp"
)

// A formula can begin wherever a cell can, which includes after a semicolon or a line break for a
// spreadsheet that expects semicolons. Apostrophes before one are guarded too, so that Unguard is exact.
const cellStart, formulaStart = `(^|[;\n])`, `('* *[=+\-@\t\r])`

var (
	formula        = regexp.MustCompile(cellStart + formulaStart)
	guardedFormula = regexp.MustCompile(cellStart + "'" + formulaStart)
)

func guard(text string) string { return formula.ReplaceAllString(text, "$1'$2") }

// Unguard takes off the apostrophes that keep a CSV cell's text from being a formula.
func Unguard(text string) string { return guardedFormula.ReplaceAllString(text, "$1$2") }

type csvWriter struct {
	out    *csv.Writer
	record []string
}

// newCSV begins with a byte order mark, without which Excel garbles UTF-8. A "sep=" line would make it ignore the mark.
func newCSV(w io.Writer, header []string) *csvWriter {
	buffer := bufio.NewWriter(w) // which keeps its first error for Close
	_, _ = buffer.WriteString("\uFEFF")
	c := &csvWriter{out: csv.NewWriter(buffer)}
	_ = c.Row(headings(header)...)
	return c
}

func headings(header []string) []Cell {
	cells := make([]Cell, len(header))
	for i, name := range header {
		cells[i] = Text(name)
		cells[i].style = heading
	}
	return cells
}

func (c *csvWriter) Row(cells ...Cell) error {
	c.record = c.record[:0]
	for _, cell := range cells {
		if cell.number == "" {
			cell.text = guard(cell.text)
		}
		c.record = append(c.record, cell.text)
	}
	return c.out.Write(c.record)
}

func (c *csvWriter) Close() error {
	c.out.Flush()
	return c.out.Error()
}
