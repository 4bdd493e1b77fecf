package importer_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestHiddenRowsAreLeftOutAndNamed(t *testing.T) {
	hide := func(book *excelize.File) error {
		return errors.Join(book.SetRowVisible("Sheet1", 2, false), book.SetRowVisible("Sheet1", 4, false))
	}
	changes, err := read(workbook(t, hide, headings("Start", "Minutes"),
		amelieAt("2031-01-23 17:00", 118), amelieAt("2031-01-23 19:30", 118), amelieAt("soon", 118)))
	wantAmelie(t, "hidden", changes, err)
	if notes := strings.Join(changes.Notes, "\n"); !strings.Contains(notes, "week.xlsx:2: 2 hidden rows") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestACellThatDoesNotHoldWhatItSeemsToIsRefused(t *testing.T) {
	for want, prepare := range map[string]func(*excelize.File) error{
		"F2 has a formula, but not its result": func(book *excelize.File) error { return book.SetCellFormula("Sheet1", "F2", "10*2") },
		"D2 is struck through": func(book *excelize.File) error {
			style, err := book.NewStyle(&excelize.Style{Font: &excelize.Font{Strike: true}})
			return errors.Join(err, book.SetCellStyle("Sheet1", "D2", "D2", style))
		},
		"D2 is a title that the spreadsheet has taken for a date": func(book *excelize.File) error {
			style, err := book.NewStyle(&excelize.Style{NumFmt: shortDate})
			return errors.Join(err, book.SetCellValue("Sheet1", "D2", day), book.SetCellStyle("Sheet1", "D2", "D2", style))
		},
	} {
		_, err := read(workbook(t, prepare, headings("Start", "Price regular"), amelieAt("2031-01-23 19:30")))
		wantProblems(t, err, "week.xlsx:2: "+want)
	}
}

func TestAMergedCellCountsForEachOfItsRows(t *testing.T) {
	merge := func(book *excelize.File) error {
		return errors.Join(book.MergeCell("Sheet1", "F2", "F3"), book.SetCellFormula("Sheet1", "G2", "1+1"))
	}
	changes := mustRead(t, workbook(t, merge, headings("Start", "Price regular", "Remark"),
		amelieAt("2031-01-23 17:00", 20), amelieAt("2031-01-23 19:30"), amelieAt("2031-01-23 22:00")))
	for i, want := range []string{"20", "20", ""} {
		if got := changes.Screenings[i].WrittenPrices["regular"]; got != want {
			t.Errorf("show %d costs %q", i+1, got)
		}
	}
}

func TestTextIsReadWhateverItsFonts(t *testing.T) {
	rich := func(book *excelize.File) error {
		return book.SetCellRichText("Sheet1", "D2", []excelize.RichTextRun{{Text: "Amélie,", Font: &excelize.Font{Bold: true}}, {Text: " Again"}})
	}
	changes, err := read(workbook(t, rich, headings("Start", "Minutes"), amelieAt("2031-01-23 19:30", 118)))
	wantAmelie(t, "rich text", changes, err)
}
