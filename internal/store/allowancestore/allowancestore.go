// Package allowancestore keeps what sales share across shows: loyalty points, the uses of coupons and the balances of gift cards.
package allowancestore

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Queries are the package's queries on one store.
type Queries struct{ db sqldb.DB }

// New returns the queries of a store.
func New(st *store.Store) Queries { return Queries{st.Fenced()} }

var (
	lockAllowances   = sqldb.Lock("allowances", "key", "granted spent")
	updateAllowances = sqldb.Upsert("allowances", "key", "granted spent set_aside", "")
	// DeleteReservations frees what holds had set aside.
	DeleteReservations = sqldb.Delete("reservations", "key show_id booking")
	// InsertReservations sets aside what holds claim.
	InsertReservations = sqldb.Insert("reservations", "key show_id booking amount expires_at")
	upsertEarnings     = sqldb.Upsert("earnings", "show_id booking", "key points", "")
)

// Read reads, and perhaps locks, allowances. It takes keys sorted and without repeats, which is the order of locking.
func Read(ctx context.Context, tx sqldb.Tx, keys []string, lock bool, into map[string]*rules.Allowance) error {
	if lock {
		queueLocks(tx, keys)
	}
	return read(ctx, tx, keys, true, into)
}

func queueLocks(tx sqldb.Tx, keys []string) {
	if len(keys) == 0 {
		return
	}
	rows := lockAllowances.WithCapacity(len(keys))
	for _, key := range keys {
		rows.Add(key, int64(0), int64(0))
	}
	tx.Lock(rows)
}

// read leaves out the reservations of an allowance that has their total, unless it is to list them all.
func read(ctx context.Context, r sqldb.Reader, keys []string, listAll bool, into map[string]*rules.Allowance) error {
	if len(keys) == 0 {
		return nil
	}
	for _, key := range keys {
		into[key] = &rules.Allowance{Reserved: map[booking.ID]rules.Reservation{}}
	}
	var key string
	var holder booking.ID
	var reservation rules.Reservation
	stored := rules.StoredAllowance{Exists: true}
	columns := []any{
		&key, &stored.Granted, &stored.Spent, &stored.SetAside, &holder.Show, &holder.Number, &reservation.Amount, &reservation.ExpiresAt,
	}
	return sqldb.Each(ctx, r, columns, func() {
		a := into[key]
		a.Granted, a.Spent, a.Stored = stored.Granted, stored.Spent, stored
		if !listAll {
			a.Unlisted = stored.SetAside
		}
		if reservation.Amount > 0 {
			a.Reserved[holder] = reservation
		}
	}, `SELECT allowances.key, granted, spent, set_aside,
			coalesce(show_id, 0), coalesce(booking, 0), coalesce(amount, 0), coalesce(expires_at, 0)
		FROM allowances LEFT JOIN reservations
			ON reservations.key = CASE WHEN set_aside = 0 OR CAST($2 AS BIGINT) = 1 THEN allowances.key END
		WHERE allowances.key = ANY($1)`, keys, sqldb.Flag(listAll))
}

// ReadCards adds the gift cards to those of some allowances that are a card's. It must follow their locks.
func ReadCards(ctx context.Context, r sqldb.Reader, keys []string, into map[string]*rules.Allowance) error {
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !strings.HasPrefix(key, rules.CardPrefix) })
	if len(keys) == 0 {
		return nil
	}
	var key string
	var c rules.Card
	columns := []any{&key, &c.Code, &c.Currency, &c.Cinema, &c.Amount, &c.Revoked, &c.Frozen, &c.Test, &c.CounterOnly}
	return sqldb.Each(ctx, r, columns, func() { into[key].Card = new(c) },
		"SELECT key, code, currency, cinema_id, amount, revoked, frozen, test, counter_only FROM gift_cards WHERE key = ANY($1)", keys)
}

// UpsertCards is the statement for AddCardRows. A card's code is never given to another order.
var UpsertCards = sqldb.Upsert("gift_cards", "key", "revoked code cinema_id currency amount frozen test created_at stream_id order_number",
	"gift_cards.stream_id = excluded.stream_id AND gift_cards.order_number = excluded.order_number", "frozen", "created_at")

