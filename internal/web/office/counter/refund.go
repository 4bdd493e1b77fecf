package counter

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/cinema/till"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/reasons"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

var (
	refundPage, duePage = newPage("refund"), newPage("due")
	errNoTickets        = fault.New(fault.NotPaid, "this booking has no tickets now, so nothing was done")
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

// cancellation reads the form. Only a manager's may depart from the policy.
func cancellation(c *office.Call, seats []string) (booking.Cancellation, error) {
	r := booking.Cancellation{Seats: seats}
	text := strings.TrimSpace(c.FormValue("percent"))
	percent, err := amounts.ParsePercent(text)
	switch {
	case len(seats) == 0:
		return r, fault.New(fault.Invalid, "choose at least one ticket")
	case text == "":
		return r, nil
	case !c.Member.Is(staff.Manager):
		return r, fault.New(fault.Forbidden, "only a manager can override the refund policy")
	case err != nil:
		return r, fault.New(fault.Invalid, "%.20q is not a percentage", text)
	}
	r.Override = new(catalog.Percent(percent))
	return r, nil
}

func (s counter) quoteRefund(c *office.Call) error { return s.renderRefund(c, nil) }

func (s counter) renderRefund(c *office.Call, refusal error) error {
	view := struct {
		choice
		Quote                   *booking.Quote
		Percent, Reason, WhyNot string
		MayOverride             bool
	}{Percent: c.FormValue("percent"), Reason: c.FormValue("reason"), MayOverride: c.Member.Is(staff.Manager)}
	var err error
	if view.choice, err = s.choice(c); err != nil {
		return s.renderBooking(c, err)
	}
	r, err := cancellation(c, view.Chosen)
	var quote booking.Quote
	if err == nil {
		quote, err = s.Sales.Quote(c.Context(), c.Member.Caller(), c.Booking, r)
	}
	switch {
	case err == nil:
		view.Quote = &quote
	case web.Refused(err):
		view.WhyNot = web.Message(err)
	default:
		return err
	}
	return c.Answer(refusal, refundPage, view)
}

func (s counter) refund(c *office.Call) error {
	r, err := cancellation(c, c.PostForm["ticket"])
	amount, unread := number(c, "amount")
	reason := fmt.Sprintf("%.200s", display.Line(c.PostFormValue("reason")))
	err = cmp.Or(err, unread)
	if err == nil && r.Override != nil && reason == "" {
		err = fault.New(fault.Invalid, "give a reason for departing from the refund policy")
	}
	r.Refund = &amount
	if err == nil {
		_, err = s.Sales.Cancel(c.Context(), c.Caller(), c.Booking, r)
	}
	if err != nil {
		return s.renderRefund(c, err)
	}
	outcome := fmt.Sprintf("Cancelled %s of booking %s, with %s to give back", web.List(r.Seats), c.Booking, c.Cinema.FormatMoney(amount))
	if r.Override != nil {
		outcome += fmt.Sprintf(". The policy was overridden at %v%%: %s", *r.Override, reason)
	}
	return c.Done(office.BookingPath(c.Booking), "%s", outcome)
}

type due struct {
	booking.Refund
	Of       till.Found
	Why, Sum string
}

func (s counter) refundsDue(c *office.Call) error {
	caller := c.Member.Caller()
	caller.Cinemas = access.Only(c.Cinema.ID)
	refunds, err := s.Payments.Refunds(c.Context(), caller, "due", c.FormValue("cursor"))
	if err != nil {
		return err
	}
	view := struct {
		Cinema *catalog.Cinema
		Due    []due
		Next   string
	}{Cinema: c.Cinema, Next: refunds.Next}
	for _, refund := range refunds.Items {
		b, show, err := s.Sales.Booking(c.Context(), caller, refund.Booking)
		if err != nil {
			return err
		}
		view.Due = append(view.Due, due{
			refund, till.Found{Booking: b, Show: show},
			reasons.Label(refund.Reason), catalog.FormatMoney(refund.Amount, refund.Currency, c.Cinema.Locale),
		})
	}
	return c.Page(duePage, view)
}

func (s counter) payBack(c *office.Call) error {
	id, err := booking.ParseEntryID(c.PostFormValue("refund"))
	if err != nil || id.Booking != c.Booking {
		return web.ErrNoPage
	}
	method := c.PostFormValue("method")
	refund, err := s.Payments.MarkPaid(c.Context(), c.Caller(), id, method)
	if err != nil {
		return s.renderBooking(c, err)
	}
	then, _ := booking.ParseID(c.PostFormValue("then")) // the page that the form was on, if it says
	return c.Done(office.BookingPath(cmp.Or(then, c.Booking)), "Paid %s back %s for booking %s",
		catalog.FormatMoney(refund.Amount, refund.Currency, c.Cinema.Locale), methodWords[method], c.Booking)
}

// manualRefund is a refund that waits for staff or is withheld from them, with the way in which its money first came.
type manualRefund struct {
	booking.Refund
	PaidBy string
}

// manualRefunds lists those of a booking's order.
func (s counter) manualRefunds(ctx context.Context, b *booking.Booking) (owed []manualRefund, err error) {
	o, err := s.Sales.Order(ctx, access.System(), access.OrderOf(b.ID))
	if err != nil {
		return nil, err
	}
	for _, r := range o.Refunds {
		closed := r.Status == booking.RefundPaid || r.Status == booking.RefundVoid
		if p := o.Payment(r.Payment); r.ByHand && !closed && !p.Test {
			owed = append(owed, manualRefund{r, cmp.Or(methodWords[p.Tender()], "through "+display.Label(p.Tender()))})
		}
	}
	return owed, nil
}
