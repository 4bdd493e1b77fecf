package counter

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/internal/web/places"
)

var (
	holdPage      = newPage("hold")
	errNonePicked = fault.New(fault.Invalid, "pick at least one seat")
)

// holdView is a hold, about to be paid for.
type holdView struct {
	bookingView
	Types  rules.TypeChoices
	AddOns []addOn
	// Ended warns of a show that is over.
	Ended i18n.Text
	// Blocked are those of its seats that are off sale.
	Blocked []string
	// Memberships are those of the member whom the hold is for.
	Memberships []booking.Membership
	// TypedCoupon is what the form had when it was refused, or else what the hold has.
	TypedCoupon string
}

type addOn struct {
	money.AddOnChoice
	Quantity int64
}

func (s counter) renderHold(c *office.Call, of bookingView, refusal error) (err error) {
	v := holdView{bookingView: of, Ended: s.endedWarning(of.Show), TypedCoupon: typedOr(c, "coupon", of.Coupon)}
	v.Types, err = s.Sales.TypeChoices(c.Context(), c.Member.Caller(), of.Booking)
	if err != nil {
		return err
	}
	quantities := addOnsOf(of.Lines)
	for _, offered := range money.StaffAddOnsFor(c.Cinema, of.Lines) {
		v.AddOns = append(v.AddOns, addOn{offered, quantities[offered.Name]})
	}
	v.Memberships, err = s.Members.At(c.Context(), c.Cinema, of.Buyer)
	if err != nil {
		return err
	}
	v.Blocked, err = s.Till.BlockedAmong(c.Context(), c.Show.ID, v.Seats)
	if err != nil {
		return err
	}
	return c.Answer(refusal, holdPage, v)
}

func (s counter) change(c *office.Call) error {
	if err := s.updateHold(c); err != nil {
		return s.renderBooking(c, err)
	}
	c.SetOutcome("Changed booking %s", c.Booking)
	if c.PostForm.Has("till") {
		return c.Redirect(tillPath(c.Booking))
	}
	return c.Redirect(office.BookingPath(c.Booking))
}

func (s counter) collect(c *office.Call) error {
	p, unread := paymentOf(c)
	// Only the key can tell this form sent twice from a payment by somebody else.
	if err := cmp.Or(s.updateHold(c), unread); err != nil && (unread != nil || !errors.Is(err, fault.AlreadyPaid)) {
		return s.renderBooking(c, err)
	}
	o, err := s.orderOf(c)
	if err != nil {
		return err
	}
	if o.Booking(c.Booking) == nil || o.Via.Status != booking.Pending && o.Unpaid() {
		return s.renderBooking(c, fault.New(fault.AmountChanged, "the order has changed since this page was opened"))
	}
	return s.take(c, o, p, s.renderBooking)
}

// release goes back to the map with the same seats picked, which is how they are changed. The rest of the order follows them.
func (s counter) release(c *office.Call) error {
	if c.PostForm.Has("total") {
		_ = s.updateHold(c) // a typo must not keep the seats held
	}
	b, err := s.Sales.Cancel(c.Context(), c.Member.Caller(), c.Booking, booking.Cancellation{HoldOnly: true})
	if err != nil {
		return s.renderBooking(c, err)
	}
	query := url.Values{"seat": b.Seats}
	if b.Unreserved() {
		query = places.Fields(places.RequestOf(b))
	}
	if b.AtCounter {
		query.Set("from", b.ID.String())
	}
	o, err := s.Sales.Order(c.Context(), c.Member.Caller(), access.Order(b.Order))
	if err != nil {
		return err
	}
	if o.Status == booking.Pending {
		query.Set("order", o.ID.String())
		rememberSale(c, o.ID, o.ExpiresAt)
	}
	next := sellPath(b.Show) + "?" + query.Encode()
	if o.RefundDue > 0 { // a part was paid, which must be given back first
		next = office.OrderPath(o.ID)
	}
	return c.Done(next, "Released %s of booking %s", display.Brief(b.Seats), b.ID)
}

// updateHold makes the hold what the form says. It takes no key, as doing it again changes nothing.
func (s counter) updateHold(c *office.Call) error {
	hold, _, err := s.Sales.Booking(c.Context(), c.Member.Caller(), c.Booking)
	if err != nil {
		return err
	}
	r := booking.Request{
		TicketTypes: map[string]string{}, Coupon: new(c.PostFormValue("coupon")),
		Name: new(c.PostFormValue("name")), Email: new(c.PostFormValue("email")), Phone: new(c.PostFormValue("phone")),
		Business: web.BusinessIn(c.PostForm, nil),
	}
	had, wanted := addOnsOf(hold.Lines), map[string]int64{}
	unread := s.identifyMember(c, hold)
	for field := range c.PostForm {
		if seat, ok := strings.CutPrefix(field, "type:"); ok && c.PostFormValue(field) != "" {
			r.TicketTypes[seat] = c.PostFormValue(field)
		}
		if name, ok := strings.CutPrefix(field, "add:"); ok && c.PostFormValue(field) != "" {
			wanted[name], err = number(c, field)
			if err != nil {
				wanted[name], unread = had[name], err
			}
		}
	}
	// Add-ons that stay as they are keep the price at which they were reserved.
	maps.DeleteFunc(wanted, func(_ string, quantity int64) bool { return quantity == 0 })
	if !maps.Equal(had, wanted) {
		r.AddOns = wanted
	}
	return cmp.Or(s.changeValidParts(c, r), unread)
}

// changeValidParts changes the hold. If that is refused, it still makes each part that is right, so that a typo costs only itself.
func (s counter) changeValidParts(c *office.Call, r booking.Request) error {
	_, refusal := s.Sales.Change(c.Context(), c.Member.Caller(), c.Booking, &r)
	if refusal == nil || web.Status(refusal) >= http.StatusInternalServerError {
		return refusal
	}
	for _, part := range []booking.Request{
		{Coupon: r.Coupon}, {TicketTypes: r.TicketTypes}, {AddOns: r.AddOns}, {Name: r.Name}, {Email: r.Email}, {Phone: r.Phone},
		{Business: r.Business},
	} {
		_, _ = s.Sales.Change(c.Context(), c.Member.Caller(), c.Booking, &part) // the first refusal is the one to show
	}
	return refusal
}

func addOnsOf(lines []booking.Line) map[string]int64 {
	quantities := map[string]int64{}
	for _, line := range lines {
		if money.Chosen(line) {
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
	var types map[string]string
	if !places.Sent(c.PostForm) {
		types = rules.CarryTicketTypes(old.Lines, hold.Seats)
	}
	return s.changeValidParts(c, booking.Request{
		TicketTypes: types, AddOns: addOnsOf(old.Lines),
		Coupon: &old.Coupon, Name: &old.Name, Email: &old.Email, Phone: &old.Phone, Business: old.Business,
	})
}
