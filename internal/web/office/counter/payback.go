package counter

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/reasons"
	"github.com/usher-cinema/usher/internal/web/office"
)

var duePage = newPage("due")

type due struct {
	booking.Refund
	Of orderView
	// Path is the page on which it is paid back.
	Path, Why string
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
	ids := make([]booking.ID, len(refunds.Items))
	for i, refund := range refunds.Items {
		ids[i] = refund.Order
	}
	orders, err := s.Sales.OrdersOf(c.Context(), caller, ids)
	if err != nil {
		return err
	}
	for _, refund := range refunds.Items {
		o := orders[refund.Order]
		if o == nil {
			return rules.NoOrder(refund.Order)
		}
		path := office.OrderPath(o.ID)
		if o.Lone() {
			path = office.BookingPath(o.ID)
		}
		view.Due = append(view.Due, due{refund, s.orderView(c, o), path, reasons.Label(refund.Reason).In(c.Language)})
	}
	return c.Page(duePage, view)
}

func (s counter) payBack(c *office.Call) error {
	id, err := entryOf(c, "refund")
	if err != nil {
		return err
	}
	method := c.PostFormValue("method")
	refund, err := s.Payments.MarkPaid(c.Context(), c.Caller(), id, method)
	if err != nil {
		return s.renderOrder(c, err)
	}
	next := office.OrderPath(c.Order)
	if then, err := booking.ParseID(c.PostFormValue("then")); err == nil {
		next = office.BookingPath(then)
	}
	return c.Done(next, "Paid %s back %s for order %s|an amount; in cash, by card",
		catalog.FormatMoney(refund.Amount, refund.Currency, c.Cinema.Locale), tenderWords(refund.Method), c.Order)
}

// manualRefund is a refund that waits for staff or is withheld from them.
type manualRefund struct {
	booking.Refund
	// PaidBy is how its money first came. Ways are how it can go back, that one first.
	PaidBy i18n.Text
	Ways   []tender
}

// Owed lists the order's refunds that Usher cannot send.
func (v orderView) Owed() (owed []manualRefund) {
	for _, r := range v.Refunds {
		p := v.Payment(r.Payment)
		waits := r.ByHand && money.Unpaid(r) || r.Status == booking.RefundWithheld
		if !waits || p.Test {
			continue
		}
		through := i18n.Message("through %s|how something is paid: a provider's name", display.Label(p.Provider))
		refund := manualRefund{r, through, tendersBesides(v.Venue, booking.Invoice, p.Tender())}
		if !p.AtProvider() {
			refund.PaidBy, refund.Ways = tenderWords(p.Tender()), slices.Insert(refund.Ways, 0, tenderOf(p.Tender()))
		}
		if p.Tender() != booking.External {
			refund.Ways = append(refund.Ways, tenderOf(booking.External))
		}
		owed = append(owed, refund)
	}
	return owed
}

// WaysBack says, for each tender that a refund would go to, whether staff have to do anything.
func (v orderView) WaysBack(amount int64) (ways []i18n.Text) {
	for _, source := range money.RefundSources(v.Order.Order, amount) {
		p := v.Payment(source.Payment)
		share := v.Venue.FormatMoney(source.Amount)
		way := i18n.Message("%s is yours to pay out %s|an amount; in cash, by card", share, tenderWords(p.Tender()))
		switch {
		case p.Test:
			way = i18n.Message("%s was a test payment, so pay nothing out", share)
		case p.AtProvider():
			way = i18n.Message("%s goes back by itself through %s", share, display.Label(p.Provider))
		case p.Provider == booking.Gift:
			way = i18n.Message("%s goes back by itself onto the gift card ending in %s", share, p.GiftCard)
		case p.Tender() == booking.Invoice:
			way = i18n.Message("%s comes off the invoice", share)
		}
		ways = append(ways, way)
	}
	return ways
}

// refundWords ends an outcome with where a refund goes.
func (v orderView) refundWords(amount int64) i18n.Text {
	if ways := v.WaysBack(amount); len(ways) > 0 {
		return sentences(ways...)
	}
	return i18n.Message("Nothing goes back")
}
