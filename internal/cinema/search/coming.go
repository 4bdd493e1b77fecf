package search

import (
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
)

// Coming is a movie that the public knows of, and cannot yet book in a city.
type Coming struct {
	catalog.Movie
	// Day is that of its first public show there, or else the one that was announced.
	Day time.Time
	// SalesStart is zero until it has such a show.
	SalesStart time.Time
}

// Highlights is what a city has besides the day's shows.
type Highlights struct {
	// Coming is by day.
	Coming []Coming
	// Seasons are those with a public show to come.
	Seasons []catalog.Season
}

// Highlights returns a city's, which callers share and must not change.
func (s *Service) Highlights(ctx context.Context, city catalog.ID) (Highlights, error) {
	return recent(s, "highlights/"+city.String(), func() (h Highlights, _ error) {
		seasons, err := s.catalogStore.Seasons(ctx)
		if err != nil {
			return h, err
		}
		h.Seasons, err = s.searchStore.WithShows(ctx, city, seasons, s.now())
		if err != nil {
			return h, err
		}
		h.Coming, err = s.coming(ctx, city, s.now())
		return h, err
	})
}

// coming goes by the business day of the city's first cinema.
func (s *Service) coming(ctx context.Context, city catalog.ID, now time.Time) (list []Coming, err error) {
	cinemas, err := s.searchStore.ListCinemas(ctx, city.String(), store.Window{Limit: 1})
	if len(cinemas) == 0 {
		return nil, err
	}
	today := cinemas[0].BusinessDay(now).Format(time.DateOnly)
	movies, err := s.searchStore.MaybeComing(ctx, city, today, now)
	if len(movies) == 0 {
		return nil, err
	}
	ids := make([]catalog.ID, len(movies))
	for i, movie := range movies {
		ids[i] = movie.ID
	}
	openings, err := s.searchStore.Openings(ctx, city, ids, now)
	if err != nil {
		return nil, err
	}
	for _, movie := range movies {
		opening, scheduled := openings[movie.ID]
		switch {
		case opening.SalesStart.After(now):
			list = append(list, Coming{movie, cinemas[0].BusinessDay(opening.FirstShow), opening.SalesStart})
		case !scheduled && movie.ComingSoon >= today:
			day, _ := time.Parse(time.DateOnly, movie.ComingSoon) // it was checked when it was stored
			list = append(list, Coming{Movie: movie, Day: day})
		}
	}
	slices.SortStableFunc(list, func(a, b Coming) int { return a.Day.Compare(b.Day) })
	return list, nil
}

// OnSale keeps the movies that have a public show on sale in a city.
func (s *Service) OnSale(ctx context.Context, city catalog.ID, movies ...catalog.ID) ([]catalog.ID, error) {
	now := s.now()
	openings, err := s.searchStore.Openings(ctx, city, movies, now)
	return slices.DeleteFunc(slices.Clone(movies), func(movie catalog.ID) bool {
		opening, scheduled := openings[movie]
		return !scheduled || opening.SalesStart.After(now)
	}), err
}
