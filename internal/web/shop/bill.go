package shop

import (
	"fmt"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/notify/sms"
)

var billPage = newPage("bill")

// bill is the page on which an order's balance is paid: a basket's, or that of a change to an order that is paid for.
type bill struct {
	*sales.Order
	// Action is the page's own address, and Done where it leads once nothing is left to pay.
	Action, Done string
	Hold         *held
	Receipt      web.Receipt
	Methods      []method
	// Typed is the contact in the form, Method the way of paying, and Card the gift card's field.
	Typed   booking.Contact
	Notes   contactNotes
	Method  string
	Card    giftField
	Problem string
	// Newsletter and TypedBusiness are as they were sent.
	Newsletter    bool
	TypedBusiness *booking.Business
	// WhatsOn leads to more shows. Own is set for the browser that made the order, which alone can add to it.
	WhatsOn       string
	Own, HasTerms bool

	payer access.Caller
}

// giftField is the part of a form that pays by gift card.
type giftField struct {
	Code, Problem string
	// Used are the cards that have paid a part.
	Used []booking.Payment
}

func (g giftField) with(payments []booking.Payment) giftField {
	g.Used = slices.DeleteFunc(slices.Clone(payments), func(p booking.Payment) bool { return !p.Part || p.Provider != booking.Gift })
	return g
}

// Basket is false for a change to an order that is paid for.
func (b *bill) Basket() bool { return !b.WasConfirmed() }

// Exchange is the hold that the bill is for, if it is for an exchange.
func (b *bill) Exchange() *booking.Booking { return pendingExchange(b.Order.Order) }

// Paying reports whether a payment is under way, so that the order must be left as it is.
func (b *bill) Paying() bool { return b.Closing || b.OpenPage() != nil }

// Cards are the gift cards that are being bought.
func (b *bill) Cards() []booking.GiftCard { return sales.UnpaidGiftCards(b.Order.Order) }

// TakesGiftCards is false where all that is left to pay for is other gift cards.
func (b *bill) TakesGiftCards() bool {
	return money.OpenToGiftCards(b.Order.Order) > 0 || b.Card.Used != nil
}

// basketItem is a hold in a basket.
type basketItem struct {
	*booking.Booking
	Show     *catalog.Show
	Checkout string
	Terms    i18n.Text
}

func (s shop) loadBill(c *web.Call) (*bill, error) {
	o, err := s.loadOrder(c)
	if err != nil {
		return nil, err
	}
	return &bill{Order: o, Action: s.billPath(o.ID), Done: s.orderPath(o)}, nil
}

// loadChange opens, at a booking's link, the exchange that it was made for or the snacks that are being added to it.
// That link gives nothing else of the order, so any other balance counts as none.
func (s shop) loadChange(c *web.Call) (*bill, error) {
	id, ok := s.Tickets.Open(c.PathValue("token"))
	if !ok {
		return nil, web.ErrNoPage
	}
	o, err := s.Sales.Order(c.Context(), linkHolder, access.OrderOf(id))
	if err != nil {
		return nil, err
	}
	c.AtCinema(o.Venue)
	b := &bill{Order: o, Done: s.Tickets.Path(id)}
	if changed := changedBooking(o.Order); changed != nil && changed.ID == id {
		b.Action = s.changePath(id)
	}
	return b, nil
}

func (b *bill) open() bool { return b.Action != "" && b.Unpaid() }

func (s shop) changePath(id booking.ID) string { return s.Tickets.Path(id) + "/pay" }

// changedBooking is the one at whose link a confirmed order's balance is paid, or nil.
func changedBooking(o *booking.Order) *booking.Booking {
	if to := private.Of(o).AddTo; to > 0 {
		return o.Bookings[to-1]
	}
	return pendingExchange(o)
}

func (s shop) bill(c *web.Call, b *bill) (err error) {
	if b.open() && b.AwaitsProvider() {
		b.Order, err = s.Payments.Recheck(c.Context(), linkHolder, access.TargetOf(b.Order))
		if err != nil {
			return err
		}
	}
	if !b.open() {
		return c.Redirect(b.Done)
	}
	if err := s.prepareBill(c, b); err != nil {
		return err
	}
	return s.renderBill(c, b, nil)
}

func (s shop) prepareBill(c *web.Call, b *bill) error {
	v, err := s.visitor(c)
	if err != nil {
		return err
	}
	b.payer, b.Own, b.Typed, b.TypedBusiness = v.caller(b.Buyer), v.is(b.Buyer), b.Contact, b.Business
	if b.Own {
		b.Typed, err = s.withOwnContact(c.Context(), v, b.Contact)
		if err != nil {
			return err
		}
	}
	b.Notes = s.contactNotes(sms.KindOrder)
	b.payer.Staff, err = s.tester(c, b.Venue)
	if err != nil {
		return err
	}
	b.Methods = s.onlineMethods(b.payer, b.Venue)
	settings, err := s.Brand.Get(c.Context())
	if err != nil {
		return err
	}
	b.HasTerms = settings.Text("terms") != ""
	b.WhatsOn, err = s.whatsOnPath(c.Context(), b.Venue)
	return err
}

// onlineMethods are the ways of paying that take the money now.
func (s shop) onlineMethods(payer access.Caller, cinema *catalog.Cinema) (methods []method) {
	for _, name := range s.Payments.MethodsFor(payer, cinema) {
		if name != booking.Counter {
			methods = append(methods, describeMethod(name, s.Payments.InTestMode(name)))
		}
	}
	return methods
}

func (s shop) renderBill(c *web.Call, b *bill, problem error) error {
	status, message := c.Explain(problem)
	if b.Card.Problem == "" {
		b.Problem = message
	}
	b.Hold, b.Receipt, b.Card = s.heldOrder(b), web.BillOf(b.Order), b.Card.with(b.Payments)
	view := struct {
		*bill
		Items []basketItem
	}{bill: b}
	for i, hold := range b.Bookings {
		if show := b.Shows[i]; hold.Status == booking.Pending {
			view.Items = append(view.Items, basketItem{hold, show, checkoutPath(show.ID), cancellationTerms(show, b.Venue.Refunds, s.Now())})
		}
	}
	c.AllowExternalForms()
	return c.Render(status, billPage, view)
}

func (s shop) heldOrder(b *bill) *held {
	if !b.open() {
		return &held{Status: booking.Expired}
	}
	return &held{
		Path: b.Action, Until: b.ExpiresAt, Left: max(0, b.ExpiresAt.Sub(s.Now()).Milliseconds()),
		Status: booking.Pending, Mark: fmt.Sprint(b.Paying(), b.Closing, b.BalanceDue),
	}
}

func (s shop) billState(c *web.Call, b *bill) error {
	s.Payments.Await(c.Context(), b.Payments)
	return c.SendJSON(s.heldOrder(b))
}
