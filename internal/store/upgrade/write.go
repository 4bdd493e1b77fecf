package upgrade

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

const (
	refundColumns = "number, payment, status, by_hand, amount, currency, reason, reference, created_at, paid_at, method, staff"
	ledgerColumns = "event, payment, type, amount, currency, day, at, method, staff, parts"
)

var (
	deletePayments = sqldb.Delete("payments", "stream_id order_number number")
	deleteRefunds  = sqldb.Delete("refunds", "stream_id order_number number")
	deleteLedger   = sqldb.Delete("ledger", "day at stream_id event")
	insertRefunds  = sqldb.Insert("refunds", "stream_id order_number show_id booking "+strings.ReplaceAll(refundColumns, ",", ""))
	insertLedger   = sqldb.Insert("ledger", "stream_id order_number cinema_id "+strings.ReplaceAll(ledgerColumns, ",", ""))
	insertOrders   = sqldb.Insert("orders", "stream_id number cinema_id status buyer account created_at expires_at total details contact")
)

// write replaces the bookings' money with the order's.
func (c *chain) write(ctx context.Context, tx sqldb.Tx) error {
	slices.SortStableFunc(c.stored[1:], func(a, b *storedBooking) int { return a.CreatedAt.Compare(b.CreatedAt) })
	for _, step := range []func(context.Context, sqldb.Tx) error{c.writeBookings, c.movePayments, c.numberEntries} {
		if err := step(ctx, tx); err != nil {
			return err
		}
	}
	return tx.Apply(ctx, append(c.oldRows(), c.orderRow(), c.refundRows(), c.ledgerRows())...)
}

func (c *chain) writeBookings(ctx context.Context, tx sqldb.Tx) error {
	type inOrder struct {
		ID           booking.ID `json:"id"`
		Replaces     booking.ID `json:"replaces,omitzero"`
		ExchangedFor booking.ID `json:"exchanged_for,omitzero"`
		Credit       int64      `json:"credit,omitempty"`
	}
	for _, b := range c.stored {
		b.details["lines"] = json.RawMessage(sqldb.JSON(b.Lines))
		b.details["in_order"] = json.RawMessage(sqldb.JSON(inOrder{c.ID, b.Replaces, b.ExchangedFor, b.Credit}))
		_, err := tx.Exec(ctx, "UPDATE bookings SET details = $1 WHERE show_id = $2 AND number = $3",
			sqldb.JSON(b.details), int64(b.ID.Show), b.ID.Number)
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *chain) movePayments(ctx context.Context, tx sqldb.Tx) error {
	for i, former := range c.formerIDs {
		if former.Booking == c.ID {
			continue
		}
		_, err := tx.Exec(ctx, "UPDATE payments SET stream_id = $4, order_number = $5, number = $6"+ofBooking+" AND number = $3",
			int64(former.Booking.Show), former.Booking.Number, former.Number, int64(c.ID.Show), c.ID.Number, c.Payments[i].ID.Number)
		if err != nil {
			return err
		}
	}
	return nil
}

// numberEntries gives those that are new to the order's stream numbers that it then passes over, as for a revision.
func (c *chain) numberEntries(ctx context.Context, tx sqldb.Tx) error {
	var version int64
	if _, err := sqldb.Get(ctx, tx, []any{&version}, "SELECT version FROM show_heads WHERE show_id = $1", int64(c.ID.Show)); err != nil {
		return err
	}
	before := version
	for i, e := range c.ledger {
		if e.stream != c.ID.Show || e.event == 0 {
			version++
			c.ledger[i].event = version
		}
	}
	if version == before {
		return nil
	}
	_, err := tx.Exec(ctx, "UPDATE show_heads SET version = $1, revised = $1 WHERE show_id = $2", version, int64(c.ID.Show))
	return err
}

func (c *chain) oldRows() []*sqldb.Rows {
	payments, refunds, ledger := deletePayments.Rows(), deleteRefunds.Rows(), deleteLedger.Rows()
	for _, b := range c.stored {
		show := int64(b.ID.Show)
		for _, p := range b.Payments {
			if p.Provider == booking.Exchange {
				payments.Add(show, b.ID.Number, p.ID.Number)
			}
		}
		for _, r := range b.Refunds {
			refunds.Add(show, b.ID.Number, r.ID.Number)
		}
		for _, e := range b.ledger {
			ledger.Add(e.day, e.at.UnixMicro(), show, e.event)
		}
	}
	return []*sqldb.Rows{payments, refunds, ledger}
}

// orderRow has the buyer and the contact of the latest booking, where staff would have corrected them.
func (c *chain) orderRow() *sqldb.Rows {
	first, latest := c.stored[0], c.stored[len(c.stored)-1]
	details := struct {
		Bookings []booking.ID `json:"bookings"`
		booking.Contact
		Currency  string `json:"currency"`
		AtCounter bool   `json:"counter,omitempty"`
	}{nil, latest.Contact, c.Currency, first.AtCounter}
	status := booking.Cancelled
	for _, b := range c.stored {
		details.Bookings = append(details.Bookings, b.ID)
		if b.Status == booking.Confirmed {
			status = booking.Confirmed
		}
	}
	total, _ := money.OrderTotals(&c.Order)
	return insertOrders.Row(int64(c.ID.Show), c.ID.Number, int64(c.Cinema), string(status), latest.Buyer, latest.account,
		first.CreatedAt.UnixMicro(), first.ExpiresAt.UnixMicro(), total, sqldb.JSON(&details), strings.TrimSpace(latest.contactKey))
}

func (c *chain) refundRows() *sqldb.Rows {
	rows := insertRefunds.Rows()
	for _, r := range c.Refunds {
		rows.Add(int64(c.ID.Show), c.ID.Number, int64(r.Booking.Show), r.Booking.Number,
			r.ID.Number, r.Payment.Number, string(r.Status), sqldb.Flag(r.ByHand), r.Amount, r.Currency, string(r.Reason), r.Reference,
			r.CreatedAt.UnixMicro(), sqldb.Micros(r.PaidAt), r.Method, int64(r.Staff))
	}
	return rows
}

func (c *chain) ledgerRows() *sqldb.Rows {
	rows := insertLedger.Rows()
	for _, e := range c.ledger {
		rows.Add(int64(c.ID.Show), c.ID.Number, int64(c.Cinema),
			e.event, e.payment.Number, string(e.kind), e.amount, e.currency, e.day, e.at.UnixMicro(), e.method, e.staff, sqldb.JSON(e.parts))
	}
	return rows
}
