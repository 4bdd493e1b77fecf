package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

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
		recent, err := t.eventsSince(ctx, id, 0, remembered.UnixMicro())
		if err != nil {
			return nil, err
		}
		update.Receipts = recent.receipts
	}
	show := rules.NewShow(facts, policies)
	show.CatchUp(update)
	return show, nil
}

// Continues reports whether the stored history leads on from a show in memory. After a restore or a
// failover it may not, although its version is higher: the last event that memory has is then another.
func (t *SaleTx) Continues(ctx context.Context, show *rules.Show, head rules.Head) (bool, error) {
	if head.Revised != show.Revised || head.Version <= show.Version {
		return false, nil
	}
	var at int64
	_, err := sqldb.Get(ctx, t.tx, []any{&at}, "SELECT at FROM events WHERE show_id = $1 AND number <= $2 ORDER BY number DESC LIMIT 1",
		int64(show.ID), show.Version)
	return at == sqldb.Micros(show.Clock), err
}

// CatchUp brings a show up to its stored head, by the events that it has missed.
func (t *SaleTx) CatchUp(ctx context.Context, show *rules.Show, head rules.Head) error {
	missed, err := t.eventsSince(ctx, show.ID, show.Version, 0)
	if err != nil {
		return err
	}
	update := rules.Update{Head: head, Receipts: missed.receipts}
	if update.Bookings, err = readBookings(ctx, t.tx, show.Show, missed.subjects); err != nil {
		return err
	}
	if update.Parties, err = t.parties(ctx, show.Show, missed.parties); err != nil {
		return err
	}
	show.CatchUp(update)
	return nil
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

// history is the receipts that some events carry, and the numbers of what they are about, with repeats.
type history struct {
	receipts          []rules.Receipt
	subjects, parties []int64
}

func (t *SaleTx) eventsSince(ctx context.Context, show catalog.ID, version, at int64) (h history, err error) {
	err = t.tx.Query(ctx, func(row sqldb.Row) error {
		var receipt rules.Receipt
		var kind string
		var request []byte
		if err := row.Scan(&kind, &receipt.Booking, &receipt.At, &request); err != nil {
			return err
		}
		if h.subjects = append(h.subjects, receipt.Booking); strings.HasPrefix(kind, "waitlist.") {
			h.parties = append(h.parties, receipt.Booking)
		}
		switch len(request) {
		case 0:
		case len(receipt.Key) + len(receipt.Fingerprint):
			copy(receipt.Fingerprint[:], request[copy(receipt.Key[:], request):])
			h.receipts = append(h.receipts, receipt)
		default:
			return fmt.Errorf("an event of show %s has a damaged request", show)
		}
		return nil
	}, "SELECT type, booking, at, request FROM events WHERE show_id = $1 AND number > $2 AND at >= $3 ORDER BY number", int64(show), version, at)
	return h, err
}

// encodeRequest is never nil, which would be stored as NULL.
func encodeRequest(r *rules.Request) []byte {
	if *r == (rules.Request{}) {
		return []byte{}
	}
	return slices.Concat(r.Key[:], r.Fingerprint[:])
}
