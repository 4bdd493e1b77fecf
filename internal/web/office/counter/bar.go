package counter

import (
	"cmp"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/till"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

var barPage = newPage("bar")

func barPath(cinema catalog.ID) string { return office.CinemaPath(cinema) + "/bar" }

// renderBar lists what waits to be collected today. A search also finds what was collected, and so does the last hand-over.
func (s counter) renderBar(c *office.Call, refusal error) (err error) {
	view := struct {
		Cinema        *catalog.Cinema
		Text          string
		Last, Pickups []till.Pickup
	}{Cinema: c.Cinema, Text: c.Typed("q")}
	caller, today := c.Member.Caller(), c.Cinema.BusinessDay(s.Now())
	if view.Text == "" {
		view.Pickups, err = s.Till.Waiting(c.Context(), caller, c.Cinema, today)
	} else {
		view.Pickups, err = s.Till.FindPickups(c.Context(), caller, c.Cinema, view.Text, today)
	}
	if last := c.FormValue("last"); last != "" && view.Text == "" && err == nil {
		view.Last, err = s.Till.FindPickups(c.Context(), caller, c.Cinema, last, today)
		view.Last = slices.DeleteFunc(view.Last, func(p till.Pickup) bool { return p.Waiting != nil })
	}
	return c.Answer(cmp.Or(refusal, err), barPage, view)
}

// handOver marks snacks as collected, or as not: those of the form's booking with its order's own, or else all.
func (s counter) handOver(c *office.Call, o *sales.Order) error {
	target, next, refuse := access.Order(o.ID), office.OrderPath(o.ID), s.renderOrder
	if id, err := booking.ParseID(c.PostFormValue("booking")); err == nil {
		if o.Booking(id) == nil {
			return web.ErrNoPage
		}
		target, next = access.OrderOf(id), office.BookingPath(id)
	}
	if c.PostForm.Has("bar") {
		next, refuse = barPath(o.Cinema)+"?last="+target.ID.String(), s.renderBar
	}
	collected := !c.PostForm.Has("undo")
	if _, err := s.Sales.HandOver(c.Context(), c.Caller(), target, collected); err != nil {
		return refuse(c, err)
	}
	if !collected {
		return c.Done(next, "The snacks of order %s wait to be collected again", o.ID)
	}
	return c.Done(next, "Handed over the snacks of order %s", o.ID)
}
