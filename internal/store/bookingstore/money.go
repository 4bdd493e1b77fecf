package bookingstore

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// The guards keep a payment that succeeded, and the amount of a refund, from ever changing.
var (
	UpsertPayments = sqldb.Upsert("payments", "show_id booking number",
		"provider page reference status amount currency disputed created_at details",
		"payments.status <> 'success' OR (excluded.status = 'success' AND excluded.amount = payments.amount)")
	UpsertRefunds = sqldb.Upsert("refunds", "show_id booking number",
		"payment status by_hand amount currency reason reference created_at paid_at method staff", "excluded.amount = refunds.amount")
)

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
}

// AddPaymentRow adds a row to those of UpsertPayments.
func AddPaymentRow(rows *sqldb.Rows, p *booking.Payment) {
	own := private.Of(p)
	rows.Add(int64(p.ID.Booking.Show), p.ID.Booking.Number, p.ID.Number,
		p.Provider, own.Page, p.Reference, string(p.Status), p.Amount, p.Currency, p.Disputed, p.CreatedAt.UnixMicro(),
		sqldb.JSON(&paymentDetails{p.URL, own.ReturnURL, sqldb.Micros(own.Deadline),
			own.Abandoned, p.Unused, own.Prepaid, p.Test, own.Rebooked}))
}

// AddRefundRow adds a row to those of UpsertRefunds.
func AddRefundRow(rows *sqldb.Rows, r *booking.Refund) {
	rows.Add(int64(r.Booking.Show), r.Booking.Number, r.ID.Number, r.Payment.Number,
		string(r.Status), sqldb.Flag(r.ByHand), r.Amount, r.Currency, string(r.Reason), r.Reference, r.CreatedAt.UnixMicro(),
		sqldb.Micros(r.PaidAt), r.Method, int64(r.Staff))
}

// ReadMoney gives bookings of one show their payments and refunds.
func ReadMoney(ctx context.Context, r sqldb.Reader, show *catalog.Show, bookings []*booking.Booking) error {
	if len(bookings) == 0 {
		return nil
	}
	byNumber := make(map[int64]*booking.Booking, len(bookings))
	var all, paying []int64
	for _, b := range bookings {
		byNumber[b.ID.Number], all = b, append(all, b.ID.Number)
	}
	err := r.Query(ctx, func(row sqldb.Row) error {
		p := booking.Payment{ID: booking.EntryID{Booking: booking.ID{Show: show.ID}}}
		if err := scanPayment(row, &p, show.Cinema.Zone); err != nil {
			return err
		}
		b := byNumber[p.ID.Booking.Number]
		b.Payments, paying = append(b.Payments, p), append(paying, b.ID.Number)
		return nil
	}, `SELECT booking, number, provider, page, reference, status, amount, currency, disputed, created_at, details
		FROM payments WHERE show_id = $1 AND booking = ANY($2) ORDER BY booking, number`, int64(show.ID), all)
	if err != nil || paying == nil {
		return err
	}
	return r.Query(ctx, func(row sqldb.Row) error {
		var refund booking.Refund
		if err := ScanRefund(row, &refund); err != nil {
			return err
		}
		b := byNumber[refund.Booking.Number]
		b.Refunds = append(b.Refunds, refund)
		rules.Tally(b)
		return nil
	}, SelectRefunds+" WHERE show_id = $1 AND booking = ANY($2) ORDER BY booking, number", int64(show.ID), paying)
}

func scanPayment(row sqldb.Row, p *booking.Payment, zone *time.Location) error {
	own := private.Of(p)
	var created int64
	var d paymentDetails
	err := sqldb.Scan(row, &p.ID.Booking.Number, &p.ID.Number, &p.Provider, &own.Page, &p.Reference, &p.Status,
		&p.Amount, &p.Currency, &p.Disputed, &created, sqldb.FromJSON{Into: &d})
	p.URL, own.ReturnURL, own.Abandoned, p.Unused, own.Prepaid = d.URL, d.ReturnURL, d.Abandoned, d.Unused, d.Prepaid
	p.CreatedAt, own.Deadline, p.Test, own.Rebooked = sqldb.Time(created, zone), sqldb.Time(d.Deadline, zone), d.Test, d.Rebooked
	return err
}

// SelectRefunds goes with ScanRefund.
const SelectRefunds = `SELECT show_id, booking, number, payment, status, by_hand, amount, currency, reason,
	refunds.reference, created_at, paid_at, method, staff,
	(SELECT timezone FROM shows JOIN cinemas ON cinemas.id = shows.cinema_id WHERE shows.id = show_id) FROM refunds`

// ScanRefund reads a refund, with its times in its cinema's zone.
func ScanRefund(row sqldb.Row, r *booking.Refund) error {
	var byHand, created, paid int64
	var timezone string
	err := row.Scan(&r.Booking.Show, &r.Booking.Number, &r.ID.Number, &r.Payment.Number, &r.Status, &byHand,
		&r.Amount, &r.Currency, &r.Reason, &r.Reference, &created, &paid, &r.Method, &r.Staff, &timezone)
	if err != nil {
		return err
	}
	local, err := sqldb.Zone(timezone)
	if err == nil {
		r.ID.Booking, r.Payment.Booking, r.ByHand, r.CreatedAt = r.Booking, r.Booking, byHand != 0, sqldb.Time(created, local)
		r.PaidAt = sqldb.Time(paid, local)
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
var InsertTestPayments = sqldb.Insert("test_payments", "show_id booking number provider ended")

// AddTestPaymentRow adds a row for a payment that has just become a test payment.
func AddTestPaymentRow(rows *sqldb.Rows, before *booking.Booking, p *booking.Payment) {
	if old := before.Payment(p.ID); p.Test && (old == nil || !old.Test) {
		rows.Add(int64(p.ID.Booking.Show), p.ID.Booking.Number, p.ID.Number, p.Provider, int64(0))
	}
}
