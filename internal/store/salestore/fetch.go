package salestore

import (
	"context"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/store/memberstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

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
	}, "SELECT reference, stream_id, order_number FROM payments WHERE reference = ANY($1) AND reference <> '' AND provider = $2",
		references, booking.External)
	return known, err
}

// Fetch reads the other records that decisions want. The streams' journals must be empty.
func (t *Tx) Fetch(ctx context.Context, streams []*rules.Stream, records *rules.Records) error {
	wanted := records.Wanted
	if !wanted.Blocking() {
		return nil
	}
	bookings, parties := byShow(wanted.Bookings, records.Bookings), byShow(wanted.Parties, records.Parties)
	orders := byShow(wanted.Orders, records.Orders)
	var steps []func() error
	for _, stream := range streams {
		if numbers := orders[stream.StreamID]; numbers != nil {
			steps = append(steps, func() error { return t.fetchOrders(ctx, stream, numbers, records) })
		}
		show := stream.AsShow()
		if show == nil {
			continue
		}
		if numbers := bookings[show.ID]; numbers != nil {
			steps = append(steps, func() error { return t.fetchBookings(ctx, show.Show, numbers, records) })
		}
		if numbers := parties[show.ID]; numbers != nil {
			steps = append(steps, func() error { return t.fetchParties(ctx, show.Show, numbers, records) })
		}
		if slices.Contains(wanted.OutOfUse, show.ID) {
			steps = append(steps, func() (err error) {
				records.OutOfUse[show.ID], err = showstore.OutOfUseAt(ctx, t.tx, show.ID)
				return err
			})
		}
	}
	if wanted.Coupons != nil {
		steps = append(steps, func() error { return t.fetchCoupons(ctx, wanted.Coupons, records.Coupons) })
	}
	if wanted.References != nil {
		steps = append(steps, func() error {
			references, err := customerstore.References(ctx, t.tx, wanted.References...)
			maps.Copy(records.References, references)
			return err
		})
	}
	if !wanted.BesideAllowances() { // all allowances must be locked in one go to be locked in order, so they come last
		steps = append(steps, func() error { return t.fetchAllowances(ctx, records) })
	}
	return t.tx.Pipeline(ctx, steps...)
}

func (t *Tx) fetchOrders(ctx context.Context, stream *rules.Stream, numbers []int64, records *rules.Records) error {
	orders, err := bookingstore.QueryOrders(ctx, t.tx, stream.StreamID, stream.Venue().Zone, "number = ANY($2)", numbers)
	for _, o := range orders {
		records.Orders[o.ID] = o
	}
	return err
}

func (t *Tx) fetchBookings(ctx context.Context, show *catalog.Show, numbers []int64, records *rules.Records) error {
	bookings, err := bookingstore.ReadBookings(ctx, t.tx, show, numbers)
	for _, b := range bookings {
		records.Bookings[b.ID] = b
	}
	return err
}

func (t *Tx) fetchParties(ctx context.Context, show *catalog.Show, numbers []int64, records *rules.Records) error {
	parties, err := bookingstore.ReadParties(ctx, t.tx, show, numbers)
	for _, p := range parties {
		records.Parties[p.ID] = p
	}
	return err
}

// fetchAllowances locks all passes by the one row of [rules.AllPasses], and any other allowance by its own.
func (t *Tx) fetchAllowances(ctx context.Context, records *rules.Records) error {
	wanted, lock := &records.Wanted, t.lock != NoLock
	var keys, passes, toList []string
	for _, key := range slices.Compact(slices.Sorted(slices.Values(wanted.Allowances))) {
		if rules.IsPassKey(key) {
			passes, key = append(passes, key), rules.AllPasses
		}
		switch a := records.Allowances[key]; {
		case a == nil:
			keys = append(keys, key)
		case a.Unlisted > 0:
			toList = append(toList, key)
		}
	}
	locksPasses := slices.Contains(keys, rules.AllPasses)
	switch {
	case locksPasses: // terms that were read before that lock may have changed
		wanted.Members = slices.AppendSeq(wanted.Members, maps.Keys(records.Members))
	case wanted.Members != nil && records.Allowances[rules.AllPasses] == nil:
		return memberstore.FetchTerms(ctx, t.tx, records) // they may lead to passes, which are locked first
	}
	keys, err := allowancestore.LockPooled(ctx, t.tx, keys, lock)
	if err != nil {
		return err
	}
	var read []string
	steps := []func() error{
		func() (err error) {
			read, err = allowancestore.ReadPooled(ctx, t.tx, keys, lock, records.Allowances)
			return err
		},
		func() error { return allowancestore.Read(ctx, t.tx, toList, false, records.Allowances) },
		func() error { return allowancestore.ReadCards(ctx, t.tx, keys, records.Allowances) },
	}
	if locksPasses {
		steps = append(steps, func() error { return t.store.members.Prefetch(ctx, t.tx, records) })
	}
	if err := t.tx.Pipeline(ctx, steps...); err != nil {
		return err
	}
	if records.Allowances[rules.AllPasses] != nil {
		if err := t.store.members.FetchPasses(ctx, t.tx, records, passes); err != nil {
			return err
		}
	}
	return allowancestore.CountEarlierUses(ctx, t.tx, read, records.Allowances)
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
	codes = slices.Compact(slices.Sorted(slices.Values(codes)))
	var coupons []catalog.Coupon
	var unclaimed map[string]int64
	err := t.tx.Pipeline(ctx,
		func() (err error) {
			coupons, err = showstore.ReadRedeemable(ctx, t.tx, codes)
			return err
		},
		func() (err error) {
			unclaimed, err = allowancestore.UnclaimedUses(ctx, t.tx, codes)
			return err
		})
	for _, code := range codes {
		into[code] = nil
	}
	for _, coupon := range coupons {
		into[coupon.Code] = &rules.Coupon{Coupon: coupon, Unclaimed: unclaimed[coupon.Code]}
	}
	return err
}
