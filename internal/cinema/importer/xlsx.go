package importer

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/usher-cinema/usher/internal/cinema/importer/workbook"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

// xlsxSheets returns the sheets of a workbook that are not hidden.
func (r *reader) xlsxSheets(file File) (sheets []grid) {
	book, err := r.workbooks.Read(file.Data)
	if !r.withinLimit(file.Name, err) {
		return nil
	}
	if len(book.Sheets) == 0 {
		r.problems.Add(file.Name, "the workbook has no sheet that is not hidden")
	}
	for _, sheet := range book.Sheets {
		name := file.Name
		if len(book.Sheets) > 1 {
			name = fmt.Sprintf("%s[%s]", file.Name, sheet.Name)
		}
		w := worksheet{rows: sheet.Rows, epoch: book.Epoch}
		w.header = newGrid(name, w.records(), r.parseHeader).header
		sheets = append(sheets, grid{name, w.records(), w.header})
	}
	return sheets
}

// worksheet turns the numbers that a spreadsheet stores into the text that it shows for them, once it has its header.
type worksheet struct {
	rows   []workbook.Row
	epoch  time.Time
	header header
}

func (w worksheet) records() iter.Seq[record] {
	return func(yield func(record) bool) {
		var cells []string
		for _, row := range w.rows {
			cells = slices.Grow(cells[:0], row.Width())[:row.Width()]
			clear(cells)
			next := record{line: row.Line, cells: cells, hidden: row.Hidden}
			for _, cell := range row.Cells {
				w.put(cell, &next)
			}
			if !yield(next) {
				return
			}
		}
	}
}

func (w worksheet) put(cell workbook.Cell, into *record) {
	kind := ""
	if int(cell.Column) < len(w.header.columns) {
		kind = w.header.columns[cell.Column].kind
	}
	var fault i18n.Text
	text := cell.Text
	switch {
	case kind == "":
	case cell.Kind == workbook.Uncalculated:
		fault = i18n.Message("has a formula, but not its result; open the workbook in a spreadsheet and save it, or type the value")
	case kind == "movie" && cell.Format.Has(workbook.StruckThrough):
		fault = i18n.Message("is struck through; delete or hide the row if the show is off, and otherwise take the line away")
	case kind == "movie" && cell.Kind == workbook.Number && cell.Format.Has(workbook.Date|workbook.Clock):
		fault = i18n.Message("is a title that the spreadsheet has taken for a date or a time; type it again after an apostrophe")
	case (kind == codeColumn || kind == balanceColumn) && cell.Format.Has(workbook.StruckThrough):
		fault = i18n.Message("is struck through; delete or hide the row if the card is void, and otherwise take the line away")
	case slices.Contains(struckColumns, kind) && cell.Format.Has(workbook.StruckThrough):
		fault = i18n.Message("is struck through; delete or hide the row if it no longer counts, and otherwise take the line away")
	case slices.Contains(digitsColumns, kind) && cell.Kind == workbook.Number:
		text, fault = numericCode(cell)
	case cell.Kind == workbook.Number:
		text = w.number(cmp.Or(numberedAs[kind], kind), cell)
		into.storedTime = into.storedTime || kind == startColumn || kind == timeColumn
	}
	into.cells[cell.Column] = text
	if fault != nil {
		into.fault = firstOf(into.fault, "%s %s", cell.Name(into.line), fault)
	}
}

// number is what a number stands for in a column. Days are whole numbers, and times are fractions of one.
func (w worksheet) number(kind string, cell workbook.Cell) string {
	const earliestDate, latestDate, minutesInDay = 10_000, 1_000_000, 24 * 60
	number, err := strconv.ParseFloat(cell.Text, 64)
	if err != nil || number < 0 || math.IsNaN(number) {
		return cell.Text
	}
	days, fraction := math.Modf(number)
	minutes := int(math.Round(fraction * minutesInDay))
	switch {
	case kind == priceColumn, kind == balanceColumn:
		return shownAmount(number)
	case kind == minutesColumn && number < 1:
		return strconv.Itoa(minutes)
	case !slices.Contains([]string{startColumn, dateColumn, timeColumn, onSaleColumn, onSaleTimeColumn}, kind), number > latestDate:
		return cell.Text
	case number < earliestDate && cell.Format.Has(workbook.TwoDecimals):
		return fmt.Sprintf("%.2f", number) // such as 19.30
	case number < 1, number < 2 && cell.Format.Has(workbook.Clock):
		return shownClock(int(days)*minutesInDay+minutes, cell.Format)
	case number < earliestDate:
		return cell.Text
	}
	moment := w.epoch.AddDate(0, 0, int(days)).Add(time.Duration(minutes) * time.Minute)
	// Only its format tells a show at midnight from a date without a time.
	if minutes%minutesInDay == 0 && (kind == dateColumn || !cell.Format.Has(workbook.Clock)) {
		return moment.Format(time.DateOnly)
	}
	if cell.Format.Has(workbook.TwelveHour) {
		return moment.Format("2006-01-02 3:04 pm")
	}
	return moment.Format(walltime.Layout)
}

// shownAmount rounds to the 15 digits that a spreadsheet shows, which stores 9.2 as 9.199999999999999.
func shownAmount(number float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
	return amounts.Exact(rounded)
}

// shownClock writes a time as its author saw it, since "2:45" may have been typed for the afternoon.
func shownClock(minutes int, format workbook.Format) string {
	switch {
	case format.Has(workbook.TwelveHour):
		return time.Time{}.Add(time.Duration(minutes) * time.Minute).Format("3:04 pm")
	case format.Has(workbook.Clock) && !format.Has(workbook.PaddedHour):
		return fmt.Sprintf("%d:%02d", minutes/60, minutes%60)
	}
	return fmt.Sprintf("%02d:%02d", minutes/60, minutes%60)
}
