// Package search finds cities, cinemas, movies and shows in the catalog.
package search

import (
	"cmp"
	"context"
	"slices"
	"time"
	"unicode/utf8"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/searchstore"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Service holds the searches.
type Service struct {
	catalogStore catalogstore.Queries
	searchStore  searchstore.Queries
	now          func() time.Time
	cache        *lru.Cache[string, cached]
	counts       *lru.Cache[showChannel, freeSeats]
	// Edits counts this server's changes to the catalog, after which nothing cached holds.
	Edits func() int64
	// Seats returns a show's, as the engine has them.
	Seats func(context.Context, catalog.ID) (*rules.Snapshot, error)
}

// New returns a service on a store.
func New(st *store.Store, now func() time.Time) *Service {
	return &Service{
		catalogStore: catalogstore.New(st), searchStore: searchstore.New(st), now: now,
		cache: newCache[string, cached](maxCached), counts: newCache[showChannel, freeSeats](maxCounts),
		Edits: func() int64 { return 0 },
	}
}

// Cities lists the cities by name.
func (s *Service) Cities(ctx context.Context, cursor string) (catalog.Page[catalog.City], error) {
	return store.ReadPage(cursor, 0,
		func(w store.Window) ([]catalog.City, error) { return s.searchStore.ListCities(ctx, w) },
		func(c catalog.City) store.Position { return byName(c.Name, c.ID) })
}

// Cinemas lists cinemas by name: those of a city, given as in [catalog.Query], or all if it is empty.
func (s *Service) Cinemas(ctx context.Context, city, cursor string) (catalog.Page[*catalog.Cinema], error) {
	if err := checkTerms(city); err != nil {
		return catalog.Page[*catalog.Cinema]{}, err
	}
	return store.ReadPage(cursor, 0,
		func(w store.Window) ([]*catalog.Cinema, error) { return s.searchStore.ListCinemas(ctx, city, w) },
		func(c *catalog.Cinema) store.Position { return byName(c.Name, c.ID) })
}

// FindCinemas lists by name those of the allowed cinemas that have a text in their name or their city's.
func (s *Service) FindCinemas(ctx context.Context, allowed access.Cinemas, text, cursor string) (catalog.Page[*catalog.Cinema], error) {
	among, err := allowed.Filter()
	if err := cmp.Or(checkTerms(text), err); err != nil {
		return catalog.Page[*catalog.Cinema]{}, err
	}
	return store.ReadPage(cursor, 0,
		func(w store.Window) ([]*catalog.Cinema, error) { return s.searchStore.FindCinemas(ctx, text, among, w) },
		func(c *catalog.Cinema) store.Position { return byName(c.Name, c.ID) })
}

// AllCinemas lists every cinema by its name.
func (s *Service) AllCinemas(ctx context.Context) ([]*catalog.Cinema, error) {
	return s.searchStore.ListCinemas(ctx, "", everything)
}

// FindMovies lists by title the movies that have a text in it, whether or not they have shows.
func (s *Service) FindMovies(ctx context.Context, text, cursor string) (catalog.Page[catalogstore.MovieRecord], error) {
	if err := checkTerms(text); err != nil {
		return catalog.Page[catalogstore.MovieRecord]{}, err
	}
	return store.ReadPage(cursor, 0,
		func(w store.Window) ([]catalogstore.MovieRecord, error) {
			return s.catalogStore.FindMovies(ctx, text, w)
		},
		func(m catalogstore.MovieRecord) store.Position { return byName(m.Title, m.ID) })
}

// Movies lists, by title, the movies of the shows that [Service.Shows] would find.
func (s *Service) Movies(ctx context.Context, q catalog.Query) (catalog.Page[catalog.Movie], error) {
	filter, err := s.filter(q)
	if err != nil {
		return catalog.Page[catalog.Movie]{}, err
	}
	return store.ReadPage(q.Cursor, q.Limit,
		func(w store.Window) ([]catalog.Movie, error) { return s.searchStore.SearchMovies(ctx, filter, w) },
		func(m catalog.Movie) store.Position { return byName(m.Title, m.ID) })
}

// Shows lists the shows that match, by their start. Cancelled shows are left out, unless the query asks for them.
func (s *Service) Shows(ctx context.Context, q catalog.Query) (catalog.Page[catalog.Listing], error) {
	filter, err := s.filter(q)
	if err != nil {
		return catalog.Page[catalog.Listing]{}, err
	}
	found, err := store.ReadPage(q.Cursor, q.Limit,
		func(w store.Window) ([]catalog.Listing, error) { return s.searchStore.SearchShows(ctx, filter, w) },
		func(l catalog.Listing) store.Position {
			return store.Position{Start: l.StartsAt.UnixMicro(), ID: int64(l.ID)}
		})
	if err != nil {
		return found, err
	}
	err = s.leaveOutKept(ctx, found.Items, q.Channel)
	found.Items = slices.DeleteFunc(found.Items, func(l catalog.Listing) bool { return l.SeatsTogether < q.Together })
	return found, err
}

// Listing returns one show, even if it is over or cancelled.
func (s *Service) Listing(ctx context.Context, id catalog.ID) (catalog.Listing, error) {
	return s.ListingFor(ctx, id, catalog.OnlineChannel)
}

// ListingFor is [Service.Listing] with the seats that are free for a channel.
func (s *Service) ListingFor(ctx context.Context, id catalog.ID, channel string) (catalog.Listing, error) {
	show, err := s.searchStore.Listing(ctx, id)
	if err != nil {
		return show, err
	}
	shows := []catalog.Listing{show}
	err = s.leaveOutKept(ctx, shows, channel)
	return shows[0], err
}

// Listings is ListingFor for those of some shows that exist, in no order.
func (s *Service) Listings(ctx context.Context, ids []catalog.ID, channel string) ([]catalog.Listing, error) {
	shows, err := s.searchStore.Listings(ctx, ids)
	if err != nil {
		return nil, err
	}
	return shows, s.leaveOutKept(ctx, shows, channel)
}

// Days lists the first business days, as "2031-01-23", on which a show that matches is on sale.
// They begin with q.Date, if it has one. It ignores q.Movie.
func (s *Service) Days(ctx context.Context, q catalog.Query, limit int) ([]string, error) {
	filter, err := s.filter(q)
	if err != nil {
		return nil, err
	}
	from := filter.First
	filter.First, filter.Last = time.Time{}, time.Time{}
	return s.searchStore.SearchDays(ctx, filter, from, limit)
}

// Movie returns a movie, even one with no show to come.
func (s *Service) Movie(ctx context.Context, id catalog.ID) (catalog.Movie, error) {
	movie, err := s.catalogStore.MovieRecord(ctx, id)
	return movie.Movie, err
}

// MovieIsHidden reports whether a movie that was never announced has only hidden shows. The public must then not learn of it.
func (s *Service) MovieIsHidden(ctx context.Context, id catalog.ID) (bool, error) {
	return s.searchStore.MovieIsHidden(ctx, id)
}

// Day lists a cinema's shows on a business day by their start, with those that are over or cancelled.
// The free seats are the counter's.
func (s *Service) Day(ctx context.Context, cinema *catalog.Cinema, day catalog.Day) ([]catalog.Listing, error) {
	shows, err := s.searchStore.ListingsBetween(ctx, cinema.ID, cinema.DayBegins(day), cinema.DayBegins(day.AddDate(0, 0, 1)))
	if err != nil {
		return nil, err
	}
	return shows, s.leaveOutKept(ctx, shows, catalog.CounterChannel)
}

func (s *Service) filter(q catalog.Query) (filter searchstore.ShowFilter, err error) {
	filter = searchstore.ShowFilter{Query: q, Now: s.now()}
	if q.Together < 0 {
		return filter, fault.New(fault.Invalid, "together must not be negative")
	}
	switch {
	case q.Date == "":
		filter.First, filter.Last, err = catalog.ParseDays("from", q.From, "to", q.To)
	case q.From == "" && q.To == "":
		filter.First, filter.Last, err = catalog.ParseDays("date", q.Date, "date", q.Date)
	default:
		err = fault.New(fault.Invalid, "give either date, or from and to")
	}
	if err != nil {
		return filter, err
	}
	return filter, checkTerms(q.Reference, q.City, q.Cinema, q.Movie, q.Language, q.Format, q.Tag, q.Rating)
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

func byName(name string, id catalog.ID) store.Position {
	return store.Position{Key: names.SearchKey(name), ID: int64(id)}
}
