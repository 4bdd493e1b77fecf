package salestore

import (
	"context"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Load reads the state of a show whose head this transaction has read.
func (t *Tx) Load(ctx context.Context, id catalog.ID, head rules.Head, policies rules.Policies, now time.Time) (*rules.Show, error) {
	facts, err := t.store.shows.ReadShow(ctx, t.tx, id)
	if err != nil {
		return nil, err
	}
	update := rules.Update{Head: head, Owners: map[string]int64{}}
	if !head.Clock.IsZero() { // otherwise nothing was ever decided
		if update.Owners, err = bookingstore.ReadOwners(ctx, t.tx, id); err != nil {
			return nil, err
		}
		if update.Bookings, err = bookingstore.QueryBookings(ctx, t.tx, facts, "status = $2", string(booking.Pending)); err != nil {
			return nil, err
		}
		if update.Parties, err = bookingstore.ReadWaiting(ctx, t.tx, facts); err != nil {
			return nil, err
		}
		if update.Blocked, err = showstore.ReadBlocks(ctx, t.tx, id); err != nil {
			return nil, err
		}
	}
	if facts.WaitingRoom {
		if update.PassHolders, err = bookingstore.ReadPassHolders(ctx, t.tx, facts); err != nil {
			return nil, err
		}
	}
	if remembered := now.Add(-rules.KeyLifetime); !head.Clock.Before(remembered) {
		if update.Receipts, err = bookingstore.ReceiptsSince(ctx, t.tx, id, remembered); err != nil {
			return nil, err
		}
	}
	show := rules.NewShow(facts, policies)
	show.CatchUp(update)
	return show, nil
}

// FetchReported looks up the external payment ids that decisions took to be new, and reports whether any is not.
func (t *Tx) FetchReported(ctx context.Context, records *rules.Records) (known bool, err error) {
	references := records.Wanted.Reported
	if len(references) == 0 {
		return false, nil
	}
	for _, reference := range references {
		records.Reported[reference] = booking.ID{}
	}
	var reference string
	var owner booking.ID
	err = sqldb.Each(ctx, t.tx, []any{&reference, &owner.Show, &owner.Number}, func() {
		records.Reported[reference], known = owner, true
	}, "SELECT reference, show_id, booking FROM payments WHERE reference = ANY($1) AND reference <> '' AND provider = $2",
		references, booking.External)
	return known, err
}

// Fetch reads the other records that decisions want. The shows' journals must be empty.
func (t *Tx) Fetch(ctx context.Context, shows []*rules.Show, records *rules.Records) error {
	wanted := records.Wanted
	bookingNumbers, partyNumbers := byShow(wanted.Bookings, records.Bookings), byShow(wanted.Parties, records.Parties)
	for _, show := range shows {
		bookings, err := bookingstore.ReadBookings(ctx, t.tx, show.Show, bookingNumbers[show.ID])
		if err != nil {
			return err
		}
		for _, b := range bookings {
			records.Bookings[b.ID] = b
		}
		parties, err := bookingstore.ReadParties(ctx, t.tx, show.Show, partyNumbers[show.ID])
		if err != nil {
			return err
		}
		for _, p := range parties {
			records.Parties[p.ID] = p
		}
		if slices.Contains(wanted.OutOfUse, show.ID) {
			if records.OutOfUse[show.ID], err = showstore.OutOfUseAt(ctx, t.tx, show.ID); err != nil {
				return err
			}
		}
	}
	if err := t.fetchCoupons(ctx, wanted.Coupons, records.Coupons); err != nil {
		return err
	}
	if wanted.BesideAllowances() {
		return nil // all allowances must be locked in one go to be locked in order
	}
	keys := slices.Compact(slices.Sorted(slices.Values(wanted.Allowances)))
	if err := allowancestore.Read(ctx, t.tx, keys, t.lock != NoLock, records.Allowances); err != nil {
		return err
	}
	return allowancestore.CountEarlierUses(ctx, t.tx, keys, records.Allowances)
}

// byShow groups the numbers of ids, and enters each in records as not existing until it is found.
func byShow[T any](ids []booking.ID, records map[booking.ID]*T) map[catalog.ID][]int64 {
	numbers := map[catalog.ID][]int64{}
	for _, id := range ids {
		numbers[id.Show], records[id] = append(numbers[id.Show], id.Number), nil
	}
	return numbers
}

func (t *Tx) fetchCoupons(ctx context.Context, codes []string, into map[string]*rules.Coupon) error {
	if len(codes) == 0 {
		return nil
	}
	for _, code := range codes {
		into[code] = nil
	}
	coupons, err := showstore.ReadCoupons(ctx, t.tx, codes)
	var limited []string
	for _, coupon := range coupons {
		into[coupon.Code] = &rules.Coupon{Coupon: coupon}
		if coupon.Uses > 0 {
			limited = append(limited, coupon.Code)
		}
	}
	if err != nil || len(limited) == 0 {
		return err
	}
	unclaimed, err := allowancestore.UnclaimedUses(ctx, t.tx, limited)
	for code, uses := range unclaimed {
		into[code].Unclaimed = uses
	}
	return err
}
