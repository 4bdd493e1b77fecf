package bookingstore

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// UpsertOrders is the statement for AddOrderRow. An order's status can only move forwards.
var UpsertOrders = sqldb.Upsert("orders", "stream_id number",
	"status cinema_id buyer account created_at expires_at total details contact"+MentionColumns,
	"orders.status IN ('pending', excluded.status) OR (orders.status = 'confirmed' AND excluded.status = 'cancelled')")

// orderDetails is the part of an order that no query looks into.
type orderDetails struct {
	Bookings []booking.ID   `json:"bookings,omitempty"`
	Lines    []booking.Line `json:"lines,omitempty"`
	booking.Contact
	Currency   string     `json:"currency"`
	AtCounter  bool       `json:"counter,omitempty"`
	Test       bool       `json:"test,omitempty"`
	Closing    bool       `json:"closing,omitempty"`
	RebookedAs booking.ID `json:"rebooked_as,omitzero"`
	Since      int64      `json:"since,omitempty"`
	AddTo      int        `json:"add_to,omitempty"`

	Business  *booking.Business `json:"business,omitempty"`
	ByProgram bool              `json:"api,omitempty"`
	Metadata  booking.Metadata  `json:"metadata,omitempty"`
}

// AddOrderRow adds the row of an order that is more than one booking.
func AddOrderRow(rows *sqldb.Rows, o *booking.Order) {
	own := private.Of(o)
	details := orderDetails{
		nil, o.Lines, o.Contact, o.Currency, o.AtCounter, o.Test, o.Closing, o.RebookedAs, sqldb.Micros(own.Since), own.AddTo, o.Business,
		o.Channel == catalog.APIChannel, o.Metadata,
	}
	for _, b := range o.Bookings {
		details.Bookings = append(details.Bookings, b.ID)
	}
	m := rules.MentionsOf(o.Buyer, o.Contact, nil, o.Lines)
	rows.Add(int64(o.ID.Show), o.ID.Number, string(o.Status), int64(o.Cinema), o.Buyer, o.SharedWith(),
		o.CreatedAt.UnixMicro(), o.ExpiresAt.UnixMicro(), o.Total, sqldb.JSON(&details), strings.TrimSpace(searchKey(o.Contact)),
		m.Email, m.Phone, m.Others, own.Source)
}

// QueryOrders reads, with their money, those of a stream's orders that have a row and meet a condition on $2.
// Each of their bookings has only its id, and their totals are left to [rules.TallyOrder].
func QueryOrders(
	ctx context.Context, r sqldb.Reader, stream catalog.ID, zone *time.Location, condition string, arg any,
) ([]*booking.Order, error) {
	orders, err := sqldb.List(ctx, r, func(row sqldb.Row, into **booking.Order) error {
		o := &booking.Order{ID: booking.ID{Show: stream}}
		var d orderDetails
		var source string
		err := sqldb.Scan(row, &o.ID.Number, &o.Cinema, &o.Status, &o.Buyer, &o.CreatedAt, &o.ExpiresAt, &source, sqldb.FromJSON{Into: &d})
		o.Lines, o.Contact, o.Currency, o.AtCounter, o.Test = d.Lines, d.Contact, d.Currency, d.AtCounter, d.Test
		o.Closing, o.RebookedAs, o.CreatedAt, o.ExpiresAt = d.Closing, d.RebookedAs, o.CreatedAt.In(zone), o.ExpiresAt.In(zone)
		o.Business, o.Metadata, o.Channel = d.Business, d.Metadata, rules.Source(source).Channel(d.AtCounter, d.ByProgram)
		*private.Of(o) = private.Order{Stored: true, Since: sqldb.Time(d.Since, zone), AddTo: d.AddTo, Source: source}
		for _, id := range d.Bookings {
			o.Bookings = append(o.Bookings, &booking.Booking{ID: id})
		}
		*into = o
		return err
	}, "SELECT number, cinema_id, status, buyer, created_at, expires_at, source, details FROM orders WHERE stream_id = $1 AND "+condition,
		int64(stream), arg)
	if err != nil {
		return nil, err
	}
	return orders, readEntries(ctx, r, stream, zone, orders)
}

// completeOrder gives an order from QueryOrders its bookings and totals.
func completeOrder(ctx context.Context, r sqldb.Reader, cinema *catalog.Cinema, o *booking.Order) error {
	bookings, err := sqldb.Gather(ctx, r, o.Bookings, func(r sqldb.Reader, b *booking.Booking) (*booking.Booking, error) {
		found, err := queryWithoutMoney(ctx, r, &catalog.Show{ID: b.ID.Show, Cinema: cinema}, "number = $2", b.ID.Number)
		if len(found) == 0 {
			return nil, cmp.Or(err, fmt.Errorf("the order %s has the booking %s, which is not stored", o.ID, b.ID))
		}
		return found[0], nil
	})
	if err != nil {
		return err
	}
	for i, b := range bookings {
		o.Bookings[i] = b
		rules.ShareMoney(o, b)
		rules.Tally(b)
	}
	rules.TallyOrder(o)
	return nil
}

// Order reads an order that has a row, as it is stored, which may be past its deadline. It returns nil if there is none.
func (q Queries) Order(ctx context.Context, cinema *catalog.Cinema, id booking.ID) (*booking.Order, error) {
	return sqldb.InTx(ctx, q.db, sqldb.Snapshot, func(tx sqldb.Tx) (*booking.Order, error) {
		return ReadOrder(ctx, tx, cinema, id)
	})
}

// ReadOrder is Order within a transaction.
func ReadOrder(ctx context.Context, r sqldb.Reader, cinema *catalog.Cinema, id booking.ID) (*booking.Order, error) {
	found, err := QueryOrders(ctx, r, id.Show, cinema.Zone, "number = $2", id.Number)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], completeOrder(ctx, r, cinema, found[0])
}
