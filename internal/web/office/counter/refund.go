package counter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

var (
	refundPage   = newPage("refund")
	errNoTickets = fault.New(fault.NotPaid, "this booking has no tickets now, so nothing was done")
)

// choice is the tickets of a booking that a form is about, which at first are all.
type choice struct {
	bookingView
	Chosen []string
}

func (v choice) Has(seat string) bool { return slices.Contains(v.Chosen, seat) }

func (s counter) choice(c *office.Call) (choice, error) {
	view, err := s.view(c)
	if err != nil {
		return choice{}, err
	}
	if view.Status != booking.Confirmed {
		return choice{}, errNoTickets
	}
	if !c.Form.Has("chosen") {
		return choice{view, view.Seats}, nil
	}
	return choice{view, c.Form["ticket"]}, nil
}

// overrideOf reads the share to give back. Only a manager's form may depart from the policy.
func overrideOf(c *office.Call) (*catalog.Percent, error) {
	text := strings.TrimSpace(c.FormValue("percent"))
	percent, err := amounts.ParsePercent(text)
	switch {
	case text == "":
		return nil, nil
	case !c.Member.Is(staff.Manager):
		return nil, fault.New(fault.Forbidden, "only a manager can override the refund policy")
	case err != nil:
		return nil, fault.New(fault.Invalid, "%.20q is not a percentage", text)
	}
	return new(catalog.Percent(percent)), nil
}

// overrideWords ends an outcome with the reason that an override needs.
func overrideWords(c *office.Call, override *catalog.Percent) (i18n.Text, error) {
	if override == nil {
		return nil, nil
	}
	reason := fmt.Sprintf("%.200s", display.Line(c.PostFormValue("reason")))
	if reason == "" {
		return nil, fault.New(fault.Invalid, "give a reason for departing from the refund policy")
	}
	return i18n.Message("The policy was overridden at %s%%: %s", fmt.Sprint(*override), reason), nil
}

func cancellation(c *office.Call, seats []string) (booking.Cancellation, error) {
	if len(seats) == 0 {
		return booking.Cancellation{}, fault.New(fault.Invalid, "choose at least one ticket")
	}
	override, err := overrideOf(c)
	return booking.Cancellation{Seats: seats, Override: override}, err
}

// terms are those of a refund that is being worked out. There is either a Quote or a WhyNot.
type terms struct {
	Quote           *booking.Quote
	Percent, Reason string
	WhyNot          i18n.Text
	MayOverride     bool
}

func termsOf(c *office.Call) terms {
	return terms{Percent: c.FormValue("percent"), Reason: c.FormValue("reason"), MayOverride: c.Member.Is(staff.Manager)}
}

// setQuote returns an error that is no refusal.
func (t *terms) setQuote(quote booking.Quote, err error) error {
	switch {
	case err == nil:
		t.Quote = &quote
	case web.Refused(err):
		t.WhyNot = web.Message(err)
	default:
		return err
	}
	return nil
}

func (s counter) renderRefund(c *office.Call, refusal error) error {
	view := struct {
		choice
		terms
	}{terms: termsOf(c)}
	var err error
	view.choice, err = s.choice(c)
	if err != nil {
		return s.renderBooking(c, err)
	}
	r, err := cancellation(c, view.Chosen)
	var quote booking.Quote
	if err == nil {
		quote, err = s.Sales.Quote(c.Context(), c.Member.Caller(), c.Booking, r)
	}
	if err := view.setQuote(quote, err); err != nil {
		return err
	}
	return c.Answer(refusal, refundPage, view)
}

func (s counter) refund(c *office.Call, before bookingView) error {
	r, err := cancellation(c, c.PostForm["ticket"])
	amount, unread := number(c, "amount")
	why, unexplained := overrideWords(c, r.Override)
	err = cmp.Or(err, unread, unexplained)
	if err == nil {
		r.Refund = &amount
		_, err = s.Sales.Cancel(c.Context(), c.Caller(), c.Booking, r)
	}
	if err != nil {
		return s.renderRefund(c, err)
	}
	cancelled := i18n.Message("Cancelled %s of booking %s", display.Brief(r.Seats), c.Booking)
	return c.Done(before.Path, "%s", sentences(cancelled, before.Of.refundWords(amount), why))
}
