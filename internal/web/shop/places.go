package shop

import (
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/places"
)

var placesPage = newShowPage("places")

// placesView is a show's page where its seating is unreserved.
type placesView struct {
	seatsView
	Picker *places.Picker
	// Party is the size of one that has just found too few places.
	Party int
	// MayBeMember is set if signing in could add members' tickets to the Picker.
	MayBeMember bool
}

// SoldOut is true although wheelchair spaces are left, which the page then still offers.
func (v placesView) SoldOut() bool { return v.Picker.Left() == 0 }

func (s shop) renderPlaces(c *web.Call, seats seatsView, v visitor, hold *booking.Booking, problem error) error {
	caller := v.caller(v.buyer())
	if hold != nil {
		caller = v.caller(hold.Buyer)
	}
	sheet, err := s.Sales.Prices(c.Context(), caller, seats.Show.ID, "")
	if err != nil {
		return err
	}
	view := placesView{seatsView: seats, Picker: places.New(seats.snapshot, sheet, seats.Show.Cinema.MaxSeats, hold, c.Form)}
	view.MayBeMember = hold == nil && v.customer.Buyer == "" && len(seats.Show.Cinema.Memberships) > 0 && s.Customers.CanSignIn()
	if wanted, err := places.Read(c.Form); err == nil && wanted.Size() <= seats.Show.Cinema.MaxSeats {
		view.Wheelchair = wanted.Wheelchairs > 0
		if wanted.Size()-wanted.Wheelchairs > view.Picker.Left() || wanted.Wheelchairs > view.Picker.SpacesLeft() {
			view.Party = wanted.Size()
		}
	}
	status, message := c.Explain(problem)
	view.Problem = message
	return c.Render(status, placesPage, view)
}

func (s shop) holdPlaces(c *web.Call, linked *booking.Booking) error {
	r, err := places.Read(c.Form)
	if err != nil {
		return s.renderSeats(c, linked, nil, err)
	}
	return s.holdSeats(c, linked, r)
}

// countSeats is such as "2 seats", or at an unreserved show "2 places".
func countSeats(show *catalog.Show, n int) i18n.Text {
	if show.Unreserved() {
		return i18n.Plural(n, "%d place", "%d places", n)
	}
	return i18n.Plural(n, "%d seat", "%d seats", n)
}

// asksFor reports whether a request is for just what a hold has.
func asksFor(r *booking.Request, hold *booking.Booking) bool {
	if hold.Unreserved() {
		has := places.RequestOf(hold)
		return maps.Equal(r.Quantities, has.Quantities) && r.Wheelchairs == has.Wheelchairs
	}
	return slices.Equal(slices.Sorted(slices.Values(r.Seats)), slices.Sorted(slices.Values(hold.Seats)))
}

// seatsMark stands in a form for the seats that a buyer agrees to give up. Any number of bookings can be for "2 tickets".
func seatsMark(b *booking.Booking) string {
	if b.Unreserved() {
		return b.ID.String() + ": " + web.List(b.Seats).String()
	}
	return web.List(b.Seats).String()
}

// placesFree reports whether an unreserved show has room for a booking that has ended.
func placesFree(left *booking.Places, b *booking.Booking) bool {
	r := places.RequestOf(b)
	return b.Unreserved() && r.Size()-r.Wheelchairs <= left.Available && r.Wheelchairs <= left.WheelchairSpaces.Available
}
