package reports

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/reportstore"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

// DistributorReport is what films earned, by cinema, business day of the show, screen and ticket type.
type DistributorReport struct {
	Scope
	Items  []BoxOffice `json:"items" doc:"A day and screen without tickets has one, with no ticket type"`
	Totals []BoxOffice `json:"totals" doc:"One for each film and currency"`
}

// BoxOffice counts valid tickets, without fees or add-ons.
type BoxOffice struct {
	Film
	Place
	Day        DayNumber `json:"day,omitempty"`
	Screen     string    `json:"screen,omitempty"`
	TicketType string    `json:"ticket_type,omitempty"`
	Currency   string    `json:"currency"`

	Admissions    int64 `json:"admissions" doc:"Tickets, used or not, but for complimentary ones"`
	Complimentary int64 `json:"complimentary"`
	Discounts     int64 `json:"discounts" doc:"The tickets' share of coupons and points, which is already taken off the gross"`
	Gross         int64 `json:"gross"`
	Tax           int64 `json:"tax"`
	Net           int64 `json:"net"`
}

func (b BoxOffice) plus(f BoxOffice) BoxOffice {
	b.Admissions += f.Admissions
	b.Complimentary += f.Complimentary
	b.Discounts += f.Discounts
	b.Gross, b.Tax = b.Gross+f.Gross, b.Tax+f.Tax
	b.Net = b.Gross - b.Tax
	return b
}

func (b BoxOffice) compare(o BoxOffice) int {
	return cmp.Or(cmp.Compare(b.Movie, o.Movie), b.order(o.Place), cmp.Compare(b.Currency, o.Currency), cmp.Compare(b.Day, o.Day),
		screenOrder(b.Screen, o.Screen), cmp.Compare(min(1, b.Complimentary), min(1, o.Complimentary)), cmp.Compare(b.TicketType, o.TicketType))
}

// Distributor is the return that a film's rental is worked out from.
func (s *Service) Distributor(ctx context.Context, c access.Caller, q Query) (report DistributorReport, err error) {
	sums := sumsByLabel[BoxOffice]{}
	report.Scope, err = s.read(ctx, c, q, func(ctx context.Context, r snapshot) error {
		return r.eachCinema(ctx, q.Movie, func(cinema *catalog.Cinema, shows []reportstore.ReportedShow) error {
			shows = withoutCancelled(shows)
			slot := func(show reportstore.ReportedShow, ticketType string) BoxOffice {
				return BoxOffice{
					Film: filmOf(show.Movie), Place: placeOf(cinema), Day: dayAt(cinema, show.Start), Screen: show.Screen,
					TicketType: ticketType, Currency: cinema.Currency,
				}
			}
			for _, show := range shows {
				sums.add(slot(show, ""), BoxOffice{}) // a show that sold nothing is reported too
			}
			sales, err := r.TicketSales(ctx, shows)
			for _, show := range shows {
				for ticketType, t := range sales[show.ID] {
					delete(sums, slot(show, ""))
					figures := BoxOffice{Admissions: t.Sold, Complimentary: t.Complimentary, Discounts: t.Discounts, Gross: t.Gross, Tax: t.Tax}
					sums.add(slot(show, ticketType), figures)
				}
			}
			return cmp.Or(err, checkRows(len(sums)))
		})
	})
	report.Items = sums.rows()
	report.Totals = Sum(report.Items, func(b BoxOffice) BoxOffice { return BoxOffice{Film: b.Film, Currency: b.Currency} })
	return report, err
}

// Films lists by title the films that a query could be narrowed to.
func (s *Service) Films(ctx context.Context, c access.Caller, q Query) ([]Film, error) {
	films := map[Film]bool{}
	_, err := s.read(ctx, c, q, func(ctx context.Context, r snapshot) error {
		return r.eachCinema(ctx, 0, func(_ *catalog.Cinema, shows []reportstore.ReportedShow) error {
			for _, show := range shows {
				films[filmOf(show.Movie)] = true
			}
			return nil
		})
	})
	return slices.SortedFunc(maps.Keys(films), func(a, b Film) int { return cmp.Compare(a.Movie, b.Movie) }), err
}

// Export implements [Report].
func (r DistributorReport) Export(w io.Writer, format sheet.Format) error {
	header := []string{"Film", "Day", "Screen", "Ticket type", "Admissions", "Complimentary", "Currency", "Discounts", "Gross", "Tax", "Net"}
	return export(w, format, r.Items, header, func(b BoxOffice) []sheet.Cell {
		return append([]sheet.Cell{
			sheet.Text(b.Movie), sheet.Date(b.Day.Date()), sheet.Text(b.Screen), sheet.Text(b.TicketType),
			sheet.Number(b.Admissions), sheet.Number(b.Complimentary), sheet.Text(b.Currency),
		}, amounts(b.Currency, b.Discounts, b.Gross, b.Tax, b.Net)...)
	})
}
