package importer_test

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/importer"
)

var amelie = catalog.Screening{
	City: "Zürich", Cinema: "Le Paris", Screen: "1", Movie: "Amélie, Again", Start: "2031-01-23 19:30", Details: catalog.Details{Minutes: 118},
	Clear: []string{"minutes"},
}

func wantAmelie(t *testing.T, name string, changes catalog.Changes, err error) {
	t.Helper()
	if err != nil || len(changes.Screenings) != 1 {
		t.Errorf("%s: got %+v, %v", name, changes, err)
		return
	}
	got := changes.Screenings[0]
	got.Source = ""
	if !reflect.DeepEqual(got, amelie) {
		t.Errorf("%s: got %+v", name, got)
	}
}

func TestCSVReadsAlikeHoweverItWasSaved(t *testing.T) {
	const row = `Zürich,Le Paris,1,"Amélie, Again",2031-01-23 19:30,118` + "\n"
	separated := func(by string) string {
		return strings.ReplaceAll(header+"Zürich,Le Paris,1,", ",", by) + "Amélie, Again" + by + "2031-01-23 19:30" + by + "118"
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(separated("\t"))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":            header + row,
		"BOM and CRLF":     "\ufeff" + strings.ReplaceAll(header+row, "\n", "\r\n"),
		"CR alone":         strings.ReplaceAll(header+row, "\n", "\r"),
		"semicolons":       "sep=;\n" + separated(";"),
		"bars":             separated("|"),
		"UTF-16 with tabs": utf16,
		"title above":      "Cinema,week 4\n\n" + header + row,
		"empty rows":       header + ",,,,,\n\n" + row + " , ,\n",
		"header again":     header + row + header,
		"letter case":      strings.ToUpper(header) + row,
		"stray spaces":     " city , cinema,screen,movie,start,minutes,\n Zürich ,Le\u00a0 Paris, 1, \"Amélie,\nAgain\", 2031-01-23  19:30 ,118 min,,\n",
		"date and time":    "Film,Date,Start Time,Running time,Screen,Cinema,City\n\"Amélie, Again\",23/01/2031,7:30 PM,1h 58m,1,Le Paris,Zürich",
	} {
		changes, err := read(file("week.CSV", text))
		wantAmelie(t, name, changes, err)
	}
}

func TestOtherEncodingsMustBeNamed(t *testing.T) {
	latin := file("week.csv", header+"Z\xfcrich,Le Paris,1,\"Am\xe9lie, Again\",2031-01-23 19:30,118\n")
	_, err := read(latin)
	wantProblems(t, err, "week.csv:2: --encoding")
	changes, err := importer.Read(importer.Options{Encoding: "windows-1252"}, []importer.File{latin, file("v.toml", regal+"# é")})
	wantAmelie(t, "windows-1252", changes, err)
	modern := file("week.csv", header+"Zürich,Le Paris,1,\"Amélie, Again\",2031-01-23 19:30,118\n")
	changes, err = importer.Read(importer.Options{Encoding: "windows-1252"}, []importer.File{modern})
	wantAmelie(t, "UTF-8 where another encoding is named", changes, err)
}

func readStart(start, order string) string {
	changes, err := importer.Read(importer.Options{DateOrder: order}, []importer.File{file("a.csv", header+`a,b,c,d,"`+start+`",1`)})
	if err != nil {
		return err.Error()
	}
	return changes.Screenings[0].Start
}

func TestStartsAsPeopleWriteThem(t *testing.T) {
	for want, starts := range map[string][]string{
		"2031-01-23 19:30": {
			"2031-01-23T19:30:00", "2031/1/23 19.30", "23.01.2031 19h30", "1/23/2031 7:30 PM", "23-Jan-31 7.30p.m.",
			"Thursday, 23rd January 2031 at 7:30pm", "Jan 23, 2031, 7:30:00 PM", "20310123 19:30",
		},
		"2031-09-03 00:00":       {"3 Sept 2031 12 AM"},
		"2031-03-03 12:00":       {"03/03/2031 12pm"},
		"2031-01-23 09:05":       {"2031-01-23 9:05 am", "2031-01-23 09:05", "2031-01-23 9h05"},
		"2031-10-26 01:30+01:00": {"2031-10-26 01:30+01:00", "26/10/2031 1:30 AM +0100", "2031-10-26T01:30:00.000+01"},
		"2031-10-26 01:30Z":      {"2031-10-26T01:30:00Z"},
	} {
		for _, start := range starts {
			if got := readStart(start, ""); got != want {
				t.Errorf("%s: got %s", start, got)
			}
		}
	}
}

