package importer_test

import (
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/cinema/importer"
)

// starts returns the starts in a programme without their year, or its problems.
func starts(programme importer.File) string {
	changes, err := read(programme)
	if err != nil {
		return err.Error()
	}
	var all []string
	for _, s := range changes.Screenings {
		all = append(all, strings.TrimPrefix(s.Start, "2031-"))
	}
	return strings.Join(all, ", ")
}

// oneFilm has a row for each text that stands between bars, after the film's name.
func oneFilm(columns, prefix, rows string) importer.File {
	row := "\na;b;1;Don;" + prefix
	return file("a.csv", "city;cinema;screen;movie;"+columns+row+strings.ReplaceAll(rows, "|", row))
}

func TestTimesWithoutAMOrPMAreReadAsAListingHasThem(t *testing.T) {
	for times, want := range map[string]string{
		"12:30|2:45|5:10|7:40":    "12:30, 14:45, 17:10, 19:40",
		"2:45|5:30|8:15 pm":       "14:45, 17:30, 20:15",
		"10:30|1:00|7:00|9:45":    "10:30, 13:00, 19:00, 21:45",
		"4.00|7.00|10.00":         "16:00, 19:00, 22:00",
		"7:30":                    "19:30",
		"10:30|12:45":             "10:30, 12:45",
		"9:05|19:30":              "09:05, 19:30",
		"22:30|1:00":              "22:30, 01-25 01:00",
		"07:00|10:00":             "07:00, 10:00",
		"7:00 am|9:30 am|1:00 pm": "07:00, 09:30, 13:00",
	} {
		for _, programme := range []importer.File{oneFilm("date;time", "2031-01-24;", times), oneFilm("start", "24 Jan 2031 ", times)} {
			if got := strings.ReplaceAll(starts(programme), "01-24 ", ""); got != want {
				t.Errorf("%s: got %s, want %s", times, got, want)
			}
		}
		inOneCell := oneFilm("date;times", "2031-01-24;", strings.ReplaceAll(times, "|", ", "))
		if got := strings.ReplaceAll(starts(inOneCell), "01-24 ", ""); got != want {
			t.Errorf("%s in one cell: got %s, want %s", times, got, want)
		}
	}
	for times, want := range map[string]string{
		"8:15":              `a.csv:2: start "8:15" could be 08:15 or 20:15`,
		"9:00|11:30 pm":     `a.csv:2: start "9:00" could be 09:00 or 21:00`,
		"2:45|19:30":        `a.csv:2: start "2:45" could be 02:45 or 14:45`,
		"14:00|8:15":        `a.csv:3: start "8:15" could be`,
		"7:00|10:00|1:00":   `a.csv:4: start "1:00" could be`,
		"12:30|02:45|05:10": `a.csv:3: start "02:45" could be`,
	} {
		if got := starts(oneFilm("date;time", "2031-01-24;", times)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", times, got, want)
		}
	}
}

func TestAWorkbooksTimesAreReadAsItShowsThem(t *testing.T) {
	const twelveHour = 18
	at := func(hours float64, format int) []any {
		return amelieAt(formatted{day, shortDate}, formatted{hours / 24, format})
	}
	for want, rows := range map[string][][]any{
		"01-23 12:30, 01-23 14:45": {at(12.5, shortTime), at(2.75, shortTime)},
		"01-23 07:00, 01-23 19:30": {at(7, shortTime), at(19.5, shortTime)},
		"01-23 07:00, 01-23 12:30": {at(7, twelveHour), at(12.5, twelveHour)},
		"01-24 01:30":              {at(25.5, shortTime)},
	} {
		if got := starts(workbook(t, nil, append([][]any{headings("Date", "Time")}, rows...)...)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAMorningThatOnlyACellsFormatShowsIsInDoubt(t *testing.T) {
	for _, c := range []struct {
		format string
		hours  []float64
		want   string
	}{
		{`hh:mm:ss\ AM/PM`, []float64{12.5, 2.75}, "could be 02:45 or 14:45"},
		{`hh:mm:ss\ AM/PM`, []float64{7, 9.5}, "could be 07:00 or 19:00"},
		{`hh:mm`, []float64{7, 9.5}, "could be 07:00 or 19:00"},
		{`h:mm AM/PM`, []float64{2.75}, "could be 02:45 or 14:45"},
		{`h:mm AM/PM`, []float64{11, 7}, "could be 07:00 or 19:00"},
		{`hh:mm:ss\ AM/PM`, []float64{7, 10.5, 19}, "01-23 07:00, 01-23 10:30, 01-23 19:00"},
		{`h:mm AM/PM`, []float64{22, 1}, "01-23 22:00, 01-23 01:00"}, // the date is a business day
		{`hh:mm`, []float64{9.5}, "01-23 09:30"},
	} {
		rows := [][]any{headings("Date", "Time")}
		for _, hours := range c.hours {
			rows = append(rows, amelieAt(formatted{day, shortDate}, customFormat{hours / 24, c.format}))
		}
		if got := starts(workbook(t, nil, rows...)); !strings.Contains(got, c.want) {
			t.Errorf("%v as %s: got %s, want %s", c.hours, c.format, got, c.want)
		}
	}
}

func TestStartsAsOtherCountriesWriteThem(t *testing.T) {
	for want, written := range map[string][]string{
		"2031-02-14 20:00": {"14.02.2031 20h", "14/02/2031 à 20 h 00", "14.02.2031, 20 Uhr", "2031年2月14日 20時", "2031년 2월 14일 (금) 20시", "14-02-2031 20u"},
		"2031-02-14 20:15": {
			"14.02.2031 20:15 Uhr", "Fr, 14.02.2031 20:15", "Fr. 14.02.2031 um 20.15 Uhr", "Freitag, 14. Februar 2031 20:15", "ven. 14 févr. 2031 20h15",
			"viernes 14 de febrero de 2031 20:15 h", "2031年2月14日 20:15", "2031年2月14日（金）20時15分", "2031-02-14 kl. 20.15", "2031/2/14 午後8:15",
		},
		"2031-02-15 00:00": {"2031-02-14 24:00", "14 Feb 2031 midnight"},
		"2031-02-15 01:30": {"2031-02-14 25:30"},
	} {
		for _, start := range written {
			if got := readStart(start, ""); got != want {
				t.Errorf("%s: got %s", start, got)
			}
		}
	}
	for start, want := range map[string]string{"Sat 14 Feb 2031 20:15": "is a Friday", "2031-02-14 31:00": "no clock shows"} {
		if got := readStart(start, ""); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", start, got)
		}
	}
}

func TestOneClearDateDecidesTheOrderOfItsFile(t *testing.T) {
	for dates, want := range map[string]string{
		"06/01/2031|05/13/2031":            "06-01 19:30, 05-13 19:30",
		"06/01/2031|13/05/2031":            "01-06 19:30, 05-13 19:30",
		"6/1/31|5/13/31":                   "06-01 19:30, 05-13 19:30",
		"06/01/2031|13/05/2031|05/14/2031": "is ambiguous",
		"06/01/2031|13.05.2031":            "is ambiguous",
		"06/01/2031|2031/05/13|05/05/2031": "is ambiguous",
	} {
		if got := starts(oneFilm("time;date", "19:30;", dates)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", dates, got, want)
		}
	}
}
