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
func readWithPasses(ctx context.Context, tx sqldb.Tx, buyers []string) (Terms, map[string]*rules.Allowance, error) {
	references, err := customerstore.References(ctx, tx, buyers...)
	if err != nil {
		return nil, nil, err
	}
	terms, err := readFor(ctx, tx, references)
	if err != nil {
		return nil, nil, err
	}
	var keys, holders []string
	for buyer, theirs := range terms {
		if passes := passKeys(theirs); passes != nil {
			keys, holders = append(keys, passes...), append(holders, references[buyer]...)
		}
	}
	passes := make(map[string]*rules.Allowance, len(keys))
	if err := allowancestore.Read(ctx, tx, keys, false, passes); err != nil || keys == nil {
		return terms, passes, err
	}
	return terms, passes, readHolds(ctx, tx, holders, passes)
}

func passKeys(terms []*rules.Membership) (keys []string) {
	for _, m := range terms {
		if m.Tickets > 0 {
			keys = append(keys, rules.PassKey(m.ID))
		}
	}
	return keys
}

// readHolds adds to passes what their holders' holds have set aside. Rows of their own would cost each hold
// another page. The index of buyers has passes_until, so no other booking is read.
func readHolds(ctx context.Context, r sqldb.Reader, holders []string, passes map[string]*rules.Allowance) error {
	var id booking.ID
	var until time.Time
	var details struct{ Claims []private.Claim }
	return sqldb.Each(ctx, r, []any{&id.Show, &id.Number, &until, sqldb.FromJSON{Into: &details}}, func() {
		for _, claim := range details.Claims {
			if pass := passes[claim.Key]; pass != nil {
				pass.Reserved[id] = rules.Reservation{Amount: claim.Amount, ExpiresAt: until}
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
	if buyers != nil {
		terms, passes, err := readWithPasses(ctx, tx, buyers)
		if err != nil {
			return err
		}
		maps.Copy(records.Members, terms)
		maps.Copy(records.Allowances, passes)
	}
	nobodys := slices.DeleteFunc(keys, func(key string) bool { return records.Allowances[key] != nil }) // erased, or not stored yet
	return allowancestore.Read(ctx, tx, nobodys, false, records.Allowances)
}