func TestDayAndMonthAreNeverGuessed(t *testing.T) {
	for _, c := range [][3]string{
		{"01/02/2031 19:30", "", "1 February 2031 or 2 January 2031; give the order of day and month with --date-order"},
		{"23/01/31 19:30", "", "--date-order"},
		{"01/02/2031 19:30", "dmy", "2031-02-01 19:30"},
		{"01/02/31 19:30", "MDY", "2031-01-02 19:30"},
		{"31/02/01 19:30", "ymd", "2031-02-01 19:30"},
		{"2031-01-02 19:30", "dmy", "2031-01-02 19:30"},
		{"01/23/2031 19:30", "dmy", "not a date in --date-order dmy"},
		{"2031-01-02 19:30", "dym", "--date-order must be"},
	} {
		if got := readStart(c[0], c[1]); !strings.Contains(got, c[2]) {
			t.Errorf("%s with %q: got %s", c[0], c[1], got)
		}
	}
}

func TestOptionalColumnsAreReadAndUnknownOnesNoted(t *testing.T) {
	changes := mustRead(t, file("a.csv", "id,city,cinema,screen,movie,start,minutes,rating,language,format,tags,Price_Front Stalls,price_regular,usher\n"+
		`x1,a,b,c,The "Best" Film,2031-01-23 19:30,TBC,PG,Hindi,IMAX,subtitled; relaxed,9.50,,note`))
	want := catalog.Screening{
		Reference: "x1", City: "a", Cinema: "b", Screen: "c", Movie: `The "Best" Film`, Start: "2031-01-23 19:30", Source: "a.csv:2",
		Details:       catalog.Details{Rating: "PG", Language: "Hindi", Format: "IMAX", Tags: []string{"subtitled", "relaxed"}},
		WrittenPrices: map[string]string{"Front Stalls": "9.50"},
		Clear:         []string{"minutes", "rating", "language", "format", "tags", "prices.Front Stalls", "prices.regular"},
	}
	if !reflect.DeepEqual(changes.Screenings, []catalog.Screening{want}) {
		t.Errorf("got %+v", changes.Screenings)
	}
	if len(changes.Notes) != 1 || !strings.Contains(changes.Notes[0], `"usher"`) {
		t.Errorf("notes = %q", changes.Notes)
	}
}

func TestEveryBadRowIsNamedAtOnce(t *testing.T) {
	_, err := read(file("a.csv", "Week 4\n"+header+`a,b,c,"Two
Lines",2031-01-23 19:30,90

a,b,c,,2031-02-30 19:30,long
a,b,c,d,2031-01-23,90
a,b,c,d,2031-01-23 13:30 PM,90
a,b,c,d,47871.8125,90
a,b,c,Love, Actually,2031-01-23 19:30,90
Subject to change,,,,,
a,b,c,"Open,2031-01-23 19:30,90
a,b,c,d,2031-01-23 19:30,90
`))
	wantProblems(t, err, "a.csv:6: no date that the calendar knows", "a.csv:6: whole number of minutes", "a.csv:6: movie is missing",
		"a.csv:7: not a date and time", "a.csv:8: no clock shows", "a.csv:9: spreadsheet's number", "a.csv:10: beyond the last column",
		"a.csv:11: if it is a remark", "a.csv:12: quote is not closed")
}

func TestHeaderMustNameEachColumnOnce(t *testing.T) {
	_, err := read(file("a.csv", "city,cinema,movie,film,date\n"))
	wantProblems(t, err, "a.csv:1: no column screen", "a.csv:1: no column start", "a.csv:1: movie and film mean the same")
	_, err = read(file("a.csv", "a,b,c,d,2031-01-23 19:30,90\n"))
	wantProblems(t, err, "a.csv:1: no header row")
}

func TestTooManyRowsAreRefusedBeforeAnyIsRead(t *testing.T) {
	_, err := read(file("a.csv", header+strings.Repeat("a,b,c,d,soon,90\n", catalog.MaxScreenings+1)))
	if err == nil || !strings.Contains(err.Error(), "a.csv has more than 250000 rows") {
		t.Errorf("got %.200v", err)
	}
}
