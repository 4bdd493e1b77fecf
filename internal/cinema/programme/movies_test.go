package programme_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/testkit"
)

func release(title, onSale string, room *bool) catalog.Changes {
	return catalog.Changes{Releases: []catalog.Release{{Title: title, Opening: catalog.Opening{OnSale: onSale, WaitingRoom: room}}}}
}

func opening(onSale string, room *bool, s catalog.Screening) catalog.Screening {
	s.Opening = catalog.Opening{OnSale: onSale, WaitingRoom: room}
	return s
}

// wantOpening checks what both sales and searches are told.
func (f *fixture) wantOpening(id catalog.ID, start string, room bool) {
	f.Helper()
	show := f.App.Show(id)
	listing, err := f.Search.Listing(f.Context(), id)
	f.Must(err)
	got := ""
	if !show.SalesStart.IsZero() {
		got = show.SalesStart.Format(time.RFC3339)
	}
	if got != start || show.WaitingRoom != room || !listing.SalesStartAt.Equal(show.SalesStart) || listing.WaitingRoom != room {
		f.Errorf("opens at %q with room %v (listed as %v, %v), want %q and %v", got, show.WaitingRoom, listing.SalesStartAt, listing.WaitingRoom, start, room)
	}
}

func TestAMoviesOpeningCoversItsShowsPresentAndFutureOnEachCinemasClock(t *testing.T) {
	each(t, func(f *fixture) {
		ids := f.apply(venue(rio(), at("1", "01-23 18:00", "Dune"), at("2", "01-23 18:00", "Heat"))).ShowIDs
		report := f.apply(release("dune", "2031-01-09 18:00", new(true)))
		testkit.Contains(f, report.String(), "0 added, 1 updated, 0 unchanged", `"Dune": on_sale from none to "2031-01-09 18:00", waiting_room from none to "true"`)
		f.wantOpening(ids[0], "2031-01-09T18:00:00Z", true)
		f.wantOpening(ids[1], "", false)
		f.wantRevisions(ids, 2, 1)

		abroad, later := rio(), at("1", "01-24 18:00", "Dune")
		abroad.City, abroad.Timezone, later.City = "Pune", "Asia/Kolkata", "Pune"
		f.wantOpening(f.apply(venue(abroad, later)).ShowIDs[0], "2031-01-09T18:00:00+05:30", true)

		testkit.Contains(f, f.apply(release("Dune", "2031-01-09 18:00", new(true))).String(), "Nothing changed")
		f.wantRevisions(ids, 2, 1)
		f.apply(release("Dune", "", nil))
		f.wantOpening(ids[0], "", false)
		f.wantRevisions(ids, 3, 1)
	})
}

func TestAShowsOwnOpeningGoesBeforeItsMovies(t *testing.T) {
	each(t, func(f *fixture) {
		testkit.Contains(f, f.apply(release("Dune", "2031-01-09 18:00", new(true))).String(), `"Dune" has no shows yet`)
		preview := at("1", "01-08 18:00", "Dune")
		ids := f.apply(venue(rio(), opening("2031-01-02 09:00", nil, preview), opening("", new(false), at("1", "01-23 18:00", "Dune")))).ShowIDs
		f.wantOpening(ids[0], "2031-01-02T09:00:00Z", true)
		f.wantOpening(ids[1], "2031-01-09T18:00:00Z", false)

		testkit.Contains(f, f.apply(shows(opening("2031-01-03 09:00", nil, preview))).String(), `on_sale from "2031-01-02 09:00" to "2031-01-03 09:00"`)
		f.wantOpening(ids[0], "2031-01-03T09:00:00Z", true)
		f.wantRevisions(ids, 2, 1)
	})
}

func TestAnOpeningThatCannotBeMeantIsRefused(t *testing.T) {
	each(t, func(f *fixture) {
		f.refuse(venue(rio(), opening("2031-01-23 18:00", nil, at("1", "01-23 18:00", "Dune"))), "is not before the show's start")
		f.refuse(venue(rio(), opening("2031-03-30 01:30", nil, at("1", "04-23 18:00", "Dune"))), "the clocks skip it")
		f.refuse(release("Dune", "soon", nil), `on_sale "soon" is not a date and time`)
		f.refuse(catalog.Changes{Releases: []catalog.Release{{Title: "Dune"}, {Title: "DUNE"}}}, "already described at movie 1")
	})
}
