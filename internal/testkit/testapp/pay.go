package testapp

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
)

// PayOutside confirms a hold as paid outside Usher.
func (a *App) PayOutside(hold *booking.Booking) *booking.Booking {
	a.t.Helper()
	b, err := a.Sales.Confirm(a.t.Context(), access.Program(), hold.ID, booking.Report{ID: hold.ID.String(), Status: booking.PaymentSuccess, Amount: hold.Total})
	if err != nil {
		a.t.Fatal(err)
	}
	return b
}

// Sell holds seats and pays for them.
func (a *App) Sell(show catalog.ID, r *booking.Request) *booking.Booking {
	a.t.Helper()
	hold, err := a.Sales.Hold(a.t.Context(), access.Program(), show, r)
	if err != nil {
		a.t.Fatal(err)
	}
	return a.PayOutside(hold)
}
