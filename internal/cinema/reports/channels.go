package reports

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/reportstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

// ChannelsReport is the ledger by the channel of each order, to settle with partners by.
type ChannelsReport struct {
	Scope
	By     Grouping     `json:"by" enum:"day,sale"`
	Items  []Settlement `json:"items"`
	Totals []Settlement `json:"totals" doc:"One for each channel and currency"`
}

// Settlement is the money that moved for a channel's orders. Amounts include tax.
type Settlement struct {
	Place
	Channel   string     `json:"channel"`
	Day       DayNumber  `json:"day,omitempty"`
	Order     booking.ID `json:"order,omitzero" doc:"Only by sale"`
	Reference string     `json:"reference,omitempty" doc:"Only by sale: the channel's own id of the payment"`
	Currency  string     `json:"currency"`

	Payments int64 `json:"payments" doc:"How many were received"`
	Received int64 `json:"received" doc:"In any tender, gift cards and invoices included"`
	Refunded int64 `json:"refunded" doc:"Paid back, or taken back by buyers' banks"`
	Total    int64 `json:"total" doc:"Received, less refunded"`

	Tickets int64 `json:"tickets" doc:"The part of the total that is for tickets"`
	Fees    int64 `json:"fees" doc:"The part that is booking fees"`
	Other   int64 `json:"other" doc:"The rest: add-ons, gift cards, memberships, and money that has bought nothing"`
	Tax     int64 `json:"tax"`

	Collected int64 `json:"collected" doc:"The part of the total that a program took itself, less what it paid back. A partner owes this"`
}

func (s Settlement) plus(f Settlement) Settlement {
	s.Payments += f.Payments
	s.Received += f.Received
	s.Refunded += f.Refunded
	s.Tickets += f.Tickets
	s.Fees += f.Fees
	s.Tax += f.Tax
	s.Collected += f.Collected
	s.Total = s.Received - s.Refunded
	s.Other = s.Total - s.Tickets - s.Fees
	return s
}

func (s Settlement) compare(o Settlement) int {
	return cmp.Or(cmp.Compare(s.Channel, o.Channel), s.order(o.Place), cmp.Compare(s.Currency, o.Currency), cmp.Compare(s.Day, o.Day),
		cmp.Compare(s.Order.Number, o.Order.Number), cmp.Compare(s.Order.Show, o.Order.Show), cmp.Compare(s.Reference, o.Reference))
}

func settlementOf(e *reportstore.ChannelEntry) Settlement {
	asMoney := e.Movement
	asMoney.Method = booking.External // a gift card or an invoice counts like any other tender here
	t := takingsOf(&asMoney)
	s := Settlement{Payments: t.Payments, Received: t.Received, Refunded: t.Refunded + t.Disputed}
	for _, part := range e.Parts {
		s.Tax += part.Tax
		if part.Kind == booking.TicketLine {
			s.Tickets += part.Gross
		}
		if part.Kind == booking.FeeLine {
			s.Fees += part.Gross
		}
	}
	if e.Reported {
		s.Collected = e.Amount
	}
	return s
}

// Channels counts money on the day on which it moved, so days that are over never change.
// It is the one report for a key that reaches only its own sales, and then has only those.
func (s *Service) Channels(ctx context.Context, c access.Caller, q Query) (report ChannelsReport, err error) {
	report.By, q.byReach = cmp.Or(q.By, ByDay), true
	if report.By != ByDay && report.By != BySale {
		return report, fault.New(fault.Invalid, "this report goes by day or by sale, not by %.20q", q.By)
	}
	if q.Channel != "" {
		q.Channel, err = catalog.ParseChannel(q.Channel)
		if err != nil {
			return report, err
		}
	}
	sums := sumsByLabel[Settlement]{}
	report.Scope, err = s.read(ctx, c, q, func(ctx context.Context, r snapshot) error {
		cinemas, read := r.cinemasByID(), r.ChannelSums
		if report.By == BySale {
			read = r.ChannelEntries
		}
		return sqldb.ForEach(ctx, r, r.days(), func(day DayNumber) error {
			err := read(ctx, r.ids(), day.Date(), func(e reportstore.ChannelEntry) {
				if len(sums) > MaxRows {
					return // the days are read together, and the check below comes after them all
				}
				labels := Settlement{Place: placeOf(cinemas[e.Cinema]), Channel: e.Channel(), Day: day, Currency: e.Currency}
				if report.By == BySale {
					labels.Order, labels.Reference = e.Order, e.Reference
				}
				sums.add(labels, settlementOf(&e))
			}, c.Reach(), rules.Source(q.Channel))
			return cmp.Or(err, checkRows(len(sums)))
		})
	})
	report.Items = sums.rows()
	report.Totals = Sum(report.Items, func(s Settlement) Settlement { return Settlement{Channel: s.Channel, Currency: s.Currency} })
	return report, err
}

// Export implements [Report].
func (r ChannelsReport) Export(w io.Writer, format sheet.Format) error {
	header := []string{"Channel", "Day", "Currency", "Payments", "Received", "Refunded", "Total", "Tickets", "Fees", "Other", "Tax", "Collected"}
	if r.By == BySale {
		header = append(header, "Order", "Payment id")
	}
	return export(w, format, r.Items, header, func(s Settlement) []sheet.Cell {
		return slices.Concat(
			[]sheet.Cell{sheet.Text(s.Channel), sheet.Date(s.Day.Date()), sheet.Text(s.Currency), sheet.Number(s.Payments)},
			amounts(s.Currency, s.Received, s.Refunded, s.Total, s.Tickets, s.Fees, s.Other, s.Tax, s.Collected),
			[]sheet.Cell{sheet.Text(s.Order.String()), sheet.Text(s.Reference)},
		)[:len(header)]
	})
}
