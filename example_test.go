package usher_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/pricing"
)

// A sale from the search to the refund, for a program that takes the payment itself.
func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "usher")
	check(err)
	defer os.RemoveAll(dir)

	u, err := usher.Open(ctx, filepath.Join(dir, "usher.db"), usher.Options{})
	check(err)
	defer u.Close()
	_, err = u.Import(ctx, usher.ImportOptions{}, "testdata/regal.toml", "testdata/week.csv")
	check(err)

	shows, err := u.SearchShows(ctx, catalog.Query{City: "pune", Movie: "cafe"})
	check(err)
	show := shows.Items[0]
	fmt.Println(show.Movie, "at", show.StartsAt.Format("15:04"))

	patron := usher.ForBuyer("patron")
	b, err := u.CreateBooking(ctx, show.ID, booking.Request{Seats: []string{"B2", "B1"}}, patron, usher.WithKey("order-1"))
	check(err)
	fmt.Println(b.Status, b.Seats, b.Total, b.Currency)

	b, err = u.ConfirmBooking(ctx, b.ID, booking.Report{ID: "pay-1", Status: booking.PaymentSuccess, Amount: b.Total}, patron)
	check(err)
	tickets, err := u.Tickets(ctx, b.ID, patron)
	check(err)
	fmt.Println(b.Status, len(tickets.Items), "tickets")

	b, err = u.CancelBooking(ctx, b.ID, booking.Cancellation{}, patron)
	check(err)
	fmt.Println(b.Status, b.RefundDue, "to refund")
	// Output:
	// Monsoon Café at 19:00
	// pending [B1 B2] 84000 INR
	// confirmed 2 tickets
	// cancelled 84000 to refund
}

// An order of seats and a gift card, paid for partly by another card and partly in cash.
func ExampleUsher_CreateOrder() {
	ctx := context.Background()
	u, show, done := openRegal(usher.Options{})
	defer done()
	listing, err := u.Show(ctx, show)
	check(err)
	prize, err := u.IssueGiftCard(ctx, listing.CinemaID, 30000)
	check(err)

	hold, err := u.CreateBooking(ctx, show, booking.Request{Seats: []string{"B1"}})
	check(err)
	order, err := u.CreateOrder(ctx, listing.CinemaID, booking.OrderRequest{Bookings: []booking.ID{hold.ID}, GiftCards: []int64{50000}})
	check(err)
	started, err := u.StartOrderPayment(ctx, order.ID, booking.Checkout{GiftCard: prize.Code})
	check(err)
	due := started.Order.BalanceDue
	fmt.Println(order.Total, "in all, and", due, "still due")

	order, err = u.ConfirmOrder(ctx, order.ID, booking.Report{ID: "pay-1", Status: booking.PaymentSuccess, Amount: due, Method: booking.Cash})
	check(err)
	bought, err := u.GiftCard(ctx, order.GiftCards[0].Code)
	check(err)
	fmt.Println(order.Status, "with a card for", bought.Balance)

	cheaper, err := u.Exchange(ctx, hold.ID, booking.Swap{To: []string{"A1"}})
	check(err)
	order, err = u.Order(ctx, order.ID)
	check(err)
	fmt.Println(cheaper.Seats, order.RefundTotal, "back")
	// Output:
	// 92000 in all, and 62000 still due
	// confirmed with a card for 50000
	// [A1] 18000 back
}

// errors.Is finds the cause of a refusal, and errors.As its details.
func Example_errors() {
	ctx := context.Background()
	u, show, done := openRegal(usher.Options{})
	defer done()

	first, err := u.CreateBooking(ctx, show, booking.Request{Seats: []string{"A1"}}, usher.ForBuyer("patron"))
	check(err)

	_, err = u.CreateBooking(ctx, show, booking.Request{Seats: []string{"A3", "A1"}}, usher.ForBuyer("stranger"))
	var refusal *fault.Error
	if errors.Is(err, fault.SeatsTaken) && errors.As(err, &refusal) {
		fmt.Println("taken:", refusal.Seats)
	}

	_, err = u.CancelBooking(ctx, first.ID, booking.Cancellation{}, usher.ForBuyer("stranger"))
	fmt.Println("another's booking:", fault.CodeOf(err))
	// Output:
	// taken: [A1]
	// another's booking: not-found
}

// halfPriceFrontRow builds on the standard prices.
type halfPriceFrontRow struct{ pricing.Standard }

func (p halfPriceFrontRow) Price(t pricing.Ticket) int64 {
	price := p.Standard.Price(t)
	if t.Seat.Row == "A" {
		price /= 2
	}
	return price
}

// A policy of your own prices both the seat map and the bookings.
func Example_pricing() {
	ctx := context.Background()
	u, show, done := openRegal(usher.Options{Prices: halfPriceFrontRow{}})
	defer done()

	seats, err := u.Seats(ctx, show)
	check(err)
	fmt.Println(seats.Seats[0].ID, seats.Seats[0].Price)

	b, err := u.CreateBooking(ctx, show, booking.Request{Seats: []string{"A1", "B1"}})
	check(err)
	fmt.Println(b.Seats, b.Total)
	// Output:
	// A1 12000
	// [A1 B1] 54000
}

// An observer hears of each booking's events in order, after their commit.
func Example_observer() {
	ctx := context.Background()
	heard := make(chan booking.Event, 2)
	u, show, done := openRegal(usher.Options{Observers: map[string]notify.Observer{
		"lobby-screen": notify.ObserverFunc(func(_ context.Context, n notify.Notice) error {
			heard <- n.Event
			return nil // after an error, the notice would come again
		}),
	}})
	defer done()

	b, err := u.CreateBooking(ctx, show, booking.Request{Count: 2, Class: "premium"})
	check(err)
	_, err = u.CancelBooking(ctx, b.ID, booking.Cancellation{})
	check(err)

	for range 2 {
		event := <-heard
		fmt.Println(event.Type, event.Seats)
	}
	// Output:
	// booking.held [B3 B4]
	// booking.released [B3 B4]
}

// A catalog can be written from Go, with no files.
func ExampleUsher_UpdateCatalog() {
	ctx := context.Background()
	u, _, done := openRegal(usher.Options{})
	defer done()

	report, err := u.UpdateCatalog(ctx, catalog.Changes{Screenings: []catalog.Screening{{
		City: "Pune", Cinema: "Regal", Screen: "1", Movie: "Night Bus",
		Start: "2099-01-23 22:00", Details: catalog.Details{Minutes: 95},
	}}})
	check(err)
	show, err := u.Show(ctx, report.ShowIDs[0])
	check(err)
	fmt.Println(show.Movie, show.StartsAt.Format(time.RFC3339), show.SeatsAvailable)
	// Output: Night Bus 2099-01-23T22:00:00+05:30 16
}

// openRegal loads a cinema into a temporary database, as the first example does, and returns its evening show.
func openRegal(options usher.Options) (u *usher.Usher, show catalog.ID, done func()) {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "usher")
	check(err)
	u, err = usher.Open(ctx, filepath.Join(dir, "usher.db"), options)
	check(err)
	report, err := u.Import(ctx, usher.ImportOptions{}, "testdata/regal.toml", "testdata/week.csv")
	check(err)
	return u, report.ShowIDs[0], func() { check(errors.Join(u.Close(), os.RemoveAll(dir))) }
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
