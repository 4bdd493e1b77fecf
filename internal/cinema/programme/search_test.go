package programme_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

// twoCities adds four shows, which start in this order: Amélie, 100% Wolf, Wolf Man and Wolf_Man 2. The first is in São Paulo.
func (f *fixture) twoCities() []catalog.ID {
	f.Helper()
	belas, amelie := rio(), at("1", "01-23 23:30", "Amélie")
	belas.Name, belas.City, belas.Timezone, belas.Currency, belas.SalesClose = "Belas Artes", "São Paulo", "America/Sao_Paulo", "BRL", -15*time.Minute
	amelie.City, amelie.Cinema = belas.City, belas.Name
	amelie.Details = catalog.Details{Minutes: 122, Rating: "12", Language: "Français", Format: "35mm", Tags: []string{"subtitled", "relaxed"}}
	rated := at("2", "01-24 18:00", "Wolf Man")
	rated.Rating = "12A"
	return f.apply(catalog.Changes{
		Venues:     []catalog.Venue{rio(), belas},
		Screenings: []catalog.Screening{amelie, at("1", "01-24 10:00", "100% Wolf"), rated, at("1", "01-25 00:00", "Wolf_Man 2")},
	}).ShowIDs
}

// wantFound checks the titles that a query finds, among shows and among movies.
func (f *fixture) wantFound(q catalog.Query, want ...string) {
	f.Helper()
	listings, err := f.Search.Shows(f.Context(), q)
	f.Must(err)
	movies, err := f.Search.Movies(f.Context(), q)
	f.Must(err)
	var shown, titles []string
	for _, listing := range listings.Items {
		shown = append(shown, listing.Movie)
	}
	for _, movie := range movies.Items {
		titles = append(titles, movie.Title)
	}
	if !slices.Equal(shown, want) || !slices.Equal(titles, slices.Sorted(slices.Values(want))) || listings.Items == nil {
		f.Errorf("%+v finds the shows %q and the movies %q, want %q", q, shown, titles, want)
	}
}

