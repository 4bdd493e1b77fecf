// Package privacystore finds all that is stored about a person.
package privacystore

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Queries are the package's queries on one store.
type Queries struct{ db sqldb.DB }

// New returns the queries of a store.
func New(st *store.Store) Queries { return Queries{st.Fenced()} }

// No index leads to a contact, since every hold would pay for it. A search therefore reads the whole
// table, in chunks, so that it keeps neither a connection nor an old snapshot for long.
const (
	showsPerChunk      = 200
	allowancesPerChunk = 20_000
)

// FindBookings calls found for each booking that names a person, and stops at its first error.
func (q Queries) FindBookings(ctx context.Context, who booking.Person, found func(booking.ID) error) error {
	return q.findNamed(ctx, "bookings", "show_id", "details", who, found)
}

// FindParties is FindBookings for the waitlists.
func (q Queries) FindParties(ctx context.Context, who booking.Person, found func(booking.ID) error) error {
	return q.findNamed(ctx, "waitlist", "show_id", "wish", who, found)
}

// FindOrders is FindBookings for the orders that have a row, and also finds those with a gift card for the person.
func (q Queries) FindOrders(ctx context.Context, who booking.Person, found func(booking.ID) error) error {
	return q.findNamed(ctx, "orders", "stream_id", "details", who, found)
}

// findNamed filters roughly in SQL, and then exactly with [rules.NamesPerson].
func (q Queries) findNamed(ctx context.Context, table, stream, contact string, who booking.Person, found func(booking.ID) error) error {
	var matches sqldb.Where
	for _, email := range names.EmailSpellings(who.Email) {
		matches.Add(q.like(contact), "%"+loosePattern(email)+`"%`)
		matches.Add(q.like("buyer"), "%"+loosePattern(email))
	}
	if who.Phone != "" {
		matches.Add(contact+" LIKE ?", `%"phone":"`+who.Phone+`"%`)
	}
	if who.Buyer != "" {
		matches.Add("buyer = ?", who.Buyer)
	}
	return inChunks(ctx, q, "show_heads", "show_id", int64(0), showsPerChunk, func(tx sqldb.Tx, after, upTo int64) error {
		var where sqldb.Where
		where.Add(stream+" > ? AND "+stream+" <= ?", after, upTo)
		where.Add("("+strings.Join(matches.Terms, " OR ")+")", matches.Args...)
		sql, args := where.SQL("SELECT "+stream+", number, buyer, "+contact+" FROM "+table, "")
		return tx.Query(ctx, func(row sqldb.Row) error {
			var id booking.ID
			var b booking.Booking
			var d struct {
				booking.Contact
				Claims []private.Claim
				Lines  []booking.Line
			}
			if err := sqldb.Scan(row, &id.Show, &id.Number, &b.Buyer, sqldb.FromJSON{Into: &d}); err != nil {
				return err
			}
			b.Contact, private.Of(&b).Claims = d.Contact, d.Claims
			given := slices.ContainsFunc(d.Lines, func(l booking.Line) bool { return rules.IsFor(l.GiftCard, who) })
			if !given && !rules.NamesPerson(&b, who) {
				return nil
			}
			return found(id)
		}, sql, args...)
	})
}

// like matches a column to a pattern whatever the case of its ASCII letters, as SQLite's LIKE does anyway.
func (q Queries) like(column string) string {
	if q.db.Dialect().Name == "sqlite" {
		return column + " LIKE ?"
	}
	return "lower(" + column + ` COLLATE "C") LIKE ?`
}

// ambiguous is what JSON may escape, LIKE may take for a wildcard, or a database may not know the other case of.
var ambiguous = regexp.MustCompile(`[^a-z0-9@.+-]+`)

// loosePattern is a pattern for lower-case text, which matches each of its spellings and a little more.
func loosePattern(text string) string { return ambiguous.ReplaceAllString(text, "%") }

// inChunks calls read for one range of a table's keys after another, each in a transaction of its own.
func inChunks[K int64 | string](
	ctx context.Context, q Queries, table, key string, after K, size int64, read func(tx sqldb.Tx, after, upTo K) error,
) error {
	for more := true; more; {
		err := sqldb.Transact(ctx, q.db, sqldb.Search, func(tx sqldb.Tx) (err error) {
			var upTo K
			more, err = sqldb.Get(ctx, tx, []any{&upTo},
				"SELECT "+key+" FROM (SELECT "+key+" FROM "+table+" WHERE "+key+" > $1 ORDER BY "+key+
					" LIMIT $2) AS chunk ORDER BY "+key+" DESC LIMIT 1", after, size)
			if more && err == nil {
				err, after = read(tx, after, upTo), upTo
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// FindAllowances gives, by key, the allowances of some accounts. A hold that came to nothing leaves one too.
func (q Queries) FindAllowances(ctx context.Context, accounts map[string]bool) (map[string]booking.PersonalAccount, error) {
	found := map[string]booking.PersonalAccount{}
	return found, inChunks(ctx, q, "allowances", "key", "", allowancesPerChunk, func(tx sqldb.Tx, after, upTo string) error {
		var key string
		var granted, spent int64
		return sqldb.Each(ctx, tx, []any{&key, &granted, &spent}, func() {
			if k := rules.ReadAllowanceKey(key); accounts[k.Account] {
				found[key] = booking.PersonalAccount{
					Account: k.Account, Currency: k.Currency, Coupon: k.Coupon, Earned: granted, Spent: spent,
				}
			}
		}, "SELECT key, granted, spent FROM allowances WHERE key > $1 AND key <= $2", after, upTo)
	})
}

// FindSignIns gives those of some addresses, by their challenge.
func (q Queries) FindSignIns(ctx context.Context, emails []string) (map[string]booking.SignInRecord, error) {
	found := map[string]booking.SignInRecord{}
	if len(emails) == 0 {
		return found, nil
	}
	var challenge string
	var in booking.SignInRecord
	return found, sqldb.Each(ctx, q.db, []any{&challenge, &in.Email, &in.AskedAt}, func() { found[challenge] = in },
		"SELECT challenge, email, asked_at FROM sign_ins WHERE email = ANY($1)", emails)
}
