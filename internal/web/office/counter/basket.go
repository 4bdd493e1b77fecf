package counter

import (
	"cmp"
	"maps"
	"net/http"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

// apply makes the hold what the form says. It takes no key, as doing it again changes nothing.
func (s counter) apply(c *office.Call) error {
	hold, _, err := s.Sales.Booking(c.Context(), c.Member.Caller(), c.Booking)
	if err != nil {
		return err
	}
	r := booking.Request{
		TicketTypes: map[string]string{}, Coupon: new(c.PostFormValue("coupon")),
		Name: new(c.PostFormValue("name")), Email: new(c.PostFormValue("email")), Phone: new(c.PostFormValue("phone")),
	}
	had, wanted := addOnsOf(hold), map[string]int64{}
	var unread error
	for field := range c.PostForm {
		if seat, ok := strings.CutPrefix(field, "type:"); ok && c.PostFormValue(field) != "" {
			r.TicketTypes[seat] = c.PostFormValue(field)
		}
		if name, ok := strings.CutPrefix(field, "add:"); ok && c.PostFormValue(field) != "" {
			if wanted[name], err = number(c, field); err != nil {
				wanted[name], unread = had[name], err
			}
		}
	}
	// Add-ons that stay as they are keep the price at which they were reserved.
	maps.DeleteFunc(wanted, func(_ string, quantity int64) bool { return quantity == 0 })
	if !maps.Equal(had, wanted) {
		r.AddOns = wanted
	}
	return cmp.Or(s.changeWhatCanBe(c, r), unread)
}

// changeWhatCanBe changes the hold. If that is refused, it still makes each part that is right, so that a typo costs only itself.
func (s counter) changeWhatCanBe(c *office.Call, r booking.Request) error {
	_, refusal := s.Sales.Change(c.Context(), c.Member.Caller(), c.Booking, &r)
	if refusal == nil || web.Status(refusal) >= http.StatusInternalServerError {
		return refusal
	}
	for _, part := range []booking.Request{
		{Coupon: r.Coupon}, {TicketTypes: r.TicketTypes}, {AddOns: r.AddOns}, {Name: r.Name}, {Email: r.Email}, {Phone: r.Phone},
	} {
		_, _ = s.Sales.Change(c.Context(), c.Member.Caller(), c.Booking, &part) // the first refusal is the one to show
	}
	return refusal
}

func addOnsOf(b *booking.Booking) map[string]int64 {
	quantities := map[string]int64{}
	for _, line := range b.Lines {
		if line.Kind == booking.AddOnLine {
			quantities[line.Name] = line.Quantity
		}
	}
	return quantities
}

// carryOver gives a new hold the order of the one that was released to change its seats, if the form names one.
func (s counter) carryOver(c *office.Call, hold *booking.Booking) error {
	id, err := booking.ParseID(c.PostFormValue("from"))
	if err != nil || id.Show != hold.Show {
		return nil //nolint:nilerr // most sales begin afresh
	}
	old, _, err := s.Sales.Booking(c.Context(), c.Member.Caller(), id)
	if err != nil {
		return err
	}
	return s.changeWhatCanBe(c, booking.Request{
		TicketTypes: rules.CarryTicketTypes(old.Lines, hold.Seats), AddOns: addOnsOf(old),
		Coupon: &old.Coupon, Name: &old.Name, Email: &old.Email, Phone: &old.Phone,
	})
}
