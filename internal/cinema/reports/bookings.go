package reports

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/reportstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

// BookingsReport lists the bookings that have or once had tickets, by cinema and show.
type BookingsReport struct {
	Scope
	Items []*ListedBooking `json:"items"`
}

// ListedBooking is a booking with its buyer and its show.
type ListedBooking struct {
	Place
	ID    booking.ID `json:"id"`
	Order booking.ID `json:"order"`
	Film
	Screen    string    `json:"screen"`
	Start     time.Time `json:"start"`
	CreatedAt time.Time `json:"created_at"`
	booking.Contact
	Status    booking.Status `json:"status" enum:"confirmed,cancelled"`
	Seats     []string       `json:"seats" doc:"Those of its valid tickets"`
	Coupon    string         `json:"coupon,omitempty"`
	Providers []string       `json:"providers" doc:"How its order was paid for"`
	Currency  string         `json:"currency"`
	Total     int64          `json:"total"`
	Kept      int64          `json:"kept" doc:"The total, less refunds, whether paid or not, and what was carried over in exchanges"`
}

// Bookings goes by the business day of the show.
func (s *Service) Bookings(ctx context.Context, c access.Caller, q Query) (report BookingsReport, err error) {
	report.Items = []*ListedBooking{}
	report.Scope, err = s.read(ctx, c, q, func(ctx context.Context, r snapshot) error {
		for some := range slices.Chunk(r.Cinemas, r.cinemasAtOnce()) {
			if err := r.addBookings(ctx, &report, some, q); err != nil {
				return err
			}
		}
		return nil
	})
	return report, err
}

func listed(cinema *catalog.Cinema, show reportstore.ReportedShow, b *booking.Booking) *ListedBooking {
	row := &ListedBooking{
		Place: placeOf(cinema), ID: b.ID, Order: b.Order,
		Film: filmOf(show.Movie), Screen: show.Screen, Start: show.Start, CreatedAt: b.CreatedAt,
		Contact: b.Contact, Status: b.Status, Seats: b.Seats, Coupon: b.Coupon, Providers: []string{},
		Currency: b.Currency, Total: b.Total, Kept: kept(b),
	}
	if b.Status == booking.Cancelled {
		row.Seats = []string{}
	}
	for p := range b.Purchases {
		if !slices.Contains(row.Providers, p.Tender()) {
			row.Providers = append(row.Providers, p.Tender())
		}
	}
	return row
}

// kept takes off a booking its share of what went back for the order as a whole, as in the provider's dashboard.
// Otherwise an order's bookings could together keep more than it does.
func kept(b *booking.Booking) int64 {
	var amount int64
	for _, line := range b.Lines {
		amount += line.Paid() - max(line.Refund, line.Returned)
	}
	for p := range b.Purchases {
		amount += p.Disputed // which is among what was returned, but is no refund
	}
	return min(amount, b.Kept())
}

// Export implements [Report].
func (r BookingsReport) Export(w io.Writer, format sheet.Format) error {
	header := []string{
		"Film", "Start", "Screen", "Booking", "Booked", "Name", "Email", "Phone",
		"Status", "Tickets", "Seats", "Coupon", "Paid with", "Currency", "Total", "Kept",
	}
	return export(w, format, r.Items, header, func(b *ListedBooking) []sheet.Cell {
		return append([]sheet.Cell{
			sheet.Text(b.Movie), sheet.DateTime(b.Start), sheet.Text(b.Screen), sheet.Text(b.ID.String()), sheet.DateTime(b.CreatedAt),
			sheet.Text(b.Name), sheet.Text(b.Email), sheet.Text(b.Phone), sheet.Text(b.Status), sheet.Number(len(b.Seats)),
			sheet.Text(seatsCell(b.Seats)), sheet.Text(b.Coupon), sheet.Text(strings.Join(b.Providers, ", ")), sheet.Text(b.Currency),
		}, amounts(b.Currency, b.Total, b.Kept)...)
	})
}

// seatsCell is empty for an unreserved show, as the column before it counts the tickets.
func seatsCell(seats []string) string {
	if display.Unreserved(seats...) {
		return ""
	}
	return strings.Join(seats, " ")
}

// addBookings lists those of some cinemas, show by show.
func (r snapshot) addBookings(ctx context.Context, report *BookingsReport, cinemas []*catalog.Cinema, q Query) error {
	type placed struct {
		cinema *catalog.Cinema
		show   reportstore.ReportedShow
	}
	enough := func() bool { return q.StopAfter > 0 && len(report.Items) > q.StopAfter }
	if enough() {
		return nil
	}
	var all []placed
	err := sqldb.InOrder(ctx, r, cinemas, len(cinemas),
		func(cinema *catalog.Cinema) ([]reportstore.ReportedShow, error) {
			return r.showsAt(ctx, cinema, q.Movie)
		},
		func(cinema *catalog.Cinema, shows []reportstore.ReportedShow) error {
			for _, show := range shows {
				all = append(all, placed{cinema, show})
			}
			return nil
		})
	if err != nil {
		return err
	}
	showsAtOnce := 200
	if q.StopAfter > 0 {
		showsAtOnce = 20 // a few full houses are enough
	}
	sold := func(at placed) ([]*booking.Booking, error) {
		if enough() {
			return nil, nil
		}
		return r.Sold(ctx, at.cinema, at.show.ID)
	}
	return sqldb.InOrder(ctx, r, all, showsAtOnce, sold, func(at placed, sold []*booking.Booking) error {
		if enough() {
			return nil
		}
		for _, b := range sold {
			report.Items = append(report.Items, listed(at.cinema, at.show, b))
		}
		return checkRows(len(report.Items))
	})
}
