package reports

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/reportstore"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

// RefundsReport lists the refunds that fell due, oldest first, as they stand now.
type RefundsReport struct {
	Scope
	Items  []ListedRefund `json:"items"`
	Totals []RefundTotal  `json:"totals" doc:"One for each currency and status"`
}

// ListedRefund is who is owed what, why, and how it was paid.
type ListedRefund struct {
	Place
	ID        booking.EntryID `json:"id"`
	Order     booking.ID      `json:"order"`
	Booking   booking.ID      `json:"booking" doc:"Empty, as are movie and screen, if the refund is for none"`
	CreatedAt time.Time       `json:"created_at"`
	Movie     string          `json:"movie"`
	Screen    string          `json:"screen"`
	Start     time.Time       `json:"start" doc:"0001-01-01T00:00:00Z if the refund is for no booking"`
	booking.Contact
	Reason   booking.Reason       `json:"reason"`
	Status   booking.RefundStatus `json:"status" enum:"due,paid,failed,withheld"`
	Amount   int64                `json:"amount"`
	Currency string               `json:"currency"`
	Provider string               `json:"provider" doc:"How the buyer had paid"`
	PaidAt   time.Time            `json:"paid_at,omitzero"`
	Method   string               `json:"method,omitempty" doc:"How the money went back"`
	PaidBy   string               `json:"paid_by,omitempty" doc:"The member of staff who paid it by hand"`
}

// MarshalJSON leaves the booking and its show empty if there is none.
func (r ListedRefund) MarshalJSON() ([]byte, error) {
	type members ListedRefund
	if r.Start.IsZero() {
		r.Start = time.Time{} // in UTC
	}
	return json.Marshal(struct {
		members
		Booking string `json:"booking"`
	}{members(r), r.Booking.OrEmpty()})
}

// RefundTotal adds up refunds.
type RefundTotal struct {
	Currency string               `json:"currency"`
	Status   booking.RefundStatus `json:"status"`
	Refunds  int64                `json:"refunds"`
	Amount   int64                `json:"amount"`
}

func (t RefundTotal) plus(f RefundTotal) RefundTotal {
	t.Refunds, t.Amount = t.Refunds+f.Refunds, t.Amount+f.Amount
	return t
}

func (t RefundTotal) compare(o RefundTotal) int {
	return cmp.Or(cmp.Compare(t.Currency, o.Currency), cmp.Compare(t.Status, o.Status))
}

// Refunds goes by the day on which each fell due, where the takings go by the day on which it was paid.
func (s *Service) Refunds(ctx context.Context, c access.Caller, q Query) (report RefundsReport, err error) {
	totals := sumsByLabel[RefundTotal]{}
	report.Items = []ListedRefund{}
	report.Scope, err = s.read(ctx, c, q, func(ctx context.Context, r snapshot) error {
		cinemas := r.cinemasByID()
		from, until := r.span()
		var times []time.Time
		err := r.RefundAmounts(ctx, r.ids(), from, until, func(f *reportstore.ReportedRefund) {
			if r.has(dayAt(cinemas[f.Cinema], f.CreatedAt)) {
				totals.add(RefundTotal{Currency: f.Currency, Status: f.Status}, RefundTotal{Refunds: 1, Amount: f.Amount})
				times = append(times, f.CreatedAt)
			}
		})
		if err != nil {
			return err
		}
		if q.StopAfter > 0 && len(times) > q.StopAfter {
			slices.SortFunc(times, time.Time.Compare)
			until = times[q.StopAfter]
		}
		return r.Refunds(ctx, r.ids(), from, until, func(f *reportstore.ReportedRefund) error {
			cinema := cinemas[f.Cinema]
			if !r.has(dayAt(cinema, f.CreatedAt)) {
				return nil
			}
			report.Items = append(report.Items, ListedRefund{
				Place: placeOf(cinema), ID: f.ID, Order: f.Order, Booking: f.Booking, CreatedAt: f.CreatedAt.In(cinema.Zone),
				Movie: f.Movie, Screen: f.Screen, Start: f.Start.In(cinema.Zone), Contact: f.Buyer,
				Reason: f.Reason, Status: f.Status, Amount: f.Amount, Currency: f.Currency, Provider: f.Tender,
				PaidAt: f.PaidAt.In(cinema.Zone), Method: f.Method, PaidBy: f.Payer,
			})
			return checkRows(len(report.Items))
		})
	})
	slices.SortFunc(report.Items, func(a, b ListedRefund) int {
		return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.Order.Show, b.Order.Show),
			cmp.Compare(a.Order.Number, b.Order.Number), cmp.Compare(a.ID.Number, b.ID.Number))
	})
	report.Totals = totals.rows()
	return report, err
}

// Export implements [Report].
func (r RefundsReport) Export(w io.Writer, format sheet.Format) error {
	header := []string{
		"Due since", "Booking", "Film", "Start", "Screen", "Name", "Email", "Phone",
		"Reason", "Status", "Currency", "Amount", "Bought with", "Paid", "Paid with", "Paid by",
	}
	return export(w, format, r.Items, header, func(f ListedRefund) []sheet.Cell {
		return []sheet.Cell{
			sheet.DateTime(f.CreatedAt), sheet.Text(cmp.Or(f.Booking, f.Order).String()),
			sheet.Text(f.Movie), sheet.DateTime(f.Start), sheet.Text(f.Screen),
			sheet.Text(f.Name), sheet.Text(f.Email), sheet.Text(f.Phone), sheet.Text(f.Reason), sheet.Text(f.Status),
			sheet.Text(f.Currency), sheet.Amount(f.Amount, f.Currency), sheet.Text(f.Provider),
			sheet.DateTime(f.PaidAt), sheet.Text(f.Method), sheet.Text(f.PaidBy),
		}
	})
}
