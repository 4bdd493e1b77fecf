package testapp

import (
	"fmt"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/store/showstore"
)

// Import loads the text of a venue file and of a CSV programme, either of which may be
// empty, and returns the show of each row.
func (a *App) Import(venue, programme string) []catalog.ID {
	a.Helper()
	var files []importer.File
	for _, file := range []importer.File{{Name: "venue.toml", Data: []byte(venue)}, {Name: "shows.csv", Data: []byte(programme)}} {
		if len(file.Data) > 0 {
			files = append(files, file)
		}
	}
	changes, err := importer.Read(importer.Options{}, files)
	a.Must(err)
	report, err := a.Programme.Apply(a.Context(), changes, false)
	a.Must(err)
	return report.ShowIDs
}

// Regal loads a small cinema in Pune with more lines for its venue file, and returns its two shows:
// at 19:00 and at 14:00 on Thursday 23 January 2031, on the same screen.
//
// Row A has eight regular seats at 200 rupees, B eight premium ones at 350, and C, at 200,
// a wheelchair space, its companion and six more. Each row has aisles after seats 2 and 6.
func (a *App) Regal(settings string) (evening, matinee catalog.ID) {
	a.Helper()
	shows := a.Import(fmt.Sprintf(`
[[cinema]]
name = "Regal"
city = "Pune"
timezone = "Asia/Kolkata"
currency = "INR"
prices = { regular = "200", premium = "350" }
%s

[[cinema.screen]]
name = "1"
plan = """
A rr.rrrr.rr
B pp.pppp.pp
C wc.rrrr.rr
"""
`, settings), `city,cinema,screen,movie,start,minutes
Pune,Regal,1,Monsoon Café,2031-01-23 19:00,120
Pune,Regal,1,Monsoon Café,2031-01-23 14:00,120
`)
	a.Evening, a.Matinee, a.Cinema = shows[0], shows[1], a.Show(shows[0]).Cinema.ID
	return a.Evening, a.Matinee
}

// Show reads a show, with its cinema and plan.
func (a *App) Show(id catalog.ID) *catalog.Show {
	a.Helper()
	show, err := showstore.New(a.Store).Show(a.Context(), id)
	a.Must(err)
	return show
}
