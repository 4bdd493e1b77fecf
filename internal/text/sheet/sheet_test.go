package sheet_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/usher-cinema/usher/internal/text/sheet"
)

var texts = map[string]string{
	"=1+1": "'=1+1", "+44 20": "'+44 20", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "\t=1": "'\t=1", "\r=1": "'\r=1", " =1": "' =1",
	"'=1+1": "''=1+1", "a;=1+1": "a;'=1+1", "a\n=1+1": "a\n'=1+1",
	"'71": "'71", "WALL-E": "WALL-E", "007": "007", `花样年华, "<&>"`: `花样年华, "<&>"`, "_x0041_": "_x0041_",
}

func write(t *testing.T, format sheet.Format, cells ...sheet.Cell) *bytes.Buffer {
	t.Helper()
	var file bytes.Buffer
	w := sheet.NewWriter(&file, format, "Name")
	if err := errors.Join(w.Row(cells...), w.Close()); err != nil {
		t.Fatal(err)
	}
	return &file
}

func csvRow(t *testing.T, cells ...sheet.Cell) []string {
	t.Helper()
	rest, ok := strings.CutPrefix(write(t, sheet.CSV, cells...).String(), "\uFEFFName\n")
	row, err := csv.NewReader(strings.NewReader(rest)).Read()
	if !ok || err != nil {
		t.Fatalf("the file lacks its mark, header or row: %q, %v", rest, err)
	}
	return row
}

func workbook(t *testing.T, cells ...sheet.Cell) (*excelize.File, []string) {
	t.Helper()
	book, err := excelize.OpenReader(write(t, sheet.XLSX, cells...))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := book.GetRows("Sheet1")
	if err != nil || len(rows) != 2 || rows[0][0] != "Name" {
		t.Fatalf("got %q, %v", rows, err)
	}
	return book, rows[1]
}

func TestTextIsNeverAFormulaAndReadsBackUnchanged(t *testing.T) {
	for text, guarded := range texts {
		if got := csvRow(t, sheet.Text(text))[0]; got != guarded || sheet.Unguard(got) != text {
			t.Errorf("CSV has %q as %q, which reads back as %q", text, got, sheet.Unguard(got))
		}
		book, row := workbook(t, sheet.Text(text))
		if kind, _ := book.GetCellType("Sheet1", "A2"); row[0] != text || kind != excelize.CellTypeInlineString {
			t.Errorf("xlsx has %q as %q of type %d", text, row[0], kind)
		}
	}
}

func TestNumbersAndTimesKeepTheirTypes(t *testing.T) {
	late := time.Date(2031, time.January, 23, 23, 45, 0, 0, time.FixedZone("", -8*3600))
	cells := slices.Concat(make([]sheet.Cell, 25), []sheet.Cell{
		sheet.Amount(-5, "EUR"), sheet.Amount(7007, "EUR"), sheet.Amount(-1500, "JPY"), sheet.Amount(1250, "KWD"), sheet.Number(-3),
		sheet.Date(time.Time{}), sheet.Date(late), sheet.DateTime(late),
	})
	want := append(make([]string, 25), "-0.05", "70.07", "-1500", "1.250", "-3", "", "2031-01-23", "2031-01-23 23:45")
	book, row := workbook(t, cells...)
	if got := csvRow(t, cells...); !slices.Equal(got, want) || !slices.Equal(row, want) {
		t.Errorf("CSV has %q and xlsx %q, want %q", got, row, want)
	}
	if sum, err := book.GetCellValue("Sheet1", "AF2", excelize.Options{RawCellValue: true}); sum != "47871" {
		t.Errorf("the date is stored as %q, %v", sum, err)
	}
	if kind, _ := book.GetCellType("Sheet1", "Z2"); kind != excelize.CellTypeUnset {
		t.Errorf("a negative amount has the type %d, and not a number's", kind)
	}
}

func TestRowsLeaveAsTheyComeAndAFailureIsReported(t *testing.T) {
	for _, format := range []sheet.Format{sheet.CSV, sheet.XLSX} {
		reader, closed := io.Pipe()
		_ = reader.Close()
		w := sheet.NewWriter(closed, format, "Number")
		rows := 0
		for rows < 50_000 && w.Row(sheet.Number(rows)) == nil {
			rows++
		}
		if err := w.Close(); rows == 50_000 || !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s took %d rows, and closed with %v", format, rows, err)
		}
	}
}
