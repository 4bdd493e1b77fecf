package shop

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/notify/sms"
)

var checkoutPage = newShowPage("checkout")

// checkout is a visitor's hold at a show. Its address names no booking, so every tab shows the same one.
type checkout struct {
	screening
	// Action is the page's own address, and SeatsPath where its seats are changed.
	Action, SeatsPath string
	Booking           *booking.Booking
	Hold              *held
	Receipt           web.Receipt
	Terms             i18n.Text
	Types             rules.TypeChoices
	Order             order
	Methods           []method
	// SignedIn is the address of a buyer who has signed in, and Points what they can spend on this hold.
	SignedIn  string
	Points    int64
	CanSignIn bool
	Notes     contactNotes
	// Memberships are the visitor's at this cinema.
	Memberships []booking.Membership
	// Unapplied is set if the coupon's field has a code that the hold lacks.
	Unapplied bool
	// HasTerms is set if the cinema has written terms of sale.
	HasTerms bool
	Problem  string
	Card     giftField
	// CanAdd is set if the hold can be one of several, and Apart if the visitor has a basket that lacks it.
	CanAdd, Apart bool
	visitor       visitor
	// Newsletter is the box as it was sent.
	Newsletter bool
	// tester is the member of staff who is signed in, where the cinema has a test account.
	tester catalog.ID
}

type method struct {
	Name       string
	Text, Hint i18n.Text
	Test       bool
}

func describeMethod(name string, test bool) method {
	m := method{Name: name, Text: i18n.Message("Pay now"), Test: test}
	switch provider, _, _ := strings.Cut(name, "-"); {
	case test:
		m.Text, m.Hint = i18n.Message("Make a test payment"), i18n.Message("No money moves, and the tickets are not real ones.")
	case provider == booking.Counter:
		m.Text, m.Hint = i18n.Message("Reserve, and pay at the cinema"), i18n.Message("Your booking is kept until shortly before the show.")
	case provider == "pretend":
		m.Hint = i18n.Message("This is a demo, so no money moves.")
	default:
		m.Hint = i18n.Message("On the secure page of %s.", display.Label(provider))
	}
	return m
}

// AtCounter reports whether the chosen way of paying takes no money now.
func (k *checkout) AtCounter() bool {
	return len(k.Methods) > 0 && cmp.Or(k.Order.Method, k.Methods[0].Name) == booking.Counter
}

// Reserved reports whether the buyer has already chosen to pay at the cinema.
func (k *checkout) Reserved() bool { return stageOf(k.Booking, k.screening) == reserved }

// SeatsMark lets a form say which seats it was made for, alike in every language.
func (k *checkout) SeatsMark() string { return web.List(k.Booking.Seats).String() }

// InBasket reports whether the hold is paid for with others, so that its checkout only chooses tickets and snacks.
func (k *checkout) InBasket() bool { return private.Of(k.Booking).InOrder }

// Balance is what is left to pay for a lone hold.
func (k *checkout) Balance() int64 { return rules.OrderOfOne(k.Booking, k.Show.Cinema.ID).BalanceDue }

// AddOns are those that the hold can have.
func (k *checkout) AddOns() []money.AddOnChoice {
	return money.AddOnsFor(k.Show.Cinema, k.Booking.Lines)
}

type checkoutHandler func(*web.Call, *checkout) error

// withOwnHold opens the checkout of the visitor's hold at the show in the address.
func (s shop) withOwnHold(handle checkoutHandler) web.Handler {
	return web.Load(s.loadScreening, func(c *web.Call, show screening) error {
		v, err := s.visitor(c)
		if err != nil {
			return err
		}
		bookings, err := s.bookings(c.Context(), v, show.Show.ID)
		if err != nil {
			return err
		}
		if hold := v.holdAmong(bookings); hold != nil {
			return s.openCheckout(c, hold, show, handle)
		}
		if latest := first(bookings, v.made); latest != nil {
			return c.Redirect(s.Tickets.Path(latest.ID))
		}
		return c.Redirect(show.Path)
	})
}

