package bookingstore

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// InsertPayments is cheaper than UpsertPayments, for those that are known to be new.
var InsertPayments = sqldb.Insert("payments", "stream_id order_number number "+paymentColumns)

// The guards keep a payment that succeeded, and the amount of a refund, from ever changing.
var (
	UpsertPayments = sqldb.Upsert("payments", "stream_id order_number number", paymentColumns,
		"payments.status <> 'success' OR (excluded.status = 'success' AND excluded.amount = payments.amount)")
	UpsertRefunds = sqldb.Upsert("refunds", "stream_id order_number number",
		"payment status by_hand amount currency reason reference created_at paid_at method staff show_id booking",
		"excluded.amount = refunds.amount")
)

const paymentColumns = "provider page reference status amount currency disputed created_at details invoiced card"

// paymentDetails is the part of a payment that no query looks into.
type paymentDetails struct {
	URL       string         `json:"url,omitempty"`
	ReturnURL string         `json:"return_url,omitempty"`
	Deadline  int64          `json:"deadline,omitempty"`
	Abandoned bool           `json:"abandoned,omitempty"`
	Unused    booking.Reason `json:"unused,omitempty"`
	Prepaid   int64          `json:"prepaid,omitempty"`
	Test      bool           `json:"test,omitempty"`
	Rebooked  bool           `json:"rebooked,omitempty"`
	Method    string         `json:"method,omitempty"`
	Part      bool           `json:"part,omitempty"`
	ForChange bool           `json:"for_change,omitempty"`
	GiftCard  string         `json:"gift_card,omitempty"`
	Card      string         `json:"card,omitempty"`
	Lost      int64          `json:"lost,omitempty"`
	Staff     int64          `json:"staff,omitempty"`
	Billed    bool           `json:"billed,omitempty"`
}

// AddPaymentRow adds a row to those of InsertPayments or UpsertPayments.
func AddPaymentRow(rows *sqldb.Rows, o *booking.Order, p *booking.Payment) {
	own := private.Of(p)
	details := paymentDetails{
		p.URL, own.ReturnURL, sqldb.Micros(own.Deadline), own.Abandoned, p.Unused, own.Prepaid, p.Test, own.Rebooked,
		p.Method, p.Part, own.ForChange, p.GiftCard, own.Card, own.Lost, own.Staff, own.Billed,
	}
	reference := p.Reference
	if p.Provider == booking.External && reference != "" {
		reference = rules.ReportedKey(o, reference)
	}
	rows.Add(int64(o.ID.Show), o.ID.Number, p.ID.Number, p.Provider, own.Page, reference, string(p.Status),
		p.Amount, p.Currency, p.Disputed, p.CreatedAt.UnixMicro(), sqldb.JSON(&details), money.Invoiced(o, p), own.Card)
}

// AddRefundRow adds a row to those of UpsertRefunds.
func AddRefundRow(rows *sqldb.Rows, r *booking.Refund) {
	rows.Add(int64(r.Order.Show), r.Order.Number, r.ID.Number, r.Payment.Number,
		string(r.Status), sqldb.Flag(r.ByHand), r.Amount, r.Currency, string(r.Reason), r.Reference, r.CreatedAt.UnixMicro(),
		sqldb.Micros(r.PaidAt), r.Method, int64(r.Staff), int64(r.Booking.Show), r.Booking.Number)
}

// ReadMoney gives bookings of one show their copies of their orders' payments and refunds.
func ReadMoney(ctx context.Context, r sqldb.Reader, show *catalog.Show, bookings []*booking.Booking) error {
	byID, byStream := make(map[booking.ID]*booking.Order, len(bookings)), map[catalog.ID][]*booking.Order{}
	for _, b := range bookings {
		if byID[b.Order] == nil {
			byID[b.Order] = &booking.Order{ID: b.Order}
			byStream[b.Order.Show] = append(byStream[b.Order.Show], byID[b.Order])
		}
	}
	_, err := sqldb.Gather(ctx, r, slices.Collect(maps.Keys(byStream)), func(r sqldb.Reader, stream catalog.ID) (struct{}, error) {
		return struct{}{}, readEntries(ctx, r, stream, show.Cinema.Zone, byStream[stream])
	})
	if err != nil {
		return err
	}
	for _, b := range bookings {
		rules.ShareMoney(byID[b.Order], b)
		b.RefundTotal, b.RefundDue = money.RefundTotals(b.Refunds, b.Currency)
	}
	return nil
}

