// Package changes is the feed by which another system stays in step with the bookings, the orders and the shows.
//
// The store says what has changed, and in which order. Each thing is then read as it stands, by the same operation
// and with the same reach as in a list. So the feed keeps no copy of anybody's data, and an item is safe to apply twice.
package changes

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/store/changestore"
)

const (
	// retention is how long events are kept at least.
	retention = rules.KeyLifetime
	// CursorLifetime is how far a reader can fall behind. It leaves a day for a commit that is slow to finish.
	CursorLifetime = retention - 24*time.Hour
)

var allTypes = []booking.ChangeType{booking.BookingChange, booking.OrderChange, booking.ShowChange}

// Service reads the feed.
type Service struct {
	Store changestore.Queries
	Sales *sales.Service
	// Listings reads those of some shows that exist, with the seats that are free for a channel.
	Listings func(ctx context.Context, channel string, ids ...catalog.ID) ([]catalog.Listing, error)
	Now      func() time.Time

	// collecting guards finished, which is the count in begun of the last collection to succeed.
	collecting sync.Mutex
	begun      atomic.Int64
	finished   int64
}

// collect has the feed take in all that was committed before the call. Readers that wait together share one collection.
func (s *Service) collect(ctx context.Context) error {
	earlier := s.begun.Load()
	s.collecting.Lock()
	defer s.collecting.Unlock()
	if s.finished > earlier {
		return nil
	}
	this, now := s.begun.Add(1), s.Now()
	err := s.Store.Collect(ctx, now, now.Add(-retention))
	if err == nil {
		s.finished = this
	}
	return err
}

// fill collects only at the end of the feed, which spares a reader with a backlog that work.
func (s *Service) fill(ctx context.Context, p *page) (more bool, err error) {
	more, err = p.fill(ctx)
	if more || err != nil {
		return more, err
	}
	if err := s.collect(ctx); err != nil {
		return false, err
	}
	return p.fill(ctx)
}

// Read gives what follows a cursor and is within the caller's reach: all of it, or only some types.
func (s *Service) Read(ctx context.Context, c access.Caller, cursor string, types ...booking.ChangeType) (booking.Changes, error) {
	for _, t := range types {
		if !slices.Contains(allTypes, t) {
			return booking.Changes{}, fault.New(fault.Invalid, "a type of change must be booking, order or show, not %.20q", t)
		}
	}
	if len(types) == 0 {
		types = allTypes
	}
	now := s.Now()
	from, err := s.start(ctx, cursor, now)
	if err != nil {
		return booking.Changes{}, err
	}
	p := &page{store: s.Store, caller: c, types: types, at: from}
	var more bool
	if cursor != booking.FromNow { // which has just collected, and is at the end
		more, err = s.fill(ctx, p)
	}
	if err != nil {
		return booking.Changes{}, err
	}
	if !more {
		p.at.InStep = now.UnixMicro()
	}
	shows, err := s.readShows(ctx, c, p.shows)
	if err != nil {
		return booking.Changes{}, err
	}
	sold, err := s.readSales(ctx, c, p.sales, p.wants(booking.OrderChange))
	items := slices.DeleteFunc(append(shows, sold...), func(item booking.Change) bool { return !p.wants(item.Type) })
	return booking.Changes{Items: items, Next: p.at.String(), More: more}, err
}

// readShows gives one that the caller may no longer see as deleted.
func (s *Service) readShows(ctx context.Context, c access.Caller, ids []catalog.ID) ([]booking.Change, error) {
	shows, err := s.Listings(ctx, c.Channel(), ids...)
	items := make([]booking.Change, len(ids))
	for i, id := range ids {
		items[i] = booking.Change{Type: booking.ShowChange, ID: id.String(), Deleted: true}
		for _, show := range shows {
			if show.ID == id && s.Sales.Sees(&c, id, show.CinemaID, show.Visibility, show.LinkNumber) {
				items[i].Show, items[i].Deleted = &show, false
			}
		}
	}
	return items, err
}

func (s *Service) readSales(ctx context.Context, c access.Caller, ids []booking.ID, withOrders bool) (items []booking.Change, err error) {
	bookings, err := s.Sales.BookingsByID(ctx, c, ids)
	if err != nil {
		return nil, err
	}
	for _, b := range bookings {
		items = append(items, booking.Change{Type: booking.BookingChange, ID: b.ID.String(), Booking: b})
		if joined := b.Order != b.ID && b.Replaces == (booking.ID{}); joined { // it was an order by itself before
			items = append(items, booking.Change{Type: booking.OrderChange, ID: b.ID.String(), Deleted: true})
		}
	}
	if !withOrders {
		return items, nil
	}
	orders, err := s.Sales.OrdersByID(ctx, c, ids)
	latest := map[booking.ID]int{}
	for i, o := range orders {
		latest[o.ID] = i
	}
	for i, o := range orders {
		if latest[o.ID] == i {
			items = append(items, booking.Change{Type: booking.OrderChange, ID: o.ID.String(), Order: o.WithoutCodes()})
		}
	}
	return items, err
}
