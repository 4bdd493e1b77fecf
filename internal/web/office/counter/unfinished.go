package counter

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/web/office"
)

// orderCookie names the hold that this browser made last.
const orderCookie = "order"

// unfinished returns that hold while it stands, so that seats are not forgotten after going back a page.
func (s counter) unfinished(c *office.Call) *booking.Booking {
	id, err := booking.ParseID(c.Recall(orderCookie))
	if err != nil {
		return nil
	}
	if b, _, err := s.Sales.Booking(c.Context(), c.Member.Caller(), id); err == nil && b.Status == booking.Pending {
		return b
	}
	return nil
}
