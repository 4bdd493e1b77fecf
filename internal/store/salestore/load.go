package salestore

import (
	"context"
	"errors"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Load reads the state of shows and cinemas whose heads this transaction has read.
func (t *Tx) Load(
	ctx context.Context, ids []catalog.ID, heads map[catalog.ID]rules.Head, policies rules.Policies, now time.Time,
) (streams []*rules.Stream, err error) {
	err = sqldb.ForEach(ctx, t.tx, ids, func(id catalog.ID) error {
		stream, err := t.load(ctx, id, heads[id], policies, now)
		streams = append(streams, stream)
		return err
	})
	return streams, err
}

func (t *Tx) load(ctx context.Context, id catalog.ID, head rules.Head, policies rules.Policies, now time.Time) (*rules.Stream, error) {
	update := rules.Update{Head: head}
	stream, err := t.loadShow(ctx, id, policies, &update)
	if errors.Is(err, fault.NotFound) {
		var cinema *catalog.Cinema
		cinema, err = showstore.ReadCinema(ctx, t.tx, id)
		stream = rules.NewStream(id, cinema, policies)
	}
	if remembered := now.Add(-rules.KeyLifetime); err == nil && !head.Clock.Before(remembered) {
		update.Receipts, err = bookingstore.ReceiptsSince(ctx, t.tx, id, remembered)
	}
	if err != nil {
		return nil, err
	}
	stream.CatchUp(update)
	return stream, nil
}

func (t *Tx) loadShow(ctx context.Context, id catalog.ID, policies rules.Policies, update *rules.Update) (*rules.Stream, error) {
	facts, err := t.store.shows.ReadShow(ctx, t.tx, id)
	if err != nil {
		return nil, err
	}
	if !update.Head.Clock.IsZero() { // otherwise nothing was ever decided
		update.Owners, err = bookingstore.ReadOwners(ctx, t.tx, id)
		if err != nil {
			return nil, err
		}
		update.Bookings, err = bookingstore.QueryBookings(ctx, t.tx, facts, "status = $2", string(booking.Pending))
		if err != nil {
			return nil, err
		}
		if len(facts.Cinema.Channels) > 0 { // their quotas count the seats that are sold too
			sold, err := bookingstore.ReadSold(ctx, t.tx, facts)
			if err != nil {
				return nil, err
			}
			update.Bookings = append(update.Bookings, sold...)
		}
		update.Parties, err = bookingstore.ReadWaiting(ctx, t.tx, facts)
		if err != nil {
			return nil, err
		}
		update.Blocked, err = showstore.ReadBlocks(ctx, t.tx, id)
		if err != nil {
			return nil, err
		}
	}
	if facts.WaitingRoom {
		update.PassHolders, err = bookingstore.ReadPassHolders(ctx, t.tx, facts)
	}
	return &rules.NewShow(facts, policies).Stream, err
}
