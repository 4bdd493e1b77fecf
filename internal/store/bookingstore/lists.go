package bookingstore

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// BookingFilter narrows a list of bookings. Its zero fields do not.
type BookingFilter struct {
	// Buyers are the references of one customer.
	Buyers []string
	// Email and Phone are the contact's, as in rules.Mentions.
	Email, Phone string
	// Status is as it stands, so the list may have more: holds whose expiry is not stored yet.
	Status  booking.Status
	Show    catalog.ID
	Cinemas []catalog.ID
	// Reach is the caller's, and Channel the one that was asked for.
	Reach   rules.Source
	Channel string
	// Made is when the sale was, and Shown when a booking's show is.
	Made, Shown Days
	// Stop is the last id to look at: see [Queries.StopFor].
	Stop booking.ID

	// streams keeps a list by Made to the first so many that have changed.
	streams int
	// lone keeps it to the bookings that are orders by themselves.
	lone bool
}

// personal reports whether the list is one person's, and so comes newest first.
func (f BookingFilter) personal() bool { return f.Buyers != nil || f.Email != "" || f.Phone != "" }

// References lists all those of a buyer's customer, and none for no buyer.
func (q Queries) References(ctx context.Context, buyer string) ([]string, error) {
	switch {
	case buyer == "":
		return nil, nil
	case names.IsGuestRef(buyer):
		return []string{buyer}, nil
	}
	all, err := customerstore.References(ctx, q.db, buyer)
	return all[buyer], err
}

// ListBookings gives the ids that follow after. A buyer's come newest first, and
// everybody's show by show, which is the order that needs no further index.
func (q Queries) ListBookings(ctx context.Context, f BookingFilter, after booking.ID, limit int) ([]booking.ID, error) {
	// The first few streams mostly fill the page, which spares reading the heads of all past shows.
	const streamsPerRow = 4
	if f.byChangedStreams() && f.streams == 0 {
		near := f
		near.streams = streamsPerRow * limit
		if ids, err := q.ListBookings(ctx, near, after, limit); len(ids) == limit || err != nil {
			return ids, err
		}
	}
	where, order, err := q.bookingsAfter(ctx, f, after)
	if err != nil {
		return nil, err
	}
	if f.lone {
		where.Add(`details NOT LIKE '%"in_order":{%'`)
	}
	return q.listIDs(ctx, "bookings", where, order, limit)
}

// ListOrders is ListBookings for orders, those that are one booking included. The filter must name no show.
func (q Queries) ListOrders(ctx context.Context, f BookingFilter, after booking.ID, limit int) ([]booking.ID, error) {
	f.lone = true
	lone, err := q.ListBookings(ctx, f, after, limit)
	if err != nil {
		return nil, err
	}
	if len(lone) == limit { // nothing after those can be on the page
		f.Stop = lone[limit-1]
	}
	larger, err := q.ListLargerOrders(ctx, f, after, limit)
	ids := slices.Concat(lone, larger)
	slices.SortFunc(ids, func(a, b booking.ID) int {
		byStream, byNumber := cmp.Compare(b.Show, a.Show), cmp.Compare(b.Number, a.Number)
		if f.personal() {
			return cmp.Or(byNumber, byStream)
		}
		return cmp.Or(byStream, byNumber)
	})
	ids = slices.Compact(ids) // a booking can become a larger order between the two queries
	return ids[:min(limit, len(ids))], err
}

// ListLargerOrders is ListOrders without those that are one booking.
func (q Queries) ListLargerOrders(ctx context.Context, f BookingFilter, after booking.ID, limit int) ([]booking.ID, error) {
	where, order, err := q.ordersAfter(ctx, f, after)
	if err != nil {
		return nil, err
	}
	return q.listIDs(ctx, largerOrders, where, order, limit)
}

// largerOrders is the table of orders, with the key that bookings have.
const largerOrders = "(SELECT stream_id AS show_id, orders.* FROM orders) AS o"

