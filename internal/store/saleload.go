package store

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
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
		if update.Receipts, err = t.receiptsSince(ctx, id, remembered); err != nil {
			return nil, err
		}
	}
	show := rules.NewShow(facts, policies)
	show.CatchUp(update)
	return show, nil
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
