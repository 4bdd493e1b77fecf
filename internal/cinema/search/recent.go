package search

import (
	"context"
	"math"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
)

const (
	// cacheFor is how long a change takes to reach the other servers' pages.
	cacheFor  = 2 * time.Second
	maxCached = 1000
)

type cached struct {
	value any
	at    time.Time
	edits int64
}

func newCache[K comparable, V any](size int) *lru.Cache[K, V] {
	cache, _ := lru.New[K, V](size) // it fails only for a size below 1
	return cache
}

// recent returns what was read under a key a moment ago, unless this server has changed the catalog since.
func recent[T any](s *Service, key string, read func() (T, error)) (T, error) {
	now, edits := s.now(), s.Edits()
	if old, found := s.cache.Get(key); found && old.edits == edits && now.Sub(old.at).Abs() < cacheFor {
		return old.value.(T), nil
	}
	value, err := read()
	if err == nil {
		s.cache.Add(key, cached{value, now, edits})
	}
	return value, err
}

var everything = store.Window{Limit: math.MaxInt32}

// RecentCities is all of [Service.Cities], for pages that may lag a moment behind another server.
func (s *Service) RecentCities(ctx context.Context) ([]catalog.City, error) {
	cities, err := recent(s, "cities", func() ([]catalog.City, error) { return s.searchStore.ListCities(ctx, everything) })
	return slices.Clone(cities), err
}

// RecentCinemas is the same for [Service.Cinemas]. Callers share each cinema, and must not change it.
func (s *Service) RecentCinemas(ctx context.Context, city string) ([]*catalog.Cinema, error) {
	if err := checkTerms(city); err != nil {
		return nil, err
	}
	cinemas, err := recent(s, "cinemas/"+city, func() ([]*catalog.Cinema, error) { return s.searchStore.ListCinemas(ctx, city, everything) })
	return slices.Clone(cinemas), err
}
