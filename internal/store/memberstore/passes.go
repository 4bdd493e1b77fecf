package memberstore

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// readWithPasses is read that also gives the allowance of each term with tickets.
// It takes one round trip, and a second if a buyer turns out to have other references.
func readWithPasses(ctx context.Context, tx sqldb.Tx, buyers []string) (Terms, map[string]*rules.Allowance, error) {
	var references map[string][]string
	found := held{passes: map[string]*rules.Allowance{}}
	err := tx.Pipeline(ctx,
		func() (err error) {
			references, err = customerstore.References(ctx, tx, buyers...)
			return err
		},
		func() error { return found.read(ctx, tx, buyers) })
	var others []string
	for _, theirs := range references {
		others = append(others, theirs...)
	}
	others = slices.DeleteFunc(others, func(reference string) bool { return references[reference] != nil })
	if err == nil && len(others) > 0 {
		err = found.read(ctx, tx, others)
	}
	passes := make(map[string]*rules.Allowance, len(found.terms))
	for _, key := range passKeys(found.terms) { // and no other, of which this would be only a part
		passes[key] = found.pass(key)
	}
	return byCustomer(found.terms, references), passes, err
}

// held is what some references have.
type held struct {
	terms  []*rules.Membership
	passes map[string]*rules.Allowance
}

func (h *held) pass(key string) *rules.Allowance {
	if h.passes[key] == nil {
		h.passes[key] = &rules.Allowance{Reserved: map[booking.ID]rules.Reservation{}}
	}
	return h.passes[key]
}

func (h *held) read(ctx context.Context, tx sqldb.Tx, holders []string) error {
	return tx.Pipeline(ctx,
		func() error {
			terms, err := query(ctx, tx, "buyer = ANY($1)", holders)
			h.terms = append(h.terms, terms...)
			return err
		},
		func() error { return h.readSpent(ctx, tx, holders) },
		func() error { return h.readHolds(ctx, tx, holders) })
}

func (h *held) readSpent(ctx context.Context, r sqldb.Reader, holders []string) error {
	var key string
	var spent int64
	return sqldb.Each(ctx, r, []any{&key, &spent}, func() {
		pass := h.pass(key)
		pass.Spent, pass.Stored = spent, rules.StoredAllowance{Exists: true, Spent: spent}
	}, "SELECT key, spent FROM allowances WHERE key IN (SELECT '"+rules.PassPrefix+"' || id FROM memberships WHERE buyer = ANY($1))", holders)
}

func passKeys(terms []*rules.Membership) (keys []string) {
	for _, m := range terms {
		if m.Tickets > 0 {
			keys = append(keys, rules.PassKey(m.ID))
		}
	}
	return keys
}

// readHolds adds what the holders' holds have set aside. Rows of their own would cost each hold
// another page. The index of buyers has passes_until, so no other booking is read.
func (h *held) readHolds(ctx context.Context, r sqldb.Reader, holders []string) error {
	var id booking.ID
	var until time.Time
	var details struct{ Claims []private.Claim }
	return sqldb.Each(ctx, r, []any{&id.Show, &id.Number, &until, sqldb.FromJSON{Into: &details}}, func() {
		for _, claim := range details.Claims {
			if rules.IsPassKey(claim.Key) {
				h.pass(claim.Key).Reserved[id] = rules.Reservation{Amount: claim.Amount, ExpiresAt: until}
			}
		}
		details.Claims = nil
	}, "SELECT show_id, number, passes_until, details FROM bookings WHERE buyer = ANY($1) AND buyer <> '' AND passes_until > 0", holders)
}

// FetchTerms reads the terms that decisions want, and takes no lock. Nothing is counted against them.
func FetchTerms(ctx context.Context, r sqldb.Reader, records *rules.Records) error {
	terms, err := read(ctx, r, records.Wanted.Members)
	maps.Copy(records.Members, terms)
	return err
}

// Prefetch reads the buyers whom decisions want and the cache has in no version, and leaves the others to [Cache.FetchPasses].
// It must follow the lock of [rules.AllPasses], but can travel with it.
func (c *Cache) Prefetch(ctx context.Context, tx sqldb.Tx, records *rules.Records) error {
	cached, others := c.split(records.Wanted.Members)
	records.Wanted.Members = cached
	return fetch(ctx, tx, records, others)
}

func fetch(ctx context.Context, tx sqldb.Tx, records *rules.Records, buyers []string) error {
	if len(buyers) == 0 {
		return nil
	}
	terms, passes, err := readWithPasses(ctx, tx, buyers)
	maps.Copy(records.Members, terms)
	maps.Copy(records.Allowances, passes)
	return err
}

// FetchPasses gets some passes, and the terms that decisions want with all of theirs. The records must have [rules.AllPasses].
func (c *Cache) FetchPasses(ctx context.Context, tx sqldb.Tx, records *rules.Records, keys []string) error {
	buyers, keys := c.get(records, records.Wanted.Members, keys)
	if keys != nil {
		ids := make([]string, len(keys))
		for i, key := range keys {
			ids[i] = key[len(rules.PassPrefix):]
		}
		holders, err := sqldb.Values[string](ctx, tx, "SELECT buyer FROM memberships WHERE id = ANY($1) AND buyer <> ''", ids)
		if err != nil {
			return err
		}
		buyers = append(buyers, holders...)
	}
	if err := fetch(ctx, tx, records, buyers); err != nil {
		return err
	}
	nobodys := slices.DeleteFunc(keys, func(key string) bool { return records.Allowances[key] != nil }) // erased, or not stored yet
	return allowancestore.Read(ctx, tx, nobodys, false, records.Allowances)
}
