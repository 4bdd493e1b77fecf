package importer_test

import (
	"errors"
	"strconv"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/usher-cinema/usher/internal/cinema/importer"
)

// formatted is a number with one of the built-in formats of spreadsheets.
type formatted struct {
	number float64
	format int
}

// customFormat is a number with a format's own code.
type customFormat struct {
	number float64
	code   string
}

const twoDecimals, shortDate, shortTime, dateAndTime = 2, 14, 20, 22

// day is 23 January 2031, and evening is 19:30.
const day, evening = 47871, 0.8125

func workbook(t testing.TB, prepare func(*excelize.File) error, rows ...[]any) importer.File {
	t.Helper()
	book := excelize.NewFile()
	var errs []error
	for y, row := range rows {
		for x, value := range row {
			cell := string(rune('A'+x)) + strconv.Itoa(y+1)
			var style *excelize.Style
			switch f := value.(type) {
			case formatted:
				style, value = &excelize.Style{NumFmt: f.format}, f.number
			case customFormat:
				style, value = &excelize.Style{CustomNumFmt: &f.code}, f.number
			}
			if style != nil {
				id, err := book.NewStyle(style)
				errs = append(errs, err, book.SetCellStyle("Sheet1", cell, cell, id))
			}
			errs = append(errs, book.SetCellValue("Sheet1", cell, value))
		}
	}
	if prepare != nil {
		errs = append(errs, prepare(book))
	}
	data, err := book.WriteToBuffer()
	if err := errors.Join(append(errs, err, book.Close())...); err != nil {
		t.Fatal(err)
	}
	return importer.File{Name: "week.xlsx", Data: data.Bytes()}
}

func headings(rest ...any) []any { return append([]any{"City", "Cinema", "Screen", "Movie"}, rest...) }

func amelieAt(rest ...any) []any {
	return append([]any{"Zürich", "Le Paris", 1, "Amélie, Again"}, rest...)
}

func TestSpreadsheetDateCellsNeedNoDateOrder(t *testing.T) {
	from1904 := func(book *excelize.File) error {
		return book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)})
	}
	together, apart := headings("Start", "Minutes"), headings("Date", "Time", "Minutes")
	for name, book := range map[string]importer.File{
		"text":           workbook(t, nil, []any{"Week 4"}, nil, together, nil, amelieAt("2031-01-23 19:30", "118")),
		"one cell":       workbook(t, nil, together, amelieAt(formatted{day + evening - 1e-9, dateAndTime}, 118)),
		"from 1904":      workbook(t, from1904, together, amelieAt(formatted{day + evening - 1462, dateAndTime}, 118)),
		"two cells":      workbook(t, nil, apart, amelieAt(formatted{day, shortDate}, formatted{evening, shortTime}, formatted{118.0 / 1440, shortTime})),
		"time as number": workbook(t, nil, apart, amelieAt(formatted{day, shortDate}, formatted{19.3, twoDecimals}, 118)),
	} {
		changes, err := read(book)
		wantAmelie(t, name, changes, err)
	}
}

func TestSpreadsheetMidnightIsToldFromADateWithoutATime(t *testing.T) {
	changes := mustRead(t, workbook(t, nil, headings("Start", "Price regular"), amelieAt(formatted{day, dateAndTime}, 9.199999999999999)))
	if got := changes.Screenings[0]; got.Start != "2031-01-23 00:00" || got.WrittenPrices["regular"] != "9.2" {
		t.Errorf("got %+v", got)
	}
	_, err := read(workbook(t, nil, headings("Start"), nil, amelieAt(formatted{day, shortDate})))
	wantProblems(t, err, "week.xlsx:3: not a date and time")
}

func TestEveryVisibleSheetWithAHeaderIsRead(t *testing.T) {
	changes := mustRead(t, workbook(t, func(book *excelize.File) error {
		second, err1 := book.NewSheet("Second")
		hidden, err2 := book.NewSheet("Hidden")
		_, err3 := book.NewSheet("Remarks")
		return errors.Join(err1, err2, err3, book.CopySheet(0, second), book.CopySheet(0, hidden), book.SetSheetVisible("Hidden", false))
	}, headings("Start"), amelieAt("2031-01-23 19:30")))
	if len(changes.Screenings) != 2 || changes.Screenings[1].Source != "week.xlsx[Second]:2" || len(changes.Notes) != 1 {
		t.Errorf("got %+v", changes)
	}
}

func TestWhatIsNoWorkbookIsRefused(t *testing.T) {
	_, err := read(file("week.xlsx", header))
	wantProblems(t, err, "week.xlsx: cannot be read as an .xlsx workbook")
}
