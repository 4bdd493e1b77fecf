// Package paymentstore keeps the providers' notices, and finds the payments and refunds that need attention.
package paymentstore

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/groupcommit"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/payment"
)

// Queries are the package's queries on one store.
type Queries struct {
	db      sqldb.DB
	store   *store.Store
	notices *groupcommit.Group[notice]
}

// New returns the queries of a store.
func New(st *store.Store) Queries {
	q := Queries{db: st.Fenced(), store: st}
	q.notices = groupcommit.New(q.addNotices)
	return q
}

// AttemptFor finds the attempt that a provider's notice is about, and reports whether there is one.
// The page of a hold that was rebooked belongs to the later booking.
func (q Queries) AttemptFor(ctx context.Context, provider string, n payment.Notice) (id booking.EntryID, found bool, err error) {
	named, _ := booking.ParseEntryID(n.Attempt) // zero, which nothing has, for what is not ours
	found, err = sqldb.Get(ctx, q.db, []any{&id.Booking.Show, &id.Booking.Number, &id.Number}, `
		SELECT stream_id, order_number, number FROM payments WHERE provider = $1 AND page <> '' AND page IN (
			SELECT CAST($2 AS TEXT)
			UNION ALL SELECT page FROM payments WHERE reference = $3 AND reference <> '' AND provider = $1
			UNION ALL SELECT page FROM payments WHERE stream_id = $4 AND order_number = $5 AND number = $6)
		ORDER BY order_number DESC, number LIMIT 1`,
		provider, n.Page, n.Charge, int64(named.Booking.Show), named.Booking.Number, named.Number)
	return id, found, err
}

// RealPage returns the provider's id of a page that an account's worker still polls, test payments aside, or "" if there is none.
func (q Queries) RealPage(ctx context.Context, account string) (string, error) {
	subjects, err := sqldb.Values[string](ctx, q.db,
		"SELECT subject FROM jobs WHERE receiver = $1 ORDER BY owed_since DESC", rules.PaymentWorker(account))
	if err != nil {
		return "", err
	}
	for _, subject := range subjects {
		id, err := booking.ParseEntryID(subject)
		if err != nil {
			return "", err
		}
		var page string
		_, err = sqldb.Get(ctx, q.db, []any{&page},
			"SELECT page FROM payments WHERE stream_id = $1 AND order_number = $2 AND number = $3 AND "+
				store.NotTest("payments", "number"), int64(id.Booking.Show), id.Booking.Number, id.Number)
		if err != nil || page != "" {
			return page, err
		}
	}
	return "", nil
}

// ListRefunds gives the refunds in one of the RefundViews that follow after, oldest first.
func (q Queries) ListRefunds(
	ctx context.Context, view string, cinemas []catalog.ID, reach rules.Source, after booking.EntryID, limit int,
) ([]booking.Refund, error) {
	var where sqldb.Where
	where.Add(store.RefundViews[view])
	where.Add("(number, stream_id, order_number) > (?, ?, ?)", after.Number, int64(after.Booking.Show), after.Booking.Number)
	bookingstore.OrderCoveredBy(&where, "refunds", reach)
	if len(cinemas) > 0 {
		// Refunds are few beside shows, so each looks its own up, and no list of a cinema's whole history is made.
		where.Add(store.CinemaOfStream+" = ANY(?)", sqldb.SortedIDs(cinemas))
	}
	sql, args := where.SQL(bookingstore.SelectRefunds, "ORDER BY number, stream_id, order_number LIMIT ?", int64(limit))
	return sqldb.List(ctx, q.db, bookingstore.ScanRefund, sql, args...)
}
