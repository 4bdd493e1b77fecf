package importer

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/usher-cinema/usher/internal/amounts"
	"github.com/usher-cinema/usher/internal/walltime"
)

// xlsxSheets returns the sheets of a workbook that are not hidden.
func (r *reader) xlsxSheets(file File) []grid {
	if !r.fits(file.Name, checkUnzipped(file.Data)) {
		return nil
	}
	book, err := excelize.OpenReader(bytes.NewReader(file.Data), excelize.Options{UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: maxUnzipped})
	if err != nil {
		r.problems.Add(file.Name, "this cannot be read as an .xlsx workbook without a password: %v", err)
		return nil
	}
	defer book.Close()
	var sheets []grid
	var names []string
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		s, err := readWorksheet(book, file.Name, name)
		if err != nil {
			r.problems.Add(file.Name, "the sheet %q cannot be read: %v", name, err)
			return nil
		}
		sheets, names = append(sheets, s), append(names, name)
	}
	if len(sheets) == 0 {
		r.problems.Add(file.Name, "the workbook has no sheet that is not hidden")
	}
	for i := range sheets {
		if len(sheets) > 1 {
			sheets[i].name = fmt.Sprintf("%s[%s]", file.Name, names[i])
		}
	}
	return sheets
}

// worksheet turns the numbers that a spreadsheet stores into the text that it shows for them.
type worksheet struct {
	book     *excelize.File
	name     string
	from1904 bool
}

func readWorksheet(book *excelize.File, file, name string) (grid, error) {
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return grid{}, err
	}
	rows, err := book.Rows(name)
	if err != nil {
		return grid{}, err
	}
	defer rows.Close()
	var records []record
	for line, total := 1, 0; rows.Next(); line++ {
		// Raw values, since the text of a date cell depends on the country that it was formatted in.
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return grid{}, err
		}
		if total += max(len(cells), 1); total > maxCells {
			return grid{}, fmt.Errorf("it has more than %d cells", maxCells)
		}
		if len(cells) > 0 {
			records = append(records, record{line: line, cells: cells})
		}
	}

	s := newGrid(file, slices.Values(records))
	w := worksheet{book, name, properties.Date1904 != nil && *properties.Date1904}
	for _, row := range records {
		for i, cell := range row.cells[:min(len(row.cells), len(s.header.columns))] {
			if number, err := strconv.ParseFloat(cell, 64); err == nil && row.line > s.header.line && number >= 0 && number < math.MaxInt32 {
				row.cells[i] = w.text(s.header.columns[i].kind, number, cell, i+1, row.line)
			}
		}
	}
	return s, rows.Error()
}

// text is what a number stands for in a column. Days are whole numbers, and times are fractions of one.
func (w worksheet) text(kind string, number float64, cell string, column, line int) string {
	const earliestDate, minutesInDay = 10_000, 24 * 60
	minutes := int(math.Round(number * minutesInDay))
	switch {
	case kind == priceColumn && strings.Contains(cell, ".") && !w.isText(column, line):
		// A spreadsheet shows 15 digits, and stores 9.2 as 9.199999999999999.
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
		return amounts.Exact(rounded)
	case kind == minutesColumn && number < 1:
		return strconv.Itoa(minutes)
	case kind != startColumn && kind != dateColumn && kind != timeColumn && kind != onSaleColumn:
		return cell
	case number < 1:
		return fmt.Sprintf("%02d:%02d", minutes/60, minutes%60)
	case number < earliestDate:
		return w.shown(column, line) // such as 19.30, whose last zero is in its format
	}
	moment, err := excelize.ExcelDateToTime(number, w.from1904)
	if err != nil {
		return cell
	}
	// Only its format tells a show at midnight from a date without a time.
	if minutes%minutesInDay == 0 && (kind == dateColumn || !strings.Contains(w.shown(column, line), ":")) {
		return moment.Round(time.Minute).Format(time.DateOnly)
	}
	return moment.Round(time.Minute).Format(walltime.Layout)
}

// isText tells "5.000" as somebody typed it, which may be five thousand, from a number.
func (w worksheet) isText(column, line int) bool {
	// The cell has been read, so neither can fail.
	name, _ := excelize.CoordinatesToCellName(column, line)
	kind, _ := w.book.GetCellType(w.name, name)
	return kind != excelize.CellTypeUnset && kind != excelize.CellTypeNumber
}

func (w worksheet) shown(column, line int) string {
	// The cell has been read, so neither can fail.
	name, _ := excelize.CoordinatesToCellName(column, line)
	text, _ := w.book.GetCellValue(w.name, name)
	return text
}
