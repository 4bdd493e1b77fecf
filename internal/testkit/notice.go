package testkit

import (
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/notify"
)

// ConfirmedNotice returns the notice of seats F7 and F8 bought for £27.30 through a provider. It has no Files.
func ConfirmedNotice() notify.Notice {
	zone := time.FixedZone("BST", 3600)
	show := &catalog.Show{
		ID:      1942000000000001,
		Cinema:  &catalog.Cinema{Name: "Example Picture House", City: "London", Zone: zone, Currency: "GBP", Locale: "en-GB"},
		Screen:  "2",
		Movie:   catalog.Movie{Title: "Metropolis"},
		Start:   time.Date(2031, time.July, 24, 19, 30, 0, 0, zone),
		Details: catalog.Details{Minutes: 153, Rating: "PG", Format: "35mm"},
	}
	now := show.Start.Add(-48 * time.Hour)
	id := booking.ID{Show: show.ID, Number: 1942000000000002}
	paid := booking.Payment{
		ID: booking.EntryID{Booking: id, Number: 1}, Provider: "stripe", Status: booking.PaymentSuccess, Amount: 2730, Currency: "GBP",
	}
	b := &booking.Booking{
		ID: id, Order: id, Show: show.ID, Status: booking.Confirmed, Currency: "GBP", Coupon: "SUMMER",
		CreatedAt: now, ExpiresAt: now.Add(10 * time.Minute),
		Contact: booking.Contact{Email: "buyer@example.com", Phone: "+447700900123"},
		Lines: []booking.Line{
			{Kind: booking.TicketLine, Name: "adult", Seat: "F7", Price: 1200, Discount: 120, TaxRate: 20, Tax: 180},
			{Kind: booking.TicketLine, Name: "child", Seat: "F8", Price: 800, Discount: 80, Points: 120, TaxRate: 20, Tax: 100},
			{Kind: booking.AddOnLine, Name: "popcorn", Quantity: 2, Price: 900, TaxRate: 12.5, Tax: 100},
			{Kind: booking.FeeLine, Price: 150},
		},
		Payments: []booking.Payment{paid},
	}
	rules.Tally(b)
	return notify.Notice{
		Event: booking.Event{
			Show: show.ID, Number: 7, Type: booking.EventConfirmed, At: now, Booking: id,
			EventDetails: booking.EventDetails{Seats: b.Seats, Payment: paid.ID, Amount: b.Total},
		},
		Show: show, Booking: b, Link: "https://example.com/tickets/private-token",
	}
}
