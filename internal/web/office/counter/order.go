package counter

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

var (
	orderPage     = newPage("order")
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
	v := orderView{bookingView: of, Types: c.Cinema.TicketTypes, Ended: s.endedWarning(of.Show)}
	if v.AtCounter {
		v.Types = rules.StaffTicketTypes(c.Cinema)
	}
	quantities := addOnsOf(of.Booking)
	for _, offered := range money.StaffAddOnsFor(c.Cinema, of.Lines) {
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
	if err := s.updateHold(c); err != nil {
		return s.renderBooking(c, err)
	}
	c.SetOutcome("Changed booking %s", c.Booking)
	return c.Redirect(office.BookingPath(c.Booking))
}

func (s counter) collect(c *office.Call) error {
	total, err := number(c, "total")
	if err == nil {
		err = s.updateHold(c)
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
		paid = "for " + c.Cinema.FormatMoney(b.Total) + " " + methodWords[method]
	}
	return c.Done(office.BookingPath(b.ID), "Sold %s %s, as booking %s", web.List(b.Seats), paid, b.ID)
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
	if b.AtCounter {
		query.Set("from", b.ID.String())
	}
	return c.Done(sellPath(b.Show)+"?"+query.Encode(), "Released %s of booking %s", web.List(b.Seats), b.ID)
}

// PayingOnline reports whether a provider's page could still take the buyer's money.
func (v orderView) PayingOnline() bool {
	return slices.ContainsFunc(v.Payments, func(p booking.Payment) bool { return p.Open() && p.Provider != booking.Counter })
}

// giveChange tells the order's script what is left of the cash given, so that it is read as every other amount is.
func (counter) giveChange(c *office.Call) error {
	total, badTotal := number(c, "total")
	given, badCash := amounts.Parse(c.FormValue("given"), c.Cinema.Currency, c.Cinema.Locale)
	var text string
	switch err := cmp.Or(badCash, badTotal); {
	case c.FormValue("given") == "":
	case err != nil:
		text = web.Message(err)
	case given < total:
		text = "Short by " + amounts.Write(total-given, c.Cinema.Currency)
	default:
		text = "Change: " + amounts.Write(given-total, c.Cinema.Currency)
	}
	return c.Send("text/plain; charset=utf-8", []byte(text))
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
	return s.changeValidParts(c, booking.Request{
		TicketTypes: rules.CarryTicketTypes(old.Lines, hold.Seats), AddOns: addOnsOf(old),
		Coupon: &old.Coupon, Name: &old.Name, Email: &old.Email, Phone: &old.Phone,
	})
}
