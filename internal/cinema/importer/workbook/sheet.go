package workbook

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Sheet has only the rows with something in them.
type Sheet struct {
	Name string
	Rows []Row
}

// Row has only the cells with something in them. A merged cell is in each of its rows.
type Row struct {
	Line   int
	Hidden bool
	Cells  []Cell
}

// Cell is a value as it is stored. A number's Text has a point, whatever its format.
type Cell struct {
	Text string
	// Column counts from 0.
	Column uint16
	Kind   Kind
	Format Format
}

// Kind says what a cell holds.
type Kind uint8

// The kinds of cell.
const (
	Text Kind = iota
	Number
	// Uncalculated is a formula whose result was not saved.
	Uncalculated
)

// sheetReader gathers the rows of a sheet.
type sheetReader struct {
	*file
	rows []Row
	row  Row
	// column is that of the cell being read, counted from 1.
	column int
	cell   rawCell
	inline richText
}

// rawCell is a cell as its XML has it.
type rawCell struct {
	kind, value       string
	style             int
	formula, hasValue bool
}

func (f *file) readSheet(part string) ([]Row, error) {
	s := &sheetReader{file: f}
	err := f.walk(part, maxUnzipped, s.visit)
	return s.rows, err
}

func (s *sheetReader) visit(e element) error {
	switch {
	case e.opens("row"):
		return s.beginRow(e)
	case e.opens("c"):
		column, _ := parseReference(e.attribute("r"))
		s.column, s.cell = cmp.Or(column, s.column+1), rawCell{kind: e.attribute("t"), style: e.number("s")}
		return atMost(s.column, MaxColumns, "columns")
	case e.opens("f"):
		s.cell.formula = true
	case e.closes("v"):
		s.cell.value, s.cell.hasValue = string(e.text), true
	case e.closes("c"):
		return s.endCell()
	case e.closes("row"):
		return s.endRow()
	case e.opens("mergeCell"):
		return s.fillDown(e.attribute("ref"))
	}
	return s.inline.add(e)
}

func (s *sheetReader) beginRow(e element) error {
	const lastLine = 1 << 20
	line := cmp.Or(e.number("r"), s.row.Line+1)
	if line <= s.row.Line {
		return i18n.Errorf("its rows are out of order")
	}
	s.row, s.column = Row{Line: line, Hidden: e.flag("hidden") || e.attribute("ht") == "0", Cells: s.row.Cells[:0]}, 0
	return atMost(line, lastLine, "rows")
}

func (s *sheetReader) endCell() error {
	raw, inline := s.cell, s.inline.take()
	cell := Cell{Text: raw.value, Column: uint16(max(s.column, 1) - 1)}
	if raw.style >= 0 && raw.style < len(s.formats) {
		cell.Format = s.formats[raw.style]
	}
	// Only a formula for text can have an empty result.
	empty := !raw.hasValue || raw.value == "" && raw.kind != "str"
	switch {
	case raw.formula && inline == "" && (empty || s.uncalculated && raw.value == "0"):
		cell.Text, cell.Kind = "=", Uncalculated
	case raw.kind == "inlineStr":
		cell.Text = inline
	case raw.kind == "s" && !empty:
		index, err := strconv.Atoi(strings.TrimSpace(raw.value))
		if err != nil || index < 0 || index >= len(s.strings) {
			return i18n.Errorf("row %d refers to a text that is not there", s.row.Line)
		}
		cell.Text = s.strings[index]
	case raw.kind == "str":
		cell.Text = unescape(raw.value)
	case raw.kind == "d": // ISO 8601, in a workbook that has no time zone
		cell.Text = strings.TrimSuffix(raw.value, "Z")
	case raw.kind == "", raw.kind == "n":
		cell.Kind = Number
	}
	if cell.Text == "" {
		return nil
	}
	s.credit(cell.Text)
	s.row.Cells = append(s.row.Cells, cell)
	return s.countCell(cell, s.row.Line)
}

func (s *sheetReader) countCell(cell Cell, line int) error {
	s.filled, s.text = s.filled+1, s.text+len(cell.Text)
	if s.text > MaxText {
		return i18n.Errorf("its cells have more than %d MB of text by %s, which has %d bytes", MaxText>>20, cell.Name(line), len(cell.Text))
	}
	return atMost(s.filled, maxFilledCells, "filled cells")
}

func (s *sheetReader) endRow() error {
	if len(s.row.Cells) == 0 {
		return nil
	}
	s.rows = append(s.rows, Row{s.row.Line, s.row.Hidden, slices.Clone(s.row.Cells)})
	s.filledRows, s.cells, s.row.Cells = s.filledRows+1, s.cells+s.row.Width(), s.row.Cells[:0]
	return cmp.Or(atMost(s.filledRows, maxFilledRows, "rows"), atMost(s.cells, MaxCells, "cells"))
}

// fillDown copies the first cell of a merged range into the rows below it.
func (s *sheetReader) fillDown(merged string) error {
	from, to, _ := strings.Cut(merged, ":")
	column, first := parseReference(from)
	_, last := parseReference(to)
	top, found := slices.BinarySearchFunc(s.rows, first, func(r Row, line int) int { return cmp.Compare(r.Line, line) })
	if !found || last <= first {
		return nil
	}
	cells := s.rows[top].Cells
	s.cells += len(cells) // so that the search is paid for
	at := slices.IndexFunc(cells, func(c Cell) bool { return int(c.Column)+1 == column })
	for i := top + 1; at >= 0 && i < len(s.rows) && s.rows[i].Line <= last; i++ {
		s.rows[i].Cells, s.cells = append(s.rows[i].Cells, cells[at]), s.cells+column
		if err := s.countCell(cells[at], s.rows[i].Line); err != nil {
			return err
		}
	}
	return atMost(s.cells, MaxCells, "cells")
}

// Width counts the columns up to the last that is filled.
func (r Row) Width() (width int) {
	for _, cell := range r.Cells {
		width = max(width, int(cell.Column)+1)
	}
	return width
}

// Name is what a spreadsheet calls the cell in a row, such as "AB12".
func (c Cell) Name(line int) string {
	name := strconv.Itoa(line)
	for n := int(c.Column) + 1; n > 0; n = (n - 1) / 26 {
		name = string(rune('A'+(n-1)%26)) + name
	}
	return name
}

// parseReference reads a cell's name. Both numbers count from 1, and are 0 if they are missing.
func parseReference(name string) (column, line int) {
	for ; name != "" && name[0] >= 'A' && name[0] <= 'Z' && column <= MaxColumns; name = name[1:] {
		column = column*26 + int(name[0]-'A') + 1
	}
	line, _ = strconv.Atoi(name)
	return column, line
}