func (q Queries) ordersAfter(ctx context.Context, f BookingFilter, id booking.ID) (where sqldb.Where, order string, err error) {
	where, order = f.after(id)
	made, err := q.period(ctx, f.Made)
	madeIn(&where, made, "cinema_id")
	q.changedSince(&where, made, f, id)
	if len(f.Cinemas) > 0 {
		where.Add("cinema_id = ANY(?)", sqldb.SortedIDs(f.Cinemas))
	}
	return where, order, err
}

// after is the condition and the order that lists of bookings and of orders share.
func (f BookingFilter) after(id booking.ID) (where sqldb.Where, order string) {
	if id == (booking.ID{}) {
		id = booking.ID{Show: math.MaxInt64, Number: math.MaxInt64}
	}
	CoveredBy(&where, f.Reach)
	CoveredBy(&where, rules.Source(f.Channel))
	if f.Status != "" {
		where.Add(storedAs[f.Status])
	}
	if !f.personal() {
		where.Add("(show_id, number) < (?, ?)", int64(id.Show), id.Number)
		if f.Stop != (booking.ID{}) {
			where.Add("(show_id, number) >= (?, ?)", int64(f.Stop.Show), f.Stop.Number)
		}
		return where, "show_id DESC, number DESC"
	}
	if f.Buyers != nil {
		ofCustomer(&where, f.Buyers)
	}
	if f.Email != "" {
		where.Add("email = ? AND email <> ''", f.Email)
	}
	if f.Phone != "" {
		where.Add("phone = ? AND phone <> ''", f.Phone)
	}
	where.Add("(number, show_id) < (?, ?)", id.Number, int64(id.Show))
	return where, "number DESC, show_id DESC"
}

// storedAs has no index, since one on the status would have PostgreSQL rewrite all of them at each confirmation.
var storedAs = map[booking.Status]string{
	booking.Pending: "status = 'pending'", booking.Confirmed: "status = 'confirmed'",
	booking.Cancelled: "status = 'cancelled'", booking.Expired: "status IN ('pending', 'expired')",
}

// ofCustomer matches the rows that may belong to any of some references.
func ofCustomer(where *sqldb.Where, references []string) {
	var owned sqldb.Where
	for _, reference := range references {
		owned.Add(OfBuyer, reference, reference)
		if phone := names.RefPhone(reference); phone != "" {
			owned.Add("(phone = ? AND phone <> '')", phone)
		}
	}
	where.Add("("+cmp.Or(strings.Join(owned.Terms, " OR "), "1 = 0")+")", owned.Args...)
}

func (q Queries) bookingsAfter(ctx context.Context, f BookingFilter, id booking.ID) (where sqldb.Where, order string, err error) {
	where, order = f.after(id)
	made, unread := q.period(ctx, f.Made)
	shown, err := q.period(ctx, f.Shown)
	madeIn(&where, made, "(SELECT cinema_id FROM shows WHERE shows.id = show_id)")
	q.changedSince(&where, made, f, id)
	shownIn(&where, shown)
	if f.Status == booking.Pending && !f.personal() {
		where.Add("show_id IN (SELECT show_id FROM show_heads WHERE next_deadline > 0)")
	}
	switch {
	case f.Show != 0 && f.personal(): // the sum keeps SQLite to the person's index, or it reads every booking of the show
		where.Add("show_id + 0 = ?", int64(f.Show))
	case f.Show != 0:
		where.Add("show_id = ?", int64(f.Show))
	}
	if len(f.Cinemas) > 0 {
		byCinemasAlone := !f.personal() && f.Show == 0 && f.Status != booking.Pending && made == nil && shown == nil
		where.Add(q.atCinemas(byCinemasAlone), sqldb.SortedIDs(f.Cinemas))
	}
	return where, order, cmp.Or(unread, err)
}

// atCinemas is the condition on a booking's cinema, which may be all that there is to go by.
func (q Queries) atCinemas(alone bool) string {
	const shows = "(SELECT id FROM shows WHERE cinema_id = ANY(?))"
	if alone {
		return q.showByShow(shows)
	}
	return "show_id IN " + shows
}

