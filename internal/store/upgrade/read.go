package upgrade

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// storedBooking is a booking with the money that schema 1 gave it.
type storedBooking struct {
	booking.Booking
	account, contactKey string
	details             map[string]json.RawMessage
	ledger              []entry
}

// entry is a row of the ledger. Its event is 0 until it has a number in its order's stream.
type entry struct {
	stream                    catalog.ID
	event, amount, day, staff int64
	payment                   booking.EntryID
	kind                      booking.EventType
	currency, method          string
	at                        time.Time
	parts                     []money.Part
}

const ofBooking = " WHERE stream_id = $1 AND order_number = $2"

func readBooking(ctx context.Context, r sqldb.Reader, id booking.ID) (*storedBooking, error) {
	b, key := &storedBooking{Booking: booking.Booking{ID: id}}, []any{int64(id.Show), id.Number}
	var details struct {
		Lines []booking.Line `json:"lines"`
		booking.Contact
		AtCounter bool `json:"counter"`
	}
	err := sqldb.Require(ctx, r, fmt.Errorf("the booking %s is not stored", id), []any{
		&b.Status, &b.Buyer, &b.account, &b.CreatedAt, &b.ExpiresAt, &b.Total, &b.contactKey,
		sqldb.FromJSON{Into: &details}, sqldb.FromJSON{Into: &b.details},
	}, `SELECT status, buyer, account, created_at, expires_at, total, contact, details, details
		FROM bookings WHERE show_id = $1 AND number = $2`, key...)
	if err != nil {
		return nil, err
	}
	b.Lines, b.Contact, b.AtCounter = details.Lines, details.Contact, details.AtCounter

	b.Payments, err = sqldb.List(ctx, r, func(row sqldb.Row, p *booking.Payment) error {
		p.ID.Booking = id
		details := struct{ Unused *booking.Reason }{&p.Unused}
		return sqldb.Scan(row, &p.ID.Number, &p.Provider, &p.Status, &p.Amount, &p.Currency, &p.Disputed, sqldb.FromJSON{Into: &details})
	}, "SELECT number, provider, status, amount, currency, disputed, details FROM payments"+ofBooking+" ORDER BY number", key...)
	if err != nil {
		return nil, err
	}

	b.Refunds, err = sqldb.List(ctx, r, func(row sqldb.Row, f *booking.Refund) error {
		f.Booking, f.Payment.Booking = id, id
		return sqldb.Scan(row, &f.ID.Number, &f.Payment.Number, &f.Status, &f.ByHand, &f.Amount, &f.Currency, &f.Reason, &f.Reference,
			&f.CreatedAt, &f.PaidAt, &f.Method, &f.Staff)
	}, "SELECT "+refundColumns+" FROM refunds"+ofBooking+" ORDER BY number", key...)
	if err != nil {
		return nil, err
	}

	b.ledger, err = sqldb.List(ctx, r, func(row sqldb.Row, e *entry) error {
		e.stream, e.payment.Booking = id.Show, id
		return sqldb.Scan(row, &e.event, &e.payment.Number, &e.kind, &e.amount, &e.currency, &e.day, &e.at, &e.method, &e.staff,
			sqldb.FromJSON{Into: &e.parts})
	}, "SELECT "+ledgerColumns+" FROM chained_ledger"+ofBooking+" ORDER BY event", key...)
	return b, err
}

// readCinema reads as much of a show's cinema as tells its business days.
func readCinema(ctx context.Context, r sqldb.Reader, show catalog.ID) (*catalog.Cinema, error) {
	cinema := new(catalog.Cinema)
	err := sqldb.Require(ctx, r, fmt.Errorf("the show %s is not stored", show),
		[]any{&cinema.ID, &cinema.Zone, sqldb.FromJSON{Into: &cinema.Policies}},
		"SELECT id, timezone, policies FROM cinemas WHERE id = (SELECT cinema_id FROM shows WHERE id = $1)", int64(show))
	return cinema, err
}
