package programme

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"time"
	"unicode/utf8"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/searchstore"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Cities lists the cities by name.
func (s *Service) Cities(ctx context.Context, cursor string) (catalog.Page[catalog.City], error) {
	return page(cursor, 0,
		func(w store.Window) ([]catalog.City, error) { return s.searchStore.ListCities(ctx, w) },
		func(c catalog.City) store.Position { return byName(c.Name, c.ID) })
}

// Cinemas lists cinemas by name: those of a city, given as in [catalog.Query], or all if it is empty.
func (s *Service) Cinemas(ctx context.Context, city, cursor string) (catalog.Page[*catalog.Cinema], error) {
	if err := checkTerms(city); err != nil {
		return catalog.Page[*catalog.Cinema]{}, err
	}
	return page(cursor, 0,
		func(w store.Window) ([]*catalog.Cinema, error) { return s.searchStore.ListCinemas(ctx, city, w) },
		func(c *catalog.Cinema) store.Position { return byName(c.Name, c.ID) })
}

// Movies lists, by title, the movies of the shows that [Service.Search] would find.
func (s *Service) Movies(ctx context.Context, q catalog.Query) (catalog.Page[catalog.Movie], error) {
	filter, err := s.filter(q)
	if err != nil {
		return catalog.Page[catalog.Movie]{}, err
	}
	return page(q.Cursor, q.Limit,
		func(w store.Window) ([]catalog.Movie, error) { return s.searchStore.SearchMovies(ctx, filter, w) },
		func(m catalog.Movie) store.Position { return byName(m.Title, m.ID) })
}

// Search lists the shows that match, by their start. Cancelled shows are left out.
func (s *Service) Search(ctx context.Context, q catalog.Query) (catalog.Page[catalog.Listing], error) {
	filter, err := s.filter(q)
	if err != nil {
		return catalog.Page[catalog.Listing]{}, err
	}
	return page(q.Cursor, q.Limit,
		func(w store.Window) ([]catalog.Listing, error) { return s.searchStore.SearchShows(ctx, filter, w) },
		func(l catalog.Listing) store.Position {
			return store.Position{Start: l.StartsAt.UnixMicro(), ID: int64(l.ID)}
		})
}

// Listing returns one show, even if it is over or cancelled.
func (s *Service) Listing(ctx context.Context, id catalog.ID) (catalog.Listing, error) {
	return s.searchStore.Listing(ctx, id)
}

// Days lists the first business days, as "2031-01-23", on which a show that matches is on sale.
// They begin with q.Date, if it has one. It ignores q.Movie.
func (s *Service) Days(ctx context.Context, q catalog.Query, limit int) ([]string, error) {
	filter, err := s.filter(q)
	if err != nil {
		return nil, err
	}
	filter.Date = ""
	return s.searchStore.SearchDays(ctx, filter, filter.Day, limit)
}

// Movie returns a movie, even one with no show to come.
func (s *Service) Movie(ctx context.Context, id catalog.ID) (catalog.Movie, error) {
	movie, err := s.catalogStore.MovieRecord(ctx, id)
	return movie.Movie, err
}

// Day lists a cinema's shows on a business day by their start, with those that are over or cancelled.
func (s *Service) Day(ctx context.Context, cinema *catalog.Cinema, day catalog.Day) ([]catalog.Listing, error) {
	return s.searchStore.ListingsBetween(ctx, cinema.ID, cinema.DayBegins(day), cinema.DayBegins(day.AddDate(0, 0, 1)))
}

func (s *Service) filter(q catalog.Query) (filter searchstore.ShowFilter, err error) {
	filter = searchstore.ShowFilter{Query: q, Now: s.now()}
	if q.Together < 0 {
		return filter, fault.New(fault.Invalid, "together must not be negative")
	}
	if q.Date != "" {
		filter.Day, err = time.Parse(time.DateOnly, q.Date)
		if err != nil {
			return filter, fault.New(fault.Invalid, `date must be a day such as "2031-01-23", not %.40q`, q.Date)
		}
	}
	return filter, checkTerms(q.City, q.Cinema, q.Movie, q.Language, q.Format, q.Tag, q.Rating)
}

// checkTerms refuses what no name can contain, and PostgreSQL would choke on.
func checkTerms(terms ...string) error {
	for _, term := range terms {
		if !names.IsText(names.Tidy(term)) || utf8.RuneCountInString(term) > catalog.MaxNameLength {
			return fault.New(fault.Invalid, "a search term must be plain text of at most %d characters, not %.40q", catalog.MaxNameLength, term)
		}
	}
	return nil
}

// page returns the part of a list that follows cursor. A cursor is the position of the last item
// seen, so it stays good whatever is added or removed meanwhile.
func page[T any](cursor string, limit int, list func(store.Window) ([]T, error), position func(T) store.Position) (catalog.Page[T], error) {
	if limit < 0 || limit > catalog.MaxPageSize {
		return catalog.Page[T]{}, fault.New(fault.Invalid, "limit must be from 1 to %d", catalog.MaxPageSize)
	}
	limit = cmp.Or(limit, catalog.DefaultPageSize)
	after, err := parseCursor(cursor)
	if err != nil {
		return catalog.Page[T]{}, err
	}
	items, err := list(store.Window{After: after, Limit: limit + 1})
	items, next := store.CutPage(items, limit, func(last T) string {
		encoded, _ := json.Marshal(position(last)) // text and numbers always encode
		return base64.RawURLEncoding.EncodeToString(encoded)
	})
	return catalog.Page[T]{Items: items, Next: next}, err
}

func parseCursor(cursor string) (after store.Position, err error) {
	if cursor == "" {
		return after, nil
	}
	decoded, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || json.Unmarshal(decoded, &after) != nil || !names.IsText(after.Key) || after == (store.Position{}) {
		return after, store.ErrCursor
	}
	return after, nil
}

func byName(name string, id catalog.ID) store.Position {
	return store.Position{Key: names.SearchKey(name), ID: int64(id)}
}
