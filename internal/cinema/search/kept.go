package search

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/usher-cinema/usher/catalog"
)

// A show's head counts the seats that nobody has. Which of those are kept depends on the channel and the clock, and only the rules know.

const (
	maxCounts = 20_000
	// countWithin is how long a search waits for a locked show. It then gives the head's count, which may be too high.
	countWithin = time.Second
)

type showChannel struct {
	show    catalog.ID
	channel string
}

// freeSeats is a channel's count at one version of a show. It holds until the next release of kept seats.
type freeSeats struct {
	version         int64
	release         time.Time
	seats, together int
}

// ShowOf has as much of a listed show as a channel's terms go by.
func ShowOf(l *catalog.Listing, cinema *catalog.Cinema) *catalog.Show {
	return &catalog.Show{Cinema: cinema, Screen: l.Screen, Movie: catalog.Movie{Title: l.Movie}, Start: l.StartsAt, Details: l.Details}
}

// nextRelease is when seats that are kept from a channel next go on sale, and zero if none are.
func nextRelease(show *catalog.Show, channel string, now time.Time) (next time.Time) {
	for _, other := range show.Cinema.ChannelNames() {
		terms, sells := show.TermsOf(other)
		if other == channel || terms == nil || !sells || len(terms.KeptSeats)+terms.KeptPlaces == 0 {
			continue
		}
		if release := show.Start.Add(-terms.Release); now.Before(release) && (next.IsZero() || release.Before(next)) {
			next = release
		}
	}
	return next
}

// leaveOutKept takes the seats that are kept for others than a channel off the listings' counts.
func (s *Service) leaveOutKept(ctx context.Context, listings []catalog.Listing, channel string) error {
	channel = cmp.Or(channel, catalog.OnlineChannel)
	releases, err := s.releasesAhead(ctx, listings, channel)
	if len(releases) == 0 {
		return err
	}
	versions, err := s.searchStore.Versions(ctx, slices.Collect(maps.Keys(releases)))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, countWithin)
	defer cancel()
	var counting sync.WaitGroup // together, so that the engine loads the shows in one batch
	for i := range listings {
		l := &listings[i]
		release, keeps := releases[l.ID]
		if !keeps {
			continue
		}
		if free, found := s.counts.Get(showChannel{l.ID, channel}); found && free.version == versions[l.ID] && free.release.Equal(release) {
			l.SeatsAvailable, l.SeatsTogether = free.seats, free.together
		} else {
			counting.Go(func() { s.count(ctx, l, channel, release) })
		}
	}
	counting.Wait()
	return nil
}

// releasesAhead has the [nextRelease] of each show that has one, and any seat free.
func (s *Service) releasesAhead(ctx context.Context, listings []catalog.Listing, channel string) (map[catalog.ID]time.Time, error) {
	cinemas, err := recent(s, "keeping seats", func() (map[catalog.ID]*catalog.Cinema, error) {
		list, err := s.searchStore.KeepingSeats(ctx)
		byID := map[catalog.ID]*catalog.Cinema{}
		for _, cinema := range list {
			byID[cinema.ID] = cinema
		}
		return byID, err
	})
	if err != nil || len(cinemas) == 0 {
		return nil, err
	}
	releases, now := map[catalog.ID]time.Time{}, s.now()
	for i := range listings {
		l := &listings[i]
		if cinemas[l.CinemaID] == nil || l.SeatsAvailable == 0 {
			continue
		}
		if release := nextRelease(ShowOf(l, cinemas[l.CinemaID]), channel, now); !release.IsZero() {
			releases[l.ID] = release
		}
	}
	return releases, nil
}

func (s *Service) count(ctx context.Context, l *catalog.Listing, channel string, release time.Time) {
	snapshot, err := s.Seats(ctx, l.ID)
	if err != nil {
		return
	}
	l.SeatsAvailable, l.SeatsTogether = snapshot.For(channel).Free()
	s.counts.Add(showChannel{l.ID, channel}, freeSeats{snapshot.Version, release, l.SeatsAvailable, l.SeatsTogether})
}