// withOffer opens the checkout of an offer for whoever has its link, since the message may be read on any device.
func (s shop) withOffer(handle checkoutHandler) web.Handler {
	return s.withBooking(func(c *web.Call, b *booking.Booking, show screening) error {
		if !b.Offered || b.Status != booking.Pending {
			return c.Redirect(s.Tickets.Path(b.ID))
		}
		return s.openCheckout(c, b, show, handle)
	})
}

func (s shop) openCheckout(c *web.Call, hold *booking.Booking, show screening, handle checkoutHandler) error {
	v, err := s.visitor(c)
	if err != nil {
		return err
	}
	k := &checkout{
		screening: show, Action: c.URL.Path, SeatsPath: show.Path, Booking: hold, visitor: v,
		SignedIn: v.customer.Address(), Notes: s.contactNotes(sms.KindTickets),
		// Signing in leads back only to a hold that this browser made.
		CanSignIn: s.Customers.CanSignIn() && v.made(hold),
	}
	if err := s.openForMember(c, k); err != nil {
		return err
	}
	if hold.Offered {
		k.SeatsPath = s.seatsPath(hold.Show, hold)
	}
	settings, err := s.Brand.Get(c.Context())
	if err != nil {
		return err
	}
	k.HasTerms = settings.Text("terms") != ""
	k.tester, err = s.tester(c, show.Show.Cinema)
	if err != nil {
		return err
	}
	for _, name := range s.Payments.MethodsFor(k.payer(), show.Show.Cinema) {
		k.Methods = append(k.Methods, describeMethod(name, s.Payments.InTestMode(name)))
	}
	k.CanAdd = v.made(hold) && fitsBasket(hold) && s.onlineMethods(k.payer(), show.Show.Cinema) != nil
	basket, err := s.basket(c, v)
	if err != nil {
		return err
	}
	k.Apart = basket != nil && basket.ID != hold.Order
	if k.SignedIn != "" {
		points, err := s.Payments.Points(c.Context(), v.customer.Buyer, k.Booking.Currency)
		if err != nil {
			return err
		}
		k.Points = max(0, points+k.Booking.Points)
	}
	return handle(c, k)
}

func (s shop) checkout(c *web.Call, k *checkout) error {
	k.Order = orderOf(k.Booking)
	own, err := s.withOwnContact(c.Context(), k.visitor, k.Booking.Contact)
	if err != nil {
		return err
	}
	k.Order.Email, k.Order.Phone = own.Email, own.Phone
	if k.Reserved() || c.Form.Get("method") == booking.Counter {
		k.Order.Method = booking.Counter
	}
	// The buyer is back from signing in for a coupon.
	k.Order.Coupon = cmp.Or(c.Form.Get("coupon"), k.Order.Coupon)
	k.Unapplied = !strings.EqualFold(k.Order.Coupon, k.Booking.Coupon)
	return s.renderCheckout(c, k, nil)
}

func (s shop) renderCheckout(c *web.Call, k *checkout, problem error) error {
	if err := s.recountMemberships(c, k); err != nil {
		return err
	}
	status, message := c.Explain(problem)
	if k.Card.Problem == "" {
		k.Problem = message
	}
	k.Card = k.Card.with(k.Booking.Payments)
	// What is partly paid cannot be reserved.
	if k.Card.Used != nil && !k.Reserved() && len(k.Methods) > 1 {
		k.Methods = slices.DeleteFunc(k.Methods, func(m method) bool { return m.Name == booking.Counter })
		if k.Order.Method == booking.Counter {
			k.Order.Method = ""
		}
	}
	if problem == nil && len(k.Order.Problems) > 0 {
		status = http.StatusBadRequest
	}
	k.Hold, k.Receipt = s.held(k.Booking, k.screening), web.ReceiptOf(k.Booking, k.Show.Cinema)
	types, err := s.Sales.TypeChoices(c.Context(), k.visitor.caller(k.Booking.Buyer), k.Booking)
	if err != nil {
		return err
	}
	k.Types = types
	k.Terms = cancellationTerms(k.Show, k.Show.Cinema.Refunds, s.Now())
	c.AllowExternalForms()
	return c.Render(status, checkoutPage, k)
}