// readEntries gives orders of one stream their payments and refunds.
func readEntries(ctx context.Context, r sqldb.Reader, stream catalog.ID, zone *time.Location, orders []*booking.Order) error {
	if len(orders) == 0 {
		return nil
	}
	byNumber := make(map[int64]*booking.Order, len(orders))
	var all, paying []int64
	for _, o := range orders {
		byNumber[o.ID.Number], all = o, append(all, o.ID.Number)
	}
	const ofOrders = " WHERE stream_id = $1 AND order_number = ANY($2) ORDER BY order_number, number"
	err := r.Query(ctx, func(row sqldb.Row) error {
		p := booking.Payment{ID: booking.EntryID{Booking: booking.ID{Show: stream}}}
		if err := scanPayment(row, &p, zone); err != nil {
			return err
		}
		o := byNumber[p.ID.Booking.Number]
		o.Payments, paying = append(o.Payments, p), append(paying, o.ID.Number)
		return nil
	}, "SELECT order_number, number, provider, page, reference, status, amount, currency, disputed, created_at, details FROM payments"+ofOrders,
		int64(stream), all)
	if err != nil || paying == nil {
		return err
	}
	return r.Query(ctx, func(row sqldb.Row) error {
		var refund booking.Refund
		if err := ScanRefund(row, &refund); err != nil {
			return err
		}
		o := byNumber[refund.Order.Number]
		o.Refunds = append(o.Refunds, refund)
		return nil
	}, SelectRefunds+ofOrders, int64(stream), paying)
}

func scanPayment(row sqldb.Row, p *booking.Payment, zone *time.Location) error {
	var created int64
	var page string
	var d paymentDetails
	err := sqldb.Scan(row, &p.ID.Booking.Number, &p.ID.Number, &p.Provider, &page, &p.Reference, &p.Status,
		&p.Amount, &p.Currency, &p.Disputed, &created, sqldb.FromJSON{Into: &d})
	p.URL, p.Unused, p.Test, p.Method, p.Part, p.GiftCard = d.URL, d.Unused, d.Test, d.Method, d.Part, d.GiftCard
	p.CreatedAt, p.Reference = sqldb.Time(created, zone), rules.ReportedID(p.Reference)
	*private.Of(p) = private.Payment{
		Page: page, ReturnURL: d.ReturnURL, Deadline: sqldb.Time(d.Deadline, zone), Abandoned: d.Abandoned, Rebooked: d.Rebooked,
		Prepaid: d.Prepaid, ForChange: d.ForChange, Lost: d.Lost, Card: d.Card, Staff: d.Staff, Billed: d.Billed,
	}
	return err
}

// SelectRefunds goes with ScanRefund.
const SelectRefunds = `SELECT stream_id, order_number, number, payment, status, by_hand, amount, currency, reason,
	refunds.reference, created_at, paid_at, method, staff, show_id, booking,
	(SELECT timezone FROM cinemas WHERE cinemas.id = ` + store.CinemaOfStream + ") FROM refunds"

// ScanRefund reads a refund, with its times in its cinema's zone.
func ScanRefund(row sqldb.Row, r *booking.Refund) error {
	var created, paid int64
	var zone *time.Location
	err := sqldb.Scan(row, &r.Order.Show, &r.Order.Number, &r.ID.Number, &r.Payment.Number, &r.Status, &r.ByHand, &r.Amount,
		&r.Currency, &r.Reason, &r.Reference, &created, &paid, &r.Method, &r.Staff, &r.Booking.Show, &r.Booking.Number, &zone)
	if err == nil {
		r.ID.Booking, r.Payment.Booking, r.CreatedAt, r.PaidAt = r.Order, r.Order, sqldb.Time(created, zone), sqldb.Time(paid, zone)
	}
	return err
}

// CancellationProgress counts what is done and left to do at a cancelled show.
func (q Queries) CancellationProgress(ctx context.Context, show catalog.ID) (booking.ShowCancellation, error) {
	p := booking.ShowCancellation{Show: show}
	// With a status in its WHERE, SQLite would go through that status's refunds at every show.
	count := func(view string) string { return "count(*) FILTER (WHERE " + store.RefundViews[view] + ")" }
	_, err := sqldb.Get(ctx, q.db, []any{&p.BookingsLeft, &p.Sending, &p.ByHand, &p.Paid},
		"SELECT (SELECT count(DISTINCT booking) FROM show_seats WHERE show_id = $1), "+
			count("sending")+", "+count("due")+", "+count("paid")+" FROM refunds WHERE show_id = $1", int64(show))
	p.Done = p.BookingsLeft == 0 && p.Sending == 0
	return p, err
}

// InsertTestPayments is the statement for AddTestPaymentRow.
var InsertTestPayments = sqldb.Insert("test_payments", "stream_id order_number number provider ended")

// AddTestPaymentRow adds a row for a payment that has just become a test payment.
func AddTestPaymentRow(rows *sqldb.Rows, before *booking.Order, p *booking.Payment) {
	if old := before.Payment(p.ID); p.Test && (old == nil || !old.Test) {
		rows.Add(int64(p.ID.Booking.Show), p.ID.Booking.Number, p.ID.Number, p.Provider, int64(0))
	}
}

// AddTestOrderRow adds a row, with no payment's number or account, for an order that a membership has just made a test sale.
func AddTestOrderRow(rows *sqldb.Rows, before, after *booking.Order) {
	if rules.IsTestByMembership(after) && !before.Test {
		rows.Add(int64(after.ID.Show), after.ID.Number, int64(0), "", int64(0))
	}
}
