package salestore

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// gap is what a stream in memory has missed.
type gap struct {
	stream *rules.Stream
	rules.Update
	// contiguous is set if the log has the last event that memory has. After a restore or a failover it can be another history's.
	contiguous bool
	events     int64
	// These are the numbers of what the events are about, with repeats, but for holds that have had no second event.
	subjects, parties []int64
}

// ReadAhead reads the events that some streams have missed, with the new bookings, which in a rush is all that there is to read.
// It must follow the query of the heads, but can travel with it, and then saves [Tx.CatchUp] a round trip.
func (t *Tx) ReadAhead(ctx context.Context, streams []*rules.Stream) error {
	if t.gaps == nil {
		t.gaps = make(map[catalog.ID]*gap, len(streams))
	}
	var ids, versions, clocks []int64
	for _, s := range streams {
		if t.gaps[s.StreamID] == nil {
			t.gaps[s.StreamID] = &gap{stream: s}
			ids, versions, clocks = append(ids, int64(s.StreamID)), append(versions, s.Version), append(clocks, sqldb.Micros(s.Clock))
		}
	}
	if ids == nil {
		return nil
	}
	var id int64
	var e loggedEvent
	into := append([]any{&id, &e.number, &e.kind, &e.request}, e.subject.Fields()...)
	return t.tx.QueryEach(ctx, func(row sqldb.Row) error {
		if err := row.Scan(into...); err != nil {
			return err
		}
		return t.gaps[catalog.ID(id)].add(&e)
	}, "SELECT CAST($1 AS BIGINT), log.* FROM "+bookingstore.EventLog, ids, versions, clocks)
}

// CatchUp brings streams up to their stored heads by the events that they have missed.
// It leaves as they are those that it cannot, which must be loaded anew.
func (t *Tx) CatchUp(ctx context.Context, streams []*rules.Stream, heads map[catalog.ID]rules.Head) error {
	behind := slices.DeleteFunc(slices.Clone(streams), func(stream *rules.Stream) bool {
		head := heads[stream.StreamID]
		return head.Revised != stream.Revised || head.Version <= stream.Version
	})
	if err := t.ReadAhead(ctx, behind); err != nil {
		return err
	}
	var mendable, partial []*gap
	for _, stream := range behind {
		g := t.gaps[stream.StreamID]
		g.Head = heads[stream.StreamID]
		if pruned := g.events != g.Head.Version-stream.Version; pruned || !g.contiguous {
			continue
		}
		slices.SortFunc(g.Bookings, func(a, b *booking.Booking) int { return cmp.Compare(a.ID.Number, b.ID.Number) })
		slices.SortFunc(g.Receipts, func(a, b rules.Receipt) int { return cmp.Compare(a.At, b.At) })
		mendable = append(mendable, g)
		if stream.AsShow() != nil && (g.subjects != nil || len(g.paying()) > 0) {
			partial = append(partial, g)
		}
	}
	if err := sqldb.ForEach(ctx, t.tx, partial, func(g *gap) error { return t.complete(ctx, g) }); err != nil {
		return err
	}
	for _, g := range mendable {
		g.stream.CatchUp(g.Update)
	}
	return nil
}

// complete reads what did not come with a show's events.
func (t *Tx) complete(ctx context.Context, g *gap) (err error) {
	show := g.stream.AsShow().Show
	if err := t.readSubjects(ctx, g); err != nil {
		return err
	}
	if err := bookingstore.ReadMoney(ctx, t.tx, show, g.paying()); err != nil {
		return err
	}
	g.Parties, err = bookingstore.ReadParties(ctx, t.tx, show, g.parties)
	return err
}

// loggedEvent is a row of [bookingstore.EventLog].
type loggedEvent struct {
	number  int64
	kind    string
	request []byte
	subject bookingstore.BookingRow
}

func (g *gap) add(e *loggedEvent) (err error) {
	subject, at := e.subject.Number, e.subject.Created
	if e.number == g.stream.Version {
		g.contiguous = at == sqldb.Micros(g.stream.Clock)
		return nil
	}
	g.events++
	g.Receipts, err = bookingstore.AppendReceipt(g.Receipts, e.request, subject, at)
	if err != nil {
		return err
	}
	if e.subject.Status != "" {
		return g.addBooking(&e.subject)
	}
	g.subjects = append(g.subjects, subject)
	if strings.HasPrefix(e.kind, "waitlist.") {
		g.parties = append(g.parties, subject)
	}
	return nil
}

func (g *gap) addBooking(stored *bookingstore.BookingRow) error {
	b, err := stored.Decode(g.stream.AsShow().Show)
	g.Bookings = append(g.Bookings, b)
	return err
}

// readSubjects reads the bookings that did not come with the events.
func (t *Tx) readSubjects(ctx context.Context, g *gap) error {
	numbers := g.unread()
	if len(numbers) == 0 {
		return nil
	}
	var stored bookingstore.BookingRow
	return t.tx.Query(ctx, func(row sqldb.Row) error {
		if err := row.Scan(stored.Fields()...); err != nil {
			return err
		}
		return g.addBooking(&stored)
	}, bookingstore.SelectBookings+"number = ANY($2)", int64(g.stream.StreamID), numbers)
}

func (g *gap) unread() []int64 {
	return slices.DeleteFunc(slices.Clone(g.subjects), func(number int64) bool {
		// Those that came with the events are in the order of their numbers.
		_, read := slices.BinarySearchFunc(g.Bookings, number,
			func(b *booking.Booking, n int64) int { return cmp.Compare(b.ID.Number, n) })
		return read
	})
}

// paying is the holds that may have a payment. No other booking is kept whole in memory.
func (g *gap) paying() []*booking.Booking {
	slices.Sort(g.subjects)
	return slices.DeleteFunc(slices.Clone(g.Bookings), func(b *booking.Booking) bool {
		_, touched := slices.BinarySearch(g.subjects, b.ID.Number)
		return !touched && b.Order == b.ID || b.Status != booking.Pending
	})
}