// showByShow is the condition that a subquery has the row's show. PostgreSQL would read through all other shows' rows,
// or sort all of these. An array makes it take the shows in order, and stop when the page is full.
func (q Queries) showByShow(shows string) string {
	if q.db.Dialect().Name == "postgres" {
		return "show_id = ANY(ARRAY" + shows + ")"
	}
	return "show_id IN " + shows
}

const (
	// OfBuyer takes the buyer twice. The comparisons with '' let the partial indexes serve.
	OfBuyer = "((buyer = ? AND buyer <> '') OR (account = ? AND account <> ''))"
	// isCurrent takes an instant.
	isCurrent = "(status IN ('pending', 'confirmed') AND (SELECT starts_at FROM shows WHERE id = show_id) >= ?)"
)

// CurrentBookings lists a buyer's bookings that have seats at shows which start from an instant on. Tickets come before holds.
func (q Queries) CurrentBookings(ctx context.Context, buyers []string, from time.Time, limit int) ([]booking.ID, error) {
	var where sqldb.Where
	ofCustomer(&where, buyers)
	where.Add(isCurrent, from.UnixMicro())
	return q.listIDs(ctx, "bookings", where, "status, number DESC", limit)
}

// PastBookings lists, newest first, those of the others that follow after and have had tickets or a refund.
func (q Queries) PastBookings(ctx context.Context, buyers []string, from time.Time, after booking.ID, limit int) ([]booking.ID, error) {
	if after == (booking.ID{}) {
		after.Number = math.MaxInt64
	}
	var where sqldb.Where
	ofCustomer(&where, buyers)
	where.Add("NOT "+isCurrent, from.UnixMicro())
	where.Add(`(status = 'confirmed' OR details LIKE '%"cancelled":true%'
		OR EXISTS (SELECT 1 FROM refunds WHERE refunds.show_id = bookings.show_id AND booking = bookings.number))`)
	where.Add("(number, show_id) < (?, ?)", after.Number, int64(after.Show))
	return q.listIDs(ctx, "bookings", where, "number DESC, show_id DESC", limit)
}

func (q Queries) listIDs(ctx context.Context, table string, where sqldb.Where, order string, limit int) ([]booking.ID, error) {
	sql, args := where.SQL("SELECT show_id, number FROM "+table, "ORDER BY "+order+" LIMIT ?", int64(limit))
	return sqldb.List(ctx, q.db, func(row sqldb.Row, id *booking.ID) error { return row.Scan(&id.Show, &id.Number) }, sql, args...)
}

// BookingsAndWaitlist reads a show's bookings that have not expired, the latest first and without their money, and its waitlist.
func (q Queries) BookingsAndWaitlist(
	ctx context.Context, show *catalog.Show,
) (bookings []*booking.Booking, waiting []*booking.Party, err error) {
	err = sqldb.Transact(ctx, q.db, sqldb.Search, func(tx sqldb.Tx) error {
		bookings, err = queryWithoutMoney(ctx, tx, show, "status <> $2 ORDER BY number DESC", string(booking.Expired))
		if err == nil {
			waiting, err = ReadWaiting(ctx, tx, show)
		}
		return err
	})
	return bookings, waiting, err
}

// PaidBookings returns a show's confirmed bookings, with their payments and refunds.
func (q Queries) PaidBookings(ctx context.Context, show *catalog.Show) ([]*booking.Booking, error) {
	return sqldb.InTx(ctx, q.db, sqldb.Search, func(tx sqldb.Tx) ([]*booking.Booking, error) {
		return QueryBookings(ctx, tx, show, "status = $2", string(booking.Confirmed))
	})
}

// Stored reads some of a show's bookings as they are stored.
func (q Queries) Stored(ctx context.Context, show *catalog.Show, ids []booking.ID) ([]*booking.Booking, error) {
	return sqldb.InTx(ctx, q.db, sqldb.Snapshot, func(tx sqldb.Tx) ([]*booking.Booking, error) {
		return ReadBookings(ctx, tx, show, Numbers(ids))
	})
}

// Numbers gives those of ids that are of one stream.
func Numbers(ids []booking.ID) (numbers []int64) {
	for _, id := range ids {
		numbers = append(numbers, id.Number)
	}
	return numbers
}
