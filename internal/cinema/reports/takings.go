package reports

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/reportstore"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

// TakingsReport is the ledger, by cinema, business day and way of paying.
type TakingsReport struct {
	Scope
	Items  []Takings `json:"items"`
	Totals []Takings `json:"totals" doc:"One for each currency"`
}

// Takings is the money that moved.
type Takings struct {
	Place
	Day      DayNumber `json:"day,omitempty"`
	Method   string    `json:"method,omitempty" doc:"A payment account's name, external, cash or card"`
	Currency string    `json:"currency"`

	Payments int64 `json:"payments" doc:"How many were received"`
	Received int64 `json:"received"`
	Refunded int64 `json:"refunded" doc:"Paid back, less refunds that failed afterwards"`
	Disputed int64 `json:"disputed" doc:"Taken back by buyers' banks, less disputes won"`
	Total    int64 `json:"total" doc:"Received, less refunded and disputed"`
}

func (t Takings) plus(f Takings) Takings {
	t.Payments += f.Payments
	t.Received += f.Received
	t.Refunded += f.Refunded
	t.Disputed += f.Disputed
	t.Total += f.Total
	return t
}

func (t Takings) compare(o Takings) int {
	return cmp.Or(t.order(o.Place), cmp.Compare(t.Day, o.Day), cmp.Compare(t.Currency, o.Currency), cmp.Compare(t.Method, o.Method))
}

// Takings counts money on the day on which it moved.
func (s *Service) Takings(ctx context.Context, c access.Caller, q Query) (report TakingsReport, err error) {
	sums := sumsByLabel[Takings]{}
	report.Scope, err = s.read(ctx, c, q, func(ctx context.Context, r snapshot) error {
		return r.movements(ctx, func(cinema *catalog.Cinema, day DayNumber, m *reportstore.Movement) error {
			figures := Takings{Total: m.Amount}
			switch m.Type {
			case booking.EventConfirmed, booking.EventPaymentUnused:
				figures.Payments, figures.Received = 1, m.Amount
			case booking.EventCarried:
				figures.Received = m.Amount
			case booking.EventPaymentDisputed:
				figures.Disputed = -m.Amount
			default:
				figures.Refunded = -m.Amount
			}
			sums.add(Takings{Place: placeOf(cinema), Day: day, Method: m.Method, Currency: m.Currency}, figures)
			return checkRows(len(sums))
		})
	})
	// The two halves of an exchange cancel out, unless the day changed between their shows' clocks.
	report.Items = slices.DeleteFunc(sums.rows(), func(t Takings) bool { return t.Method == booking.Exchange && t.Total == 0 })
	report.Totals = Sum(report.Items, func(t Takings) Takings { return Takings{Currency: t.Currency} })
	return report, err
}

// Export implements [Report].
func (r TakingsReport) Export(w io.Writer, format sheet.Format) error {
	header := []string{"Day", "Way of paying", "Currency", "Payments", "Received", "Refunded", "Disputed", "Takings"}
	return export(w, format, r.Items, header, func(t Takings) []sheet.Cell {
		return append([]sheet.Cell{sheet.Date(t.Day.Date()), sheet.Text(t.Method), sheet.Text(t.Currency), sheet.Number(t.Payments)},
			amounts(t.Currency, t.Received, t.Refunded, t.Disputed, t.Total)...)
	})
}
