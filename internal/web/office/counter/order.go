package counter

import (
	"errors"
	"net/url"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

var (
	orderPage     = page("order")
	errNonePicked = fault.New(fault.Invalid, "pick at least one seat")
)

// orderView is a hold, about to be paid for.
type orderView struct {
	bookingView
	Types  []catalog.TicketType
	AddOns []addOn
	// Ended warns of a show that is over.
	Ended string
	// Typed is what the form had when it was refused, or else what the hold has.
	Typed struct{ Coupon, Name, Email, Phone string }
}

type addOn struct {
	money.AddOnChoice
	Quantity int64
}

func (s counter) orderOf(c *office.Call, of bookingView, refused bool) orderView {
	v := orderView{bookingView: of, Types: c.Cinema.TicketTypes, Ended: s.ended(of.Show)}
	if v.AtCounter {
		v.Types = rules.StaffTicketTypes(c.Cinema)
	}
	quantities := addOnsOf(of.Booking)
	for _, offered := range money.AddOnsFor(c.Cinema, of.Lines) {
		v.AddOns = append(v.AddOns, addOn{offered, quantities[offered.Name]})
	}
	typed := &v.Typed
	typed.Coupon, typed.Name, typed.Email, typed.Phone = v.Coupon, v.Name, v.Email, v.Phone
	if refused && c.PostForm.Has("email") {
		typed.Coupon, typed.Name = c.PostFormValue("coupon"), c.PostFormValue("name")
		typed.Email, typed.Phone = c.PostFormValue("email"), c.PostFormValue("phone")
	}
	return v
}

func (s counter) change(c *office.Call) error {
	if err := s.apply(c); err != nil {
		return s.renderBooking(c, err)
	}
	c.Note("Changed booking %s", c.Booking)
	return c.Redirect(office.BookingPath(c.Booking))
}

func (s counter) collect(c *office.Call) error {
	total, err := number(c, "total")
	if err == nil {
		err = s.apply(c)
	}
	// Only the key can tell this form sent twice from a payment by somebody else.
	if err != nil && !errors.Is(err, fault.AlreadyPaid) {
		return s.renderBooking(c, err)
	}
	method := c.PostFormValue("method")
	b, err := s.Sales.Collect(c.Context(), c.Caller(), c.Booking, method, total)
	if errors.Is(err, fault.OutcomeUnknown) {
		return err // no later refusal may say that nothing was recorded
	}
	if err != nil {
		return s.renderBooking(c, err)
	}
	paid := "for nothing"
	if b.Total > 0 {
		paid = "for " + c.Cinema.FormatMoney(b.Total) + " " + ways[method]
	}
	return c.Done(office.BookingPath(b.ID), "Sold %s %s, as booking %s", web.List(b.Seats), paid, b.ID)
}

// release goes back to the map with the same seats picked, which is how they are changed. The rest of the order follows them.
func (s counter) release(c *office.Call) error {
	if c.PostForm.Has("total") {
		_ = s.apply(c) // a typo must not keep the seats held
	}
	b, err := s.Sales.Cancel(c.Context(), c.Member.Caller(), c.Booking, booking.Cancellation{HoldOnly: true})
	if err != nil {
		return s.renderBooking(c, err)
	}
	query := url.Values{"seat": b.Seats}
	if b.AtCounter {
		query.Set("from", b.ID.String())
	}
	return c.Done(sellPath(b.Show)+"?"+query.Encode(), "Released %s of booking %s", web.List(b.Seats), b.ID)
}

// PayingOnline reports whether a provider's page could still take the buyer's money.
func (v orderView) PayingOnline() bool {
	return slices.ContainsFunc(v.Payments, func(p booking.Payment) bool { return p.Open() && p.Provider != booking.Counter })
}
