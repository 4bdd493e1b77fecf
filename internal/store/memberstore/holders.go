package memberstore

import (
	"cmp"
	"context"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Holdings are some customers' terms at one moment.
type Holdings struct {
	Terms Terms
	// Left has, by id, the tickets that are neither used nor on hold.
	Left map[string]int64
}

// Of reads the terms of the customers with these references.
func (q Queries) Of(ctx context.Context, now time.Time, buyers ...string) (Holdings, error) {
	return sqldb.InTx(ctx, q.db, sqldb.Snapshot, func(tx sqldb.Tx) (h Holdings, err error) {
		terms, passes, err := readWithPasses(ctx, tx, buyers)
		if err != nil {
			return h, err
		}
		h = Holdings{terms, map[string]int64{}}
		for _, theirs := range terms {
			for _, m := range theirs {
				if m.Tickets > 0 {
					h.Left[m.ID] = m.Tickets + passes[rules.PassKey(m.ID)].Left(booking.ID{}, now)
				}
			}
		}
		return h, nil
	})
}

// HolderOf returns the reference that has a term, and "" if nobody has.
func (q Queries) HolderOf(ctx context.Context, id string) (buyer string, err error) {
	_, err = sqldb.Get(ctx, q.db, []any{&buyer}, "SELECT buyer FROM memberships WHERE id = $1", id)
	return buyer, err
}

// CardHolders returns the accounts of those who have cards, by the plain codes.
func (q Queries) CardHolders(ctx context.Context, plainCodes ...string) (map[string]string, error) {
	return cardHolders(ctx, q.db, plainCodes)
}

func cardHolders(ctx context.Context, r sqldb.Reader, plainCodes []string) (map[string]string, error) {
	return sqldb.Map[string, string](ctx, r,
		"SELECT card_key, "+customerstore.AccountOf("buyer")+" FROM memberships WHERE card_key = ANY($1) AND buyer <> ''", plainCodes)
}

// Holders lists, in order, up to limit references after one that were sold or granted a term at a cinema.
func (q Queries) Holders(ctx context.Context, cinema catalog.ID, after string, limit int) ([]string, error) {
	return sqldb.Values[string](ctx, q.db, "SELECT DISTINCT buyer FROM memberships WHERE cinema_id = $1 AND buyer > $2 ORDER BY buyer LIMIT $3",
		int64(cinema), after, int64(limit))
}

// Contacts gives, for each reference, its customer's name with one address and one phone number. Its own comes first.
func (q Queries) Contacts(ctx context.Context, buyers ...string) (map[string]booking.Contact, error) {
	contacts := map[string]booking.Contact{}
	var buyer, name, reference string
	add := func() {
		c := contacts[buyer]
		contacts[buyer] = booking.Contact{
			Name: name, Email: cmp.Or(c.Email, names.RefEmail(reference)), Phone: cmp.Or(c.Phone, names.RefPhone(reference)),
		}
	}
	for _, buyer = range buyers {
		reference = buyer
		add()
	}
	return contacts, sqldb.Each(ctx, q.db, []any{&buyer, &name, &reference}, add, `SELECT asked.reference, name, other.reference
		FROM customer_references asked JOIN customers ON customers.account = asked.account
		JOIN customer_references other ON other.account = asked.account WHERE asked.reference = ANY($1) ORDER BY other.reference`, buyers)
}

// SetStopped ends a term, or lets it run again.
func (q Queries) SetStopped(ctx context.Context, id string, stopped bool) error {
	return q.update(ctx, "UPDATE memberships SET stopped = $2 WHERE id = $1", id, sqldb.Flag(stopped))
}

// SetCard gives terms another card, so that their old ones find nobody.
func (q Queries) SetCard(ctx context.Context, ids []string, card string) error {
	return q.update(ctx, "UPDATE memberships SET card = $2, card_key = $3 WHERE id = ANY($1)", ids, card, rules.PlainCode(card))
}

// Erase ends the terms of some references, and makes them nobody's. The rows stay for the audit of their tickets.
func (q Queries) Erase(ctx context.Context, buyers []string) error {
	return q.update(ctx,
		"UPDATE memberships SET buyer = '', card = '', card_key = '', stopped = 1 WHERE buyer = ANY($1) AND buyer <> ''", buyers)
}

func (q Queries) update(ctx context.Context, sql string, args ...any) error {
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		if err := customerstore.InvalidateMembers(ctx, tx); err != nil {
			return err
		}
		return sqldb.RunIn(ctx, tx, sql, args...)
	})
}
