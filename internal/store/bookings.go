package store

import (
	"context"
	"encoding/json"
	"math"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

const bookingColumns = "status buyer account created_at expires_at total details contact held_event request"

// bookingDetails is the part of a booking that no query looks into.
type bookingDetails struct {
	Lines []booking.Line `json:"lines"`
	booking.Contact
	Tiers     []catalog.RefundTier `json:"tiers,omitempty"`
	Coupon    string               `json:"coupon,omitempty"`
	Loyalty   catalog.Percent      `json:"loyalty,omitempty"`
	Claims    []private.Claim      `json:"claims,omitempty"`
	Client    string               `json:"client,omitempty"`
	Offered   bool                 `json:"offered,omitempty"`
	AtCounter bool                 `json:"counter,omitempty"`
	Moves     *booking.Moves       `json:"moves,omitempty"`
	Test      bool                 `json:"test,omitempty"`
	Closing   bool                 `json:"closing,omitempty"`
	// RebookedAs is a booking's number.
	RebookedAs int64 `json:"rebooked_as,omitempty"`
}

func addBooking(rows *sqldb.Rows, show, number any, b *booking.Booking, held *rules.Event) {
	details := bookingDetails{
		b.Lines, b.Contact, b.RefundTiers, b.Coupon, b.Loyalty, private.Of(b).Claims, private.Of(b).Client, b.Offered, b.AtCounter, b.Moves, b.Test,
		b.Closing, b.RebookedAs.Number,
	}
	rows.Add(show, number, string(b.Status), b.Buyer, b.SharedWith(), b.CreatedAt.UnixMicro(), b.ExpiresAt.UnixMicro(), b.Total,
		encode(&details), contactKey(b), held.Number, encodeRequest(&held.Request))
}

// Booking reads a booking of a show as it is stored, which for a hold may be past its deadline.
// It returns nil if there is none.
func (s *Store) Booking(ctx context.Context, show *catalog.Show, number int64) (b *booking.Booking, err error) {
	err = sqldb.Transact(ctx, s.db, sqldb.Snapshot, func(tx sqldb.Tx) error {
		found, err := readBookings(ctx, tx, show, []int64{number})
		if len(found) > 0 {
			b = found[0]
		}
		return err
	})
	return b, err
}

func (t *SaleTx) holds(ctx context.Context, show *catalog.Show) ([]*booking.Booking, error) {
	return queryBookings(ctx, t.tx, show, "status = $2", string(booking.Pending))
}

func readBookings(ctx context.Context, r sqldb.Reader, show *catalog.Show, numbers []int64) ([]*booking.Booking, error) {
	if len(numbers) == 0 {
		return nil, nil
	}
	return queryBookings(ctx, r, show, "number = ANY($2)", numbers)
}

// queryBookings reads whole bookings of one show. The reader must be a transaction, as it takes three queries.
func queryBookings(ctx context.Context, r sqldb.Reader, show *catalog.Show, condition string, arg any) ([]*booking.Booking, error) {
	bookings, err := queryBare(ctx, r, show, condition, arg)
	if err != nil {
		return nil, err
	}
	return bookings, readMoney(ctx, r, show, bookings)
}

// queryBare reads bookings without their payments and refunds.
func queryBare(ctx context.Context, r sqldb.Reader, show *catalog.Show, condition string, arg any) ([]*booking.Booking, error) {
	var stored bookingRow
	return sqldb.List(ctx, r, func(row sqldb.Row, b **booking.Booking) (err error) {
		if err = row.Scan(stored.fields()...); err == nil {
			*b, err = stored.decode(show)
		}
		return err
	}, selectBookings+condition, int64(show.ID), arg)
}

// selectBookings goes with bookingRow, and wants a further condition on the bookings of the show $1.
const selectBookings = "SELECT number, created_at, status, buyer, expires_at, details FROM bookings WHERE show_id = $1 AND "

type bookingRow struct {
	number, created, expires int64
	status, buyer            string
	details                  []byte
}

func (r *bookingRow) fields() []any {
	return []any{&r.number, &r.created, &r.status, &r.buyer, &r.expires, &r.details}
}

func (r *bookingRow) decode(show *catalog.Show) (*booking.Booking, error) {
	var d bookingDetails
	err := json.Unmarshal(r.details, &d)
	b := &booking.Booking{
		ID: booking.ID{Show: show.ID, Number: r.number}, Show: show.ID, Status: booking.Status(r.status), Buyer: r.buyer,
		Currency: show.Cinema.Currency, CreatedAt: sqldb.Time(r.created, show.Cinema.Zone), ExpiresAt: sqldb.Time(r.expires, show.Cinema.Zone),
		Lines: d.Lines, Contact: d.Contact, Coupon: d.Coupon, Loyalty: d.Loyalty,
		RefundTiers: d.Tiers, Offered: d.Offered, AtCounter: d.AtCounter, Moves: d.Moves, Test: d.Test, Closing: d.Closing,
	}
	*private.Of(b) = private.Booking{Client: d.Client, Claims: d.Claims}
	if d.RebookedAs != 0 {
		b.RebookedAs = booking.ID{Show: show.ID, Number: d.RebookedAs}
	}
	rules.Tally(b)
	return b, err
}

// BookingFilter narrows a list of bookings. Its zero fields do not.
type BookingFilter struct {
	Buyer   string
	Show    catalog.ID
	Cinemas []catalog.ID
}

// ListBookings gives the ids that follow after. A buyer's come newest first, and
// everybody's show by show, which is the order that needs no further index.
func (s *Store) ListBookings(ctx context.Context, f BookingFilter, after booking.ID, limit int) ([]booking.ID, error) {
	if after == (booking.ID{}) {
		after = booking.ID{Show: math.MaxInt64, Number: math.MaxInt64}
	}
	var where conditions
	order := "show_id DESC, number DESC"
	if f.Buyer != "" {
		where.add(ofBuyer, f.Buyer, f.Buyer)
		where.add("(number, show_id) < (?, ?)", after.Number, int64(after.Show))
		order = "number DESC, show_id DESC"
	} else {
		where.add("(show_id, number) < (?, ?)", int64(after.Show), after.Number)
	}
	if f.Show != 0 {
		where.add("show_id = ?", int64(f.Show))
	}
	where.inCinemas(f.Cinemas)
	sql, args := where.query("SELECT show_id, number FROM bookings", "ORDER BY "+order+" LIMIT ?", int64(limit))
	return sqldb.List(ctx, s.db, scanBookingID, sql, args...)
}
