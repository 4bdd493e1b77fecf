package store

import (
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Load reads the state of a show whose head this transaction has read.
func (t *SaleTx) Load(ctx context.Context, id catalog.ID, head rules.Head, policies rules.Policies, now time.Time) (*rules.Show, error) {
	facts, err := t.store.readShow(ctx, t.tx, id)
	if err != nil {
		return nil, err
	}
	update := rules.Update{Head: head, Owners: map[string]int64{}}
	if !head.Clock.IsZero() { // otherwise nothing was ever decided
		if update.Owners, err = t.owners(ctx, id); err != nil {
			return nil, err
		}
		if update.Bookings, err = t.holds(ctx, facts); err != nil {
			return nil, err
		}
		if update.Parties, err = t.waiting(ctx, facts); err != nil {
			return nil, err
		}
		if update.Blocked, err = t.blocks(ctx, id); err != nil {
			return nil, err
		}
	}
	if remembered := now.Add(-rules.KeyLifetime); !head.Clock.Before(remembered) {
		recent, err := t.eventsFrom(ctx, id, 1, remembered.UnixMicro())
		if err != nil {
			return nil, err
		}
		update.Receipts = recent.receipts
	}
	show := rules.NewShow(facts, policies)
	show.CatchUp(update)
	return show, nil
}

// CatchUp brings a show up to its stored head by the events that it has missed, and reports whether it could.
func (t *SaleTx) CatchUp(ctx context.Context, show *rules.Show, head rules.Head) (bool, error) {
	if head.Revised != show.Revised || head.Version <= show.Version {
		return false, nil
	}
	clock := sqldb.Micros(show.Clock)
	missed, err := t.eventsFrom(ctx, show.ID, show.Version, clock)
	// The first must be the last that memory has. After a restore or a failover it can be another history's.
	if err != nil || missed.first != show.Version || missed.firstAt != clock {
		return false, err
	}
	if int64(len(missed.subjects)) != head.Version-show.Version { // some have been pruned
		return false, nil
	}
	update := rules.Update{Head: head, Receipts: missed.receipts}
	if update.Bookings, err = queryBare(ctx, t.tx, show.Show, "number = ANY($2)", missed.subjects); err != nil {
		return false, err
	}
	// Only holds are kept whole in memory, and one that has just been made has no payment.
	slices.Sort(missed.beyondHeld)
	paying := slices.DeleteFunc(slices.Clone(update.Bookings), func(b *booking.Booking) bool {
		_, touched := slices.BinarySearch(missed.beyondHeld, b.ID.Number)
		return !touched || b.Status != booking.Pending
	})
	if err := readMoney(ctx, t.tx, show.Show, paying); err != nil {
		return false, err
	}
	if update.Parties, err = t.parties(ctx, show.Show, missed.parties); err != nil {
		return false, err
	}
	show.CatchUp(update)
	return true, nil
}

func (t *SaleTx) owners(ctx context.Context, show catalog.ID) (map[string]int64, error) {
	owners := map[string]int64{}
	return owners, t.tx.Query(ctx, func(row sqldb.Row) error {
		var seat string
		var number int64
		err := row.Scan(&seat, &number)
		owners[seat] = number
		return err
	}, "SELECT seat, booking FROM show_seats WHERE show_id = $1", int64(show))
}
