package importer_test

import (
	"strings"
	"testing"
)

func TestColumnsAreKnownByTheirUsualHeadings(t *testing.T) {
	const row = "\nZürich,Le Paris,1,\"Amélie, Again\",2031-01-23,19:30,118"
	for _, text := range []string{
		"City,Theater,Auditorium,Film Title,Show Date,Showtime,Running time (min)" + row,
		"Town,Cinema,Theatre,Feature,Day,Times,Length" + row,
		"Stadt,Kino,Saal,Titel,Datum,Uhrzeit,Dauer" + row,
		"Day,City,Venue,Screen No.,Movie,Date,Time,Mins" + strings.Replace(row, "\n", "\nThu,", 1),
	} {
		changes, err := read(file("a.csv", text))
		wantAmelie(t, text, changes, err)
	}
}

func TestAShowWhoseNamesAreHeadingsIsNoHeader(t *testing.T) {
	if got := mustRead(t, file("a.csv", header+"a,b,Hall,Room,2031-01-23 19:30,118")).Screenings; len(got) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestTheDayOnWhichSalesBeginIsRead(t *testing.T) {
	for columns, c := range map[string][2]string{
		"On sale date":                  {"10 Jan 2031", "2031-01-10 00:00"},
		"On-sale date,On sale time":     {"2031-01-10,9:00", "2031-01-10 09:00"},
		"Sales open":                    {"2031-01-10 18:00", "2031-01-10 18:00"},
		"On sale from,#On sale (draft)": {"13/01/2031 6pm,soon", "2031-01-13 18:00"},
	} {
		changes := mustRead(t, file("a.csv", "city,cinema,screen,movie,start,"+columns+"\na,b,c,d,2031-01-23 19:30,"+c[0]))
		if got := changes.Screenings[0].OnSale; got != c[1] {
			t.Errorf("%s: got %q", columns, got)
		}
	}
}

func TestAnUnknownColumnThatSeemsToMatterIsRefusedUnlessItIsEmpty(t *testing.T) {
	for _, heading := range []string{
		"Cost", "Preise", "Prcie", "Premium", "Presale", "Booking opens", "Status", "Cancelled?", "Minuts", "Rate", "Available from",
		"GBP", "£", "Amount", "Ticketpreis", "Vorverkauf ab", "Mise en vente", "Box office opens", "Abgesagt", "料金",
	} {
		text := heading + "," + header + ",a,b,c,d,2031-01-23 19:30,90\n"
		mustRead(t, file("a.csv", text))
		_, err := read(file("a.csv", text+strings.Repeat("5,a,b,c,d,2031-01-24 19:30,90\n", 2)))
		wantProblems(t, err, `a.csv:1: the column "`+heading+`" is unknown, but seems to`)
	}
}

func TestTotalsAreNoShows(t *testing.T) {
	const show = "Zürich,Le Paris,1,\"Amélie, Again\",2031-01-23 19:30,118\n"
	for _, total := range []string{"Total,,,,,450", ",,,TOTAL:,12 shows,450", "Grand Total,,3,7,,450", ",Le Paris Total,,,,450", "Summe,,,,,450", ",,,,,450", ",,,Total: 1 show,,450"} {
		changes, err := read(file("a.csv", header+show+total))
		wantAmelie(t, total, changes, err)
	}
	_, err := read(file("a.csv", header+"a,b,1,Total Recall,,90\na,b,1,#REF!,2031-01-23 19:30,#N/A"))
	wantProblems(t, err, "a.csv:2: start is missing", "a.csv:3: movie has the spreadsheet's error #REF!")
}
