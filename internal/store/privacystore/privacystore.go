// Package privacystore finds all that is stored about a person.
package privacystore

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Queries are the package's queries on one store.
type Queries struct {
	db    sqldb.DB
	shows showstore.Queries
}

// New returns the queries of a store.
func New(st *store.Store) Queries { return Queries{st.Fenced(), showstore.New(st)} }

// FindBookings calls found for each booking that names a person, and stops at its first error.
func (q Queries) FindBookings(ctx context.Context, who rules.Person, found func(booking.ID) error) error {
	return q.findNamed(ctx, "bookings", "show_id", "details", who, found)
}

// FindParties is FindBookings for the waitlists.
func (q Queries) FindParties(ctx context.Context, who rules.Person, found func(booking.ID) error) error {
	return q.findNamed(ctx, "waitlist", "show_id", "wish", who, found)
}

// FindOrders is FindBookings for the orders that have a row, and also finds those with a gift card for the person.
func (q Queries) FindOrders(ctx context.Context, who rules.Person, found func(booking.ID) error) error {
	return q.findNamed(ctx, "orders", "stream_id", "details", who, found)
}

// findNamed filters roughly by the indexes, and then exactly with [rules.NamesPerson].
func (q Queries) findNamed(ctx context.Context, table, stream, details string, who rules.Person, found func(booking.ID) error) error {
	sql, args := named(table, stream, details, who)
	seen := map[booking.ID]bool{}
	return sqldb.Transact(ctx, q.db, sqldb.Search, func(tx sqldb.Tx) error {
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
			if seen[id] || !given && !rules.NamesPerson(&b, who) {
				return nil
			}
			seen[id] = true
			return found(id)
		}, sql, args...)
	})
}

// named is the query for the rows that mention a person, perhaps with repeats. Each of its parts goes by a partial index.
func named(table, stream, details string, who rules.Person) (sql string, args []any) {
	var parts []string
	match := func(column, comparison, value string) {
		args = append(args, value)
		parts = append(parts, fmt.Sprintf("SELECT %s, number, buyer, %s FROM %s WHERE %s <> '' AND %[4]s %s $%d",
			stream, details, table, column, comparison, len(args)))
	}
	for _, reference := range who.References() {
		match("buyer", "=", reference)
		match("others", "LIKE", "%"+strings.ReplaceAll(rules.Mention(reference), `\`, "_")+"%") // which may match a little more
		if email := names.RefEmail(reference); email != "" {
			match("email", "=", email)
			match("buyer", "=", email) // a caller may use the address as its reference
		}
		if phone := names.RefPhone(reference); phone != "" {
			match("phone", "=", phone)
		}
	}
	return strings.Join(parts, " UNION ALL "), args
}

// FindSignIns gives those of some addresses, by their challenge.
func (q Queries) FindSignIns(ctx context.Context, emails []string) (map[string]booking.SignInRecord, error) {
	found := map[string]booking.SignInRecord{}
	if len(emails) == 0 {
		return found, nil
	}
	var challenge string
	var in booking.SignInRecord
	keep := func() {
		in.Phone = ""
		if !strings.Contains(in.Email, "@") { // the column has numbers too
			in.Email, in.Phone = "", in.Email
		}
		found[challenge] = in
	}
	return found, sqldb.Each(ctx, q.db, []any{&challenge, &in.Email, &in.AskedAt}, keep,
		"SELECT challenge, email, asked_at FROM sign_ins WHERE email = ANY($1)", emails)
}