func TestSearchFilters(t *testing.T) {
	each(t, func(f *fixture) {
		f.wantFound(catalog.Query{})
		ids := f.twoCities()
		first := f.App.Show(ids[0])
		cities, err := f.Search.Cities(f.Context(), "")
		f.Must(err)
		const amelie, hundred, man, sequel = "Amélie", "100% Wolf", "Wolf Man", "Wolf_Man 2"
		for q, want := range map[catalog.Query][]string{
			{}:                                       {amelie, hundred, man, sequel},
			{City: "sao PAULO"}:                      {amelie},
			{City: cities.Items[0].ID.String()}:      {hundred, man, sequel},
			{City: "Paris"}:                          nil,
			{Cinema: "belas artes"}:                  {amelie},
			{Cinema: "Rio", City: "São Paulo"}:       nil,
			{CinemaID: first.Cinema.ID}:              {amelie},
			{MovieID: first.Movie.ID}:                {amelie},
			{Movie: "AMELI"}:                         {amelie},
			{Movie: "wolf", City: "London"}:          {hundred, man, sequel},
			{Movie: "%"}:                             {hundred},
			{Movie: "f_m"}:                           {sequel},
			{Movie: `\`}:                             nil,
			{Date: "2031-01-23"}:                     {amelie},
			{Date: "2031-01-24"}:                     {hundred, man, sequel},
			{Date: "2031-01-25"}:                     nil,
			{Language: "francais", Format: "35MM"}:   {amelie},
			{Tag: "Relaxed"}:                         {amelie},
			{Tag: "relax"}:                           nil,
			{Tag: "35mm"}:                            nil,
			{Rating: "12"}:                           {amelie},
			{Together: 4}:                            {amelie, hundred, sequel},
			{Together: 5}:                            nil,
			{Movie: "f m", Date: "2031-01-24"}:       {man},
			{Cinema: "rio", Rating: "12a", Limit: 1}: {man},
		} {
			f.wantFound(q, want...)
		}
	})
}

func TestEachCinemasShowsAreFoundOnItsOwnBusinessDays(t *testing.T) {
	each(t, func(f *fixture) {
		early, matinee := rio(), at("1", "03-30 04:00", "Matinee")
		early.Name, early.DayStart, matinee.Cinema = "Early", new(3*time.Hour), "Early"
		// The clocks go forward in the night before 30 March.
		f.apply(venue(rio(), at("1", "03-30 04:30", "Late"), at("1", "06-01 05:00", "Dawn")))
		f.apply(venue(early, matinee))
		wantDays := func(q catalog.Query, limit int, want ...string) {
			f.Helper()
			if got, err := f.Search.Days(f.Context(), q, limit); err != nil || !slices.Equal(got, want) {
				f.Errorf("%+v has the days %q, %v, want %q", q, got, err, want)
			}
		}
		f.wantFound(catalog.Query{Date: "2031-03-29"}, "Late")
		f.wantFound(catalog.Query{Date: "2031-03-30", City: "London"}, "Matinee")
		wantDays(catalog.Query{City: "London"}, 9, "2031-03-29", "2031-03-30", "2031-06-01")
		wantDays(catalog.Query{}, 2, "2031-03-29", "2031-03-30")
		wantDays(catalog.Query{Cinema: "Rio", Date: "2031-03-30"}, 9, "2031-06-01")

		later := rio()
		later.DayStart = new(6 * time.Hour)
		f.apply(venue(later))
		f.wantFound(catalog.Query{Date: "2031-05-31"}, "Dawn")
		wantDays(catalog.Query{Cinema: "Rio"}, 9, "2031-03-29", "2031-05-31")
	})
}

func TestSearchFollowsSalesAndCancellations(t *testing.T) {
	each(t, func(f *fixture) {
		ids := f.twoCities()
		f.book(ids[0], 2)
		f.cancel(ids[1])
		f.wantFound(catalog.Query{Together: 3}, "Wolf Man", "Wolf_Man 2")
		f.wantFound(catalog.Query{Date: "2031-01-24"}, "Wolf Man", "Wolf_Man 2")

		show := f.App.Show(ids[0])
		want := catalog.Listing{
			ID: ids[0], Movie: "Amélie", MovieID: show.Movie.ID, Cinema: "Belas Artes", CinemaID: show.Cinema.ID, Screen: "1", City: "São Paulo",
			StartsAt: show.Start, Currency: "BRL", Details: show.Details, Seats: 6, SeatsAvailable: 4, SeatsTogether: 2, SalesEndAt: show.SalesEnd(),
		}
		found, err := f.Search.Shows(f.Context(), catalog.Query{})
		if f.Must(err); !reflect.DeepEqual(found.Items[0], want) {
			f.Errorf("got  %+v\nwant %+v", found.Items[0], want)
		}
		if cancelled, err := f.Search.Listing(f.Context(), ids[1]); err != nil || !cancelled.Cancelled {
			f.Errorf("got %+v, %v", cancelled, err)
		}
		if _, err := f.Search.Listing(f.Context(), 1); !errors.Is(err, fault.NotFound) {
			f.Errorf("an unknown show: %v", err)
		}
	})
}

func TestWithoutADateOnlyShowsOnSaleAreFound(t *testing.T) {
	each(t, func(f *fixture) {
		ids := f.twoCities()
		for _, id := range ids[:2] {
			show := f.App.Show(id)
			f.Clock.Set(show.SalesEnd().Add(-time.Microsecond))
			f.wantFound(catalog.Query{MovieID: show.Movie.ID}, show.Movie.Title)
			f.Clock.Set(show.SalesEnd())
			f.wantFound(catalog.Query{MovieID: show.Movie.ID})
		}
		f.wantFound(catalog.Query{Date: "2031-01-23"}, "Amélie")
	})
}

// walk follows the cursors of a list, and returns its items and the sizes of its pages.
func walk[T any](f *fixture, list func(cursor string) (catalog.Page[T], error)) (items []T, sizes []int) {
	f.Helper()
	for cursor := ""; len(sizes) == 0 || cursor != ""; {
		page, err := list(cursor)
		f.Must(err)
		items, sizes, cursor = append(items, page.Items...), append(sizes, len(page.Items)), page.Next
	}
	return items, sizes
}

func TestPagesGiveEveryItemOnce(t *testing.T) {
	each(t, func(f *fixture) {
		var changes catalog.Changes
		for i := range 60 {
			v, s := rio(), at("1", fmt.Sprintf("01-23 1%d:00", i%2), fmt.Sprintf("Film %02d", i))
			v.City = fmt.Sprintf("Town %02d", i)
			s.City = v.City
			changes.Venues, changes.Screenings = append(changes.Venues, v), append(changes.Screenings, s)
			changes.Coupons = append(changes.Coupons, catalog.Coupon{Code: fmt.Sprint(i), Percent: 1})
		}
		ids, ctx := f.apply(changes).ShowIDs, f.Context()

		for _, date := range []string{"", "2031-01-23"} {
			listings, sizes := walk(f, func(c string) (catalog.Page[catalog.Listing], error) {
				return f.Search.Shows(ctx, catalog.Query{Date: date, Cursor: c, Limit: 20})
			})
			for i, listing := range listings {
				if want := ids[i%30*2+i/30]; listing.ID != want || len(sizes) != 3 {
					f.Fatalf("show %d is %s, want %s, in pages of %v", i, listing.ID, want, sizes)
				}
			}
		}
		movies, a := walk(f, func(c string) (catalog.Page[catalog.Movie], error) {
			return f.Search.Movies(ctx, catalog.Query{Cursor: c})
		})
		cities, b := walk(f, func(c string) (catalog.Page[catalog.City], error) { return f.Search.Cities(ctx, c) })
		cinemas, c := walk(f, func(c string) (catalog.Page[*catalog.Cinema], error) { return f.Search.Cinemas(ctx, "", c) })
		_, d := walk(f, func(c string) (catalog.Page[catalog.Coupon], error) { return f.Coupons(ctx, c) })
		if got := fmt.Sprint(a, b, c, d); got != "[50 10] [50 10] [50 10] [50 10]" || movies[50].Title != "Film 50" || cities[50].Name != "Town 50" || cinemas[50].City != "Town 50" {
			f.Errorf("pages of %s, the second from %v, %v and %v", got, movies[50], cities[50], cinemas[50])
		}
		if one, err := f.Search.Cinemas(ctx, "town 07", ""); err != nil || len(one.Items) != 1 || one.Items[0].Prices["regular"] != 950 {
			f.Errorf("got %+v, %v", one, err)
		}
	})
}

func TestBadQueriesAreInvalid(t *testing.T) {
	each(t, func(f *fixture) {
		for _, q := range []catalog.Query{
			{Date: "23/01/2031"}, {Date: "2031-02-30"}, {Limit: -1}, {Limit: 201}, {Together: -1},
			{Cursor: "!"}, {Cursor: "e30"}, {Movie: "a\x00"}, {City: "\xff"}, {Tag: strings.Repeat("a", 301)},
		} {
			_, searchErr := f.Search.Shows(f.Context(), q)
			_, moviesErr := f.Search.Movies(f.Context(), q)
			if !errors.Is(searchErr, fault.Invalid) || !errors.Is(moviesErr, fault.Invalid) {
				f.Errorf("%+v: %v and %v", q, searchErr, moviesErr)
			}
		}
	})
}
