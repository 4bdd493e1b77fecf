package counter

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/web/office"
)

// seller is who holds new seats: the cashier, for the member that the form names or the customer that the sale is for already, if any.
func (s counter) seller(c *office.Call) (access.Caller, error) {
	ctx, caller := c.Context(), c.Member.Caller()
	if term := c.FormValue("member"); term != "" {
		m, err := s.Members.Get(ctx, caller, term)
		return c.Caller().For(m.Buyer), err
	}
	for _, field := range []string{"order", "from"} {
		id, err := booking.ParseID(c.FormValue(field))
		if err != nil {
			continue
		}
		if o, err := s.Sales.Order(ctx, caller, access.Order(id)); err == nil && o.AtCounter {
			return c.Caller().For(o.Buyer), nil
		}
	}
	return c.Caller(), nil
}

// identifyMember makes the sale of the hold in the address that of the member whose card the form has, if it has one.
func (s counter) identifyMember(c *office.Call, hold *booking.Booking) error {
	card := c.Typed("card")
	if card == "" {
		return nil
	}
	m, err := s.Members.Find(c.Context(), c.Member.Caller(), c.Cinema, card)
	switch {
	case err != nil, m.Buyer == hold.Buyer:
		return err
	case !hold.AtCounter && hold.Buyer != "" && !names.IsGuestRef(hold.Buyer):
		return fault.New(fault.Invalid, "a customer has booked these seats under their own account, so only their memberships count")
	}
	_, err = s.Sales.Transfer(c.Context(), c.Member.Caller(), access.OrderOf(hold.ID), m.Buyer)
	return err
}

// cardPath is the page of the member whose card has this code, and empty if none has.
func (s counter) cardPath(c *office.Call, code string) string {
	if code == "" || len(c.Cinema.Memberships) == 0 {
		return ""
	}
	_, list, err := s.Members.ByCard(c.Context(), c.Member.Caller(), code)
	if err != nil {
		return "" // the search for a booking goes on, and tells of any failure
	}
	return office.MembersPath(c.Cinema.ID) + "/" + list[len(list)-1].ID
}
