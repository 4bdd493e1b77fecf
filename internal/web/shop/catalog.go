package shop

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/web"
)

// city is a city with its address.
type city struct {
	catalog.City
	Path string
}

func (s shop) cities(ctx context.Context) ([]city, error) {
	listed, err := s.Search.RecentCities(ctx)
	cities, used := make([]city, len(listed)), map[string]bool{"": true}
	for i, c := range listed {
		name := slug(c.Name)
		if used[name] {
			name = c.ID.String()
		}
		cities[i], used[name] = city{c, "/cities/" + name}, true
	}
	return cities, err
}

func findCity(cities []city, match func(city) bool) (city, error) {
	if i := slices.IndexFunc(cities, match); i >= 0 {
		return cities[i], nil
	}
	return city{}, web.ErrNoPage
}

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

var slug = web.Memoize(func(name string) string {
	return strings.Trim(notInSlug.ReplaceAllString(names.SearchKey(name), "-"), "-")
})

// titled has a name for people to read, and ends in the id, which alone counts.
func titled(name string, id catalog.ID) string {
	return strings.TrimPrefix(slug(name)+"-"+id.String(), "-")
}

func trailingID(segment string) (catalog.ID, error) {
	return catalog.ParseID(segment[strings.LastIndex(segment, "-")+1:])
}

func (c city) FilmPath(movie catalog.Movie) string {
	return c.Path + "/films/" + titled(movie.Title, movie.ID)
}

func (c city) SeasonPath(season catalog.Season) string {
	return c.Path + "/seasons/" + url.PathEscape(season.Slug())
}

func (c city) ComingPath() string { return c.Path + "/coming-soon" }

func (s shop) cityOf(ctx context.Context, cinema *catalog.Cinema) (city, error) {
	cities, err := s.cities(ctx)
	if err != nil {
		return city{}, err
	}
	key := cityKey(cinema.City)
	return findCity(cities, func(in city) bool { return cityKey(in.Name) == key })
}

var cityKey = web.Memoize(names.Key)

func showPath(show catalog.ID) string { return "/shows/" + show.String() }

func checkoutPath(show catalog.ID) string { return showPath(show) + "/checkout" }

// absolute is empty where the server does not know its public URL.
func (s shop) absolute(path string) string {
	if s.PublicURL == "" {
		return ""
	}
	return s.PublicURL + path
}

// maxListed bounds every list that a page reads whole.
const maxListed = 10_000

// readAllPages reads a list to its end.
func readAllPages[T any](read func(cursor string) (catalog.Page[T], error)) ([]T, error) {
	var items []T
	for cursor := ""; ; {
		page, err := read(cursor)
		items, cursor = append(items, page.Items...), page.Next
		if err != nil || cursor == "" || len(items) >= maxListed {
			return items, err
		}
	}
}

func (s shop) movies(ctx context.Context, q catalog.Query) ([]catalog.Movie, error) {
	return readAllPages(func(cursor string) (catalog.Page[catalog.Movie], error) {
		q.Cursor, q.Limit = cursor, catalog.MaxPageSize
		return s.Search.Movies(ctx, q)
	})
}

func (s shop) listings(ctx context.Context, q catalog.Query) ([]catalog.Listing, error) {
	return readAllPages(func(cursor string) (catalog.Page[catalog.Listing], error) {
		q.Cursor, q.Limit = cursor, catalog.MaxPageSize
		return s.SearchShows(ctx, q)
	})
}

func (s shop) cinemaOfPath(c *web.Call) (*catalog.Cinema, error) {
	id, err := catalog.ParseID(c.PathValue("cinema"))
	if err != nil {
		return nil, err
	}
	return s.Programme.Cinema(c.Context(), id)
}