// AddCardRows adds those of the cards that a change to an order has sold, or taken money back from.
func AddCardRows(rows *sqldb.Rows, before, after *booking.Order, at time.Time) {
	had := rules.SoldCards(before)
	for _, c := range rules.SoldCards(after) {
		if !slices.Contains(had, c) {
			rows.Add(rules.CardKey(c.Code), c.Revoked, c.Code, int64(after.Cinema), c.Currency, c.Amount, int64(0),
				sqldb.Flag(c.Test), at.UnixMicro(), int64(after.ID.Show), after.ID.Number)
		}
	}
}

// UpdateRows are the rows of a batch's allowances that have changed, or that reservations need.
func UpdateRows(records *rules.Records) *sqldb.Rows {
	rows := updateAllowances.Rows()
	for key, a := range records.Allowances {
		needed := !a.Stored.Exists && len(a.Reserved) > 0 && !rules.IsPassKey(key)
		var setAside int64
		if rules.IsCouponKey(key) {
			setAside = a.SetAside()
		}
		if a.Granted != a.Stored.Granted || a.Spent != a.Stored.Spent || setAside != a.Stored.SetAside || needed {
			rows.Add(key, a.Granted, a.Spent, setAside)
		}
	}
	return rows
}

// Balance is what is left of an allowance's grant at a time.
func (q Queries) Balance(ctx context.Context, key string, now time.Time) (int64, error) {
	return sqldb.InTx(ctx, q.db, sqldb.Snapshot, func(tx sqldb.Tx) (int64, error) {
		found := map[string]*rules.Allowance{}
		if err := readWithPool(ctx, tx, key, false, found); err != nil {
			return 0, err
		}
		return found[key].Left(booking.ID{}, now), nil
	})
}

// SetEarnings makes the points that a booking has added to an allowance equal to a
// number, so that doing it again adds nothing. They leave any other allowance that had them.
// Whoever earns points gets a customer's record.
func (q Queries) SetEarnings(ctx context.Context, b *booking.Booking, points int64) error {
	id, key := b.ID, rules.PointsKey(b.Currency, b.Account())
	return sqldb.WriteOrRollback(ctx, q.db, func(tx sqldb.Tx) error {
		records := rules.NewRecords()
		oldKey, before := key, int64(0)
		readEarnings := func() error {
			_, err := sqldb.Get(ctx, tx, []any{&oldKey, &before},
				"SELECT key, points FROM earnings WHERE show_id = $1 AND booking = $2", int64(id.Show), id.Number)
			return err
		}
		if err := readEarnings(); err != nil {
			return err
		}
		if err := Read(ctx, tx, slices.Compact([]string{min(oldKey, key), max(oldKey, key)}), true, records.Allowances); err != nil {
			return err
		}
		// Only what is read under the locks is sure.
		if err := checkOwned(ctx, tx, id); err != nil {
			return err
		}
		if err := readEarnings(); err != nil || records.Allowances[oldKey] == nil {
			return cmp.Or(err, sqldb.ErrContended)
		}
		if a := records.Allowances[key]; a.Granted == 0 && points > 0 {
			if _, err := customerstore.Ensure(ctx, tx, b.Account(), rules.OwnName(b.Account(), b.Contact), b.CreatedAt); err != nil {
				return err
			}
		}
		records.Allowances[oldKey].Granted -= before
		records.Allowances[key].Granted += points
		earnings := upsertEarnings.Rows()
		earnings.Add(int64(id.Show), id.Number, key, points)
		return tx.Apply(ctx, UpdateRows(records), earnings)
	})
}

// checkOwned gives [sqldb.ErrRollback] for a booking that has no account. An observer may have read it before it was erased.
func checkOwned(ctx context.Context, tx sqldb.Tx, id booking.ID) error {
	erased, err := sqldb.Exists(ctx, tx,
		"SELECT number FROM bookings WHERE show_id = $1 AND number = $2 AND buyer = '' AND account = ''", int64(id.Show), id.Number)
	if erased && err == nil {
		return sqldb.ErrRollback
	}
	return err
}
