// Package bookingstore reads bookings, orders, their money, events and waitlists, and encodes the rows that salestore writes.
package bookingstore

import (
	"context"
	"encoding/json"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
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

// Columns are those of AddBookingRow, after the key.
const Columns = "status buyer account created_at expires_at total details contact held_event request"

// MentionColumns follow a row's other columns, and have its [rules.Mentions].
const MentionColumns = " email phone others source"

// IndexedColumns follow a booking's Columns, and have its [Indexed].
const IndexedColumns = MentionColumns + " passes_until"

// Indexed is what a booking is found by, beside its buyer. It is zero for a plain hold.
type Indexed struct {
	rules.Mentions
	passesUntil int64
}

// IndexedOf returns that of a booking.
func IndexedOf(b *booking.Booking) Indexed {
	m := rules.MentionsOf(b.Buyer, b.Contact, private.Of(b).Claims, nil)
	m.Source = private.Of(b).Source
	return Indexed{m, sqldb.Micros(rules.PassesHeldUntil(b))}
}

// Details is the part of a booking that no query looks into.
type Details struct {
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
	Slot      string               `json:"slot,omitempty"`
	Passes    []string             `json:"passes,omitempty"`
	Places    []string             `json:"places,omitempty"`
	// RebookedAs is a booking's number.
	RebookedAs int64 `json:"rebooked_as,omitempty"`
	// Order is nil for a booking that is its own order.
	Order *OrderDetails `json:"in_order,omitempty"`
	// ByProgram has a short key, as every hold through the API has it.
	ByProgram bool `json:"api,omitempty"`
	Hire      bool `json:"hire,omitempty"`
	Group     int  `json:"group,omitempty"`

	Business *booking.Business `json:"business,omitempty"`
	Reported []ReportedValue   `json:"reported,omitempty"`
	Source   string            `json:"source,omitempty"`
	Metadata booking.Metadata  `json:"metadata,omitempty"`
}

// ReportedValue is that of the line at an index, whose own JSON leaves it out.
type ReportedValue struct {
	Line  int   `json:"line"`
	Value int64 `json:"value"`
	Tax   int64 `json:"tax,omitempty"`
}

func reportedValues(lines []booking.Line) (values []ReportedValue) {
	for i := range lines {
		if line := &lines[i]; line.ReportedValue != 0 {
			values = append(values, ReportedValue{i, line.ReportedValue, line.ReportedTax})
		}
	}
	return values
}

// OrderDetails is what only a booking in a larger order has.
type OrderDetails struct {
	ID           booking.ID `json:"id"`
	Replaces     booking.ID `json:"replaces,omitzero"`
	ExchangedFor booking.ID `json:"exchanged_for,omitzero"`
	Credit       int64      `json:"credit,omitempty"`
	Given        []int      `json:"given,omitempty"`
	GivenPoints  int64      `json:"given_points,omitempty"`
	GivenPrepaid int64      `json:"given_prepaid,omitempty"`
}

// AddBookingRow adds a booking's row. Held is the event that is stored with it, or zero.
// The statement needs no IndexedColumns if those are zero.
func AddBookingRow(rows *sqldb.Rows, show, number any, b *booking.Booking, held *rules.Event, m Indexed) {
	details := Details{
		b.Lines, b.Contact, b.RefundTiers, b.Coupon, b.Loyalty, private.Of(b).Claims,
		private.Of(b).Client, b.Offered, b.AtCounter, b.Moves, b.Test,
		b.Closing, private.Of(b).Slot, private.Of(b).Passes, private.Of(b).Places,
		b.RebookedAs.Number, nil, b.Channel == catalog.APIChannel,
		b.Hire, private.Of(b).Group, b.Business, reportedValues(b.Lines), private.Of(b).Source, b.Metadata,
	}
	if own := private.Of(b); own.InOrder {
		details.Order = &OrderDetails{b.Order, b.Replaces, b.ExchangedFor, b.Credit, own.Given, own.GivenPoints, own.GivenPrepaid}
	}
	values := [...]any{
		show, number, string(b.Status), b.Buyer, b.SharedWith(), b.CreatedAt.UnixMicro(), b.ExpiresAt.UnixMicro(), b.Total,
		sqldb.JSON(&details), contactKey(b), held.Number, EncodeRequest(&held.Request), m.Email, m.Phone, m.Others, m.Source, m.passesUntil,
	}
	rows.Add(values[:len(rows.Columns)]...)
}

// Booking reads a booking of a show as it is stored, which for a hold may be past its deadline.
// It returns nil if there is none.
func (q Queries) Booking(ctx context.Context, show *catalog.Show, number int64) (*booking.Booking, error) {
	return sqldb.InTx(ctx, q.db, sqldb.Snapshot, func(tx sqldb.Tx) (*booking.Booking, error) {
		found, err := ReadBookings(ctx, tx, show, []int64{number})
		if len(found) == 0 {
			return nil, err
		}
		return found[0], err
	})
}

// ReadBookings reads whole bookings by their numbers.
func ReadBookings(ctx context.Context, r sqldb.Reader, show *catalog.Show, numbers []int64) ([]*booking.Booking, error) {
	if len(numbers) == 0 {
		return nil, nil
	}
	return QueryBookings(ctx, r, show, "number = ANY($2)", numbers)
}

// QueryBookings reads whole bookings of one show. The reader must be a transaction, as it takes three queries.
func QueryBookings(ctx context.Context, r sqldb.Reader, show *catalog.Show, condition string, arg any) ([]*booking.Booking, error) {
	bookings, err := queryWithoutMoney(ctx, r, show, condition, arg)
	if err != nil {
		return nil, err
	}
	return bookings, ReadMoney(ctx, r, show, bookings)
}

// queryWithoutMoney reads bookings without their payments and refunds.
func queryWithoutMoney(ctx context.Context, r sqldb.Reader, show *catalog.Show, condition string, arg any) ([]*booking.Booking, error) {
	var stored BookingRow
	return sqldb.List(ctx, r, func(row sqldb.Row, b **booking.Booking) (err error) {
		err = row.Scan(stored.Fields()...)
		if err == nil {
			*b, err = stored.Decode(show)
		}
		return err
	}, SelectBookings+condition, int64(show.ID), arg)
}

// SelectBookings goes with BookingRow, and wants a further condition on the bookings of the show $1.
const SelectBookings = "SELECT number, created_at, status, buyer, expires_at, details FROM bookings WHERE show_id = $1 AND "

// BookingRow is a row of SelectBookings.
type BookingRow struct {
	Number, Created, expires int64
	Status, buyer            string
	details                  []byte
}

// Fields are the destinations for Scan.
func (r *BookingRow) Fields() []any {
	return []any{&r.Number, &r.Created, &r.Status, &r.buyer, &r.expires, &r.details}
}

// Decode returns the booking without its payments and refunds.
func (r *BookingRow) Decode(show *catalog.Show) (*booking.Booking, error) {
	var d Details
	err := json.Unmarshal(r.details, &d)
	b := &booking.Booking{
		ID: booking.ID{Show: show.ID, Number: r.Number}, Show: show.ID, Status: booking.Status(r.Status), Buyer: r.buyer,
		Currency: show.Cinema.Currency, CreatedAt: sqldb.Time(r.Created, show.Cinema.Zone),
		ExpiresAt: sqldb.Time(r.expires, show.Cinema.Zone),
		Lines:     d.Lines, Contact: d.Contact, Coupon: d.Coupon, Loyalty: d.Loyalty,
		RefundTiers: d.Tiers, Offered: d.Offered, AtCounter: d.AtCounter, Moves: d.Moves, Test: d.Test, Closing: d.Closing,
		Metadata: d.Metadata,
	}
	*private.Of(b) = private.Booking{
		Client: d.Client, Claims: d.Claims, Slot: d.Slot, Passes: d.Passes, Source: d.Source, Places: d.Places,
	}
	b.Channel = rules.Source(d.Source).Channel(d.AtCounter, d.ByProgram)
	b.Order, b.Hire, b.Business, private.Of(b).Group = b.ID, d.Hire, d.Business, d.Group
	if own, o := private.Of(b), d.Order; o != nil {
		b.Order, b.Replaces, b.ExchangedFor, b.Credit = o.ID, o.Replaces, o.ExchangedFor, o.Credit
		own.InOrder, own.Given, own.GivenPoints, own.GivenPrepaid = true, o.Given, o.GivenPoints, o.GivenPrepaid
	}
	for _, reported := range d.Reported {
		if reported.Line >= 0 && reported.Line < len(b.Lines) {
			b.Lines[reported.Line].ReportedValue, b.Lines[reported.Line].ReportedTax = reported.Value, reported.Tax
		}
	}
	if d.RebookedAs != 0 {
		b.RebookedAs = booking.ID{Show: show.ID, Number: d.RebookedAs}
	}
	rules.Tally(b)
	return b, err
}

// contactKey is what a booking is found by at the counter. It is empty for a hold that nobody has begun to pay for.
func contactKey(b *booking.Booking) string {
	if !b.HasContact() || len(b.Payments) == 0 && b.Total > 0 && !b.AtCounter {
		return ""
	}
	return searchKey(b.Contact)
}

func searchKey(c booking.Contact) string {
	return names.SearchKey(c.Name + " " + c.Email + " " + c.Phone)
}

// ReadOwners returns the number of the booking that has each taken seat.
func ReadOwners(ctx context.Context, r sqldb.Reader, show catalog.ID) (map[string]int64, error) {
	return sqldb.Map[string, int64](ctx, r, "SELECT seat, booking FROM show_seats WHERE show_id = $1", int64(show))
}

// ReadPassHolders reads, without their money, the bookings of a show that count against a waiting room's pass.
func ReadPassHolders(ctx context.Context, r sqldb.Reader, show *catalog.Show) ([]*booking.Booking, error) {
	return queryWithoutMoney(ctx, r, show, "details LIKE $2", `%"passes":%`)
}
