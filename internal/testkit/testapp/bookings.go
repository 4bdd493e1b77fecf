package testapp

import (
	"path"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
)

// Email is the address of the buyer in [App.Hold] and [App.Buy].
const Email = "buyer@example.com"

// TryHold asks for a hold.
func (a *App) TryHold(caller access.Caller, show catalog.ID, r booking.Request) (*booking.Booking, error) {
	return a.Sales.Hold(a.Context(), caller, show, &r)
}

// HoldAt makes a hold at any show, as a trusted program.
func (a *App) HoldAt(show catalog.ID, r booking.Request) *booking.Booking {
	a.Helper()
	return a.mustBook(a.TryHold(access.Program(), show, r))
}

// Hold holds seats at the evening show.
func (a *App) Hold(seats ...string) *booking.Booking {
	a.Helper()
	return a.HoldAt(a.Evening, booking.Request{Seats: seats, Email: new(Email)})
}

// Change changes a hold.
func (a *App) Change(b *booking.Booking, r booking.Request) *booking.Booking {
	a.Helper()
	return a.mustBook(a.Sales.Change(a.Context(), access.Program(), b.ID, &r))
}

// Paid is the report that a booking's total has come.
func Paid(b *booking.Booking) booking.Report {
	return booking.Report{ID: b.ID.String(), Status: booking.PaymentSuccess, Amount: b.Total}
}

// TryConfirm reports that a hold was paid for outside Usher.
func (a *App) TryConfirm(b *booking.Booking) (*booking.Booking, error) {
	return a.Sales.Confirm(a.Context(), access.Program(), b.ID, Paid(b))
}

// Confirm is TryConfirm for a payment that must be accepted.
func (a *App) Confirm(b *booking.Booking) *booking.Booking {
	a.Helper()
	return a.mustBook(a.TryConfirm(b))
}

// PayOnline pays for a hold at the provider of [Setup.Online].
func (a *App) PayOnline(b *booking.Booking, checkout booking.Checkout) *booking.Booking {
	a.Helper()
	started, err := a.Payments.Start(a.Context(), access.Program(), access.OrderOf(b.ID), checkout)
	a.Must(err)
	a.Must(a.Provider.Pay(path.Base(started.URL)))
	b = a.Payments.RefreshBooking(a.Context(), started.Booking)
	a.Equal("the booking", b.Status, booking.Confirmed)
	return b
}

// Buy holds seats at the evening show and confirms them.
func (a *App) Buy(seats ...string) *booking.Booking {
	a.Helper()
	return a.Confirm(a.Hold(seats...))
}

// Sell is Buy for any show and request.
func (a *App) Sell(show catalog.ID, r *booking.Request) *booking.Booking {
	a.Helper()
	return a.Confirm(a.HoldAt(show, *r))
}

// Cancel cancels some seats of a booking, or with none all of it.
func (a *App) Cancel(b *booking.Booking, seats ...string) *booking.Booking {
	a.Helper()
	return a.mustBook(a.Sales.Cancel(a.Context(), access.Program(), b.ID, booking.Cancellation{Seats: seats}))
}

// Reload returns a booking as it is now.
func (a *App) Reload(b *booking.Booking) *booking.Booking {
	a.Helper()
	b, _, err := a.Sales.Booking(a.Context(), access.Program(), b.ID)
	return a.mustBook(b, err)
}

// SeatMap returns a show's seats as they are now.
func (a *App) SeatMap(show catalog.ID) *booking.SeatMap {
	a.Helper()
	snapshot, err := a.Sales.Seats(a.Context(), show)
	a.Must(err)
	return snapshot.Map()
}

// Seats lists the seats of a show that have a status, as "A1 A2".
func (a *App) Seats(show catalog.ID, status booking.SeatStatus) string {
	a.Helper()
	var ids []string
	for _, seat := range a.SeatMap(show).Seats {
		if seat.Status == status {
			ids = append(ids, seat.ID)
		}
	}
	return strings.Join(ids, " ")
}

func (a *App) mustBook(b *booking.Booking, err error) *booking.Booking {
	a.Helper()
	a.Must(err)
	return b
}
