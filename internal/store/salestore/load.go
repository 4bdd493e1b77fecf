package salestore

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/store/memberstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Load reads the state of a show or a cinema whose head this transaction has read.
func (t *Tx) Load(ctx context.Context, id catalog.ID, head rules.Head, policies rules.Policies, now time.Time) (*rules.Stream, error) {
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
	bookingNumbers, partyNumbers := byShow(wanted.Bookings, records.Bookings), byShow(wanted.Parties, records.Parties)
	orderNumbers := byShow(wanted.Orders, records.Orders)
	for _, stream := range streams {
		if numbers := orderNumbers[stream.StreamID]; numbers != nil {
			orders, err := bookingstore.QueryOrders(ctx, t.tx, stream.StreamID, stream.Venue().Zone, "number = ANY($2)", numbers)
			if err != nil {
				return err
			}
			for _, o := range orders {
				records.Orders[o.ID] = o
			}
		}
		show := stream.AsShow()
		if show == nil {
			continue
		}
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
			records.OutOfUse[show.ID], err = showstore.OutOfUseAt(ctx, t.tx, show.ID)
			if err != nil {
				return err
			}
		}
	}
	if err := t.fetchCoupons(ctx, wanted.Coupons, records.Coupons); err != nil {
		return err
	}
	if len(wanted.References) > 0 {
		references, err := customerstore.References(ctx, t.tx, wanted.References...)
		if err != nil {
			return err
		}
		maps.Copy(records.References, references)
	}
	if wanted.BesideAllowances() {
		return nil // all allowances must be locked in one go to be locked in order
	}
	return t.fetchAllowances(ctx, records)
}

// fetchAllowances locks all passes by the one row of [rules.AllPasses], and any other allowance by its own.
func (t *Tx) fetchAllowances(ctx context.Context, records *rules.Records) error {
	wanted := &records.Wanted
	var keys, passes []string
	for _, key := range wanted.Allowances {
		if rules.IsPassKey(key) {
			passes, key = append(passes, key), rules.AllPasses
		}
		if records.Allowances[key] == nil {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	switch {
	case slices.Contains(keys, rules.AllPasses): // terms that were read before that lock may have changed
		wanted.Members = slices.AppendSeq(wanted.Members, maps.Keys(records.Members))
	case wanted.Members != nil && records.Allowances[rules.AllPasses] == nil:
		return memberstore.FetchTerms(ctx, t.tx, records) // they may lead to passes, which are locked first
	}
	keys, err := allowancestore.ReadPooled(ctx, t.tx, slices.Compact(keys), t.lock != NoLock, records.Allowances)
	if err != nil {
		return err
	}
	if records.Allowances[rules.AllPasses] != nil {
		if err := t.store.members.FetchPasses(ctx, t.tx, records, passes); err != nil {
			return err
		}
	}
	if err := allowancestore.ReadCards(ctx, t.tx, keys, records.Allowances); err != nil {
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
	coupons, err := showstore.ReadRedeemable(ctx, t.tx, codes)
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
