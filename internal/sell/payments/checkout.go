// Package payments takes payments through providers, and keeps the books in step with theirs.
//
// A provider is never called inside a transaction. The intention is committed first, the call
// carries its id, and the answer is committed afterwards, so any step can be repeated.
package payments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/store/paymentstore"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/payment"
)

const (
	// providerTimeout bounds how long a buyer waits for a provider.
	providerTimeout = 20 * time.Second
	maxURLLength    = 2000
	maxCodeLength   = 100
	// maxDescription is within what every provider takes.
	maxDescription = 250
)

// Service handles the money that goes through providers, and refunds of every kind.
type Service struct {
	Sales          *sales.Service
	Engine         *engine.Engine
	AllowanceStore allowancestore.Queries
	JobStore       jobstore.Queries
	PaymentStore   paymentstore.Queries
	Logger         *slog.Logger
	// Providers gives the accounts in use, by name.
	Providers func() map[string]payment.Provider
	// PublicURL and ReturnURLs are the places that a provider may send a buyer back to.
	PublicURL  string
	ReturnURLs []string
	// AtWebApp reports whether a page is at an origin that the owner has listed, which is such a place too.
	AtWebApp func(ctx context.Context, page string) bool
	// Public is set if PublicURL is one that other machines can reach.
	Public bool
	// ReturnLink gives the default among them for an order.
	ReturnLink func(booking.ID) string
	// Wake tells the outbox of a new job.
	Wake func(receiver string)

	rechecks recheckLimiter
	// server names this one among those that share the providers' pace.
	server string
}

// Methods lists the ways of paying that a cinema offers, the default first.
func (s *Service) Methods(cinema *catalog.Cinema) []string {
	if len(cinema.Payments) == 0 {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(s.Providers())), isFurtherAccount)
	}
	return slices.DeleteFunc(slices.Clone(cinema.Payments), func(name string) bool {
		return name != booking.Counter && s.Providers()[name] == nil
	})
}

// Start begins a payment of an order's balance, extends its holds to cover it, and gets the provider's page.
// While that page is open, starting again gives the same one. A gift card needs no page, and pays at once.
func (s *Service) Start(ctx context.Context, c access.Caller, target access.Target, checkout booking.Checkout) (booking.Started, error) {
	start := s.startWithProvider
	if checkout.GiftCard != "" {
		start = s.payByCard
	}
	o, err := start(ctx, c, target, checkout)
	if err != nil {
		return booking.Started{}, err
	}
	started := booking.Started{Booking: o.Via, ExpiresAt: o.ExpiresAt}
	if !target.IsBooking {
		started.Order = o.Order
	}
	if p := startedPayment(o, checkout); p != nil {
		started.ID, started.Provider, started.Status, started.URL = p.ID, p.Provider, p.Status, p.URL
	}
	return started, nil
}

func (s *Service) startWithProvider(
	ctx context.Context, c access.Caller, target access.Target, checkout booking.Checkout,
) (*sales.Order, error) {
	atWebApp := checkout.ReturnURL != "" && s.AtWebApp(ctx, checkout.ReturnURL) // here, since a decision must not read
	// Which of the two a member of the public needs depends on the order.
	message, page := s.Sales.Limits.Messages.Acquire(ctx, c.Client, 1), s.Sales.Limits.Payments.Acquire(ctx, c.Client, 1)
	o, err := s.Sales.ActOnOrder(ctx, c, access.OnOrder(c, target, func(o *rules.Order) error {
		before, free := o.FirstBefore(), o.Balance() == 0
		chosen, err := s.withDefaults(c, checkout, o, atWebApp)
		if err == nil {
			err = o.StartPayment(chosen, s.InTestMode(chosen.Provider))
		}
		if err != nil || !o.Edited() {
			return err
		}
		if err := s.Sales.LimitReservedOrder(&c, o, before); err != nil {
			return err
		}
		if free || chosen.Provider == booking.Counter { // a message goes out although no money has come
			return message.Use(1)
		}
		return page.Use(1)
	}), "pay", target.ID, checkout)
	message.ReleaseUnused(ctx, err)
	page.ReleaseUnused(ctx, err)
	if err != nil {
		return nil, err
	}
	p := startedPayment(o, checkout)
	if p == nil || !p.AtProvider() || private.Of(p).Page != "" {
		return o, nil
	}
	opened, err := s.openPage(ctx, target, o, p)
	if fault.CodeOf(err) == fault.Unavailable {
		err = noPage(err) // the attempt is stored, and the holds extended
	}
	return sales.ViewOrder(c, opened), err
}

// payByCard counts the codes that no card has, as for coupons. Once those are used up, a right one is refused too.
func (s *Service) payByCard(ctx context.Context, c access.Caller, target access.Target, checkout booking.Checkout) (*sales.Order, error) {
	if checkout.Provider != "" && checkout.Provider != booking.Gift {
		return nil, fault.New(fault.Invalid, "give either a gift card or a provider: the provider can then pay the rest")
	}
	if err := names.CheckText("the gift card's code", checkout.GiftCard, maxCodeLength); err != nil {
		return nil, err
	}
	guess := s.Sales.Limits.Coupons.Acquire(ctx, c.Client, 1)
	o, err := s.Sales.ActOnOrder(ctx, c, access.OnOrder(c, target, func(o *rules.Order) error {
		if err := guess.Use(1); err != nil {
			return err
		}
		return o.PayByCard(checkout, c.Staff, s.MayTest(c))
	}), "pay", target.ID, checkout)
	if !errors.Is(err, rules.ErrNoCard) {
		guess.ReleaseAll(ctx)
	}
	return o, err
}

// startedPayment returns the attempt that a checkout has made, which for a replay is the latest that fits. A free order has none.
func startedPayment(o *sales.Order, c booking.Checkout) *booking.Payment {
	if c.GiftCard != "" {
		c.Provider = booking.Gift
	}
	for i, p := range slices.Backward(o.Payments) {
		fits := p.Provider == c.Provider || c.Provider == "" && (p.AtProvider() || p.Provider == booking.Counter)
		passedOver := p.Status != booking.PaymentSuccess && o.WasConfirmed() && !o.Unpaid()
		if p.ID == o.Attempt || o.Attempt == (booking.EntryID{}) && fits && !passedOver {
			return &o.Payments[i]
		}
	}
	return nil
}

// withDefaults checks a checkout's choices and fills in their defaults.
func (s *Service) withDefaults(caller access.Caller, c booking.Checkout, o *rules.Order, atWebApp bool) (booking.Checkout, error) {
	if o.Balance() == 0 {
		return c, nil
	}
	cinema := o.Venue()
	methods := s.MethodsFor(caller, cinema)
	if tests := s.testMethods(cinema); !s.MayTest(caller) && len(tests) > 0 && (len(methods) == 0 || slices.Contains(tests, c.Provider)) {
		return c, errStaffOnly
	}
	if len(methods) == 0 {
		s.WarnOfMissingAccounts(cinema)
		return c, fault.New(fault.Invalid, "%s has no way of paying set up", cinema.Name)
	}
	if c.Provider == "" {
		c.Provider = methods[0]
	}
	switch {
	case !slices.Contains(methods, c.Provider):
		return c, fault.New(fault.Invalid, "%s takes payment by %s, and not by %.40q", cinema.Name, i18n.Or(methods), c.Provider)
	case c.Provider == booking.Counter:
		c.ReturnURL = ""
	case c.ReturnURL == "":
		c.ReturnURL = s.ReturnLink(o.ID)
		if c.ReturnURL == "" {
			return c, fault.New(fault.Invalid, "give a return_url, as this server has no public URL of its own")
		}
	case !atWebApp && !s.registered(c.ReturnURL):
		return c, fault.New(fault.Invalid, "the return_url is not one that is registered with this server")
	}
	return c, names.CheckText("the return_url", c.ReturnURL, maxURLLength)
}

// registered allows any page of our own, and a registered address with any query.
func (s *Service) registered(returnURL string) bool {
	address, _, _ := strings.Cut(returnURL, "?")
	return slices.Contains(s.ReturnURLs, address) || s.PublicURL != "" && strings.HasPrefix(address, s.PublicURL+"/")
}

// openPage has the provider make the page for an attempt. A page whose reply is lost takes
// no money, as nobody knows its address, and the next try gets the same one.
func (s *Service) openPage(ctx context.Context, target access.Target, o *sales.Order, p *booking.Payment) (*sales.Order, error) {
	id := p.ID
	provider, err := s.provider(p.Provider)
	if err != nil || !p.Open() {
		return nil, noPage(err)
	}
	if payment.InTestMode(provider) != p.Test {
		return nil, noPage(errors.New("the account's keys were changed meanwhile"))
	}
	call, cancel := context.WithTimeout(ctx, providerTimeout)
	defer cancel()
	// Any change to the order abandons the attempt, so these fields are the same on every call.
	page, failure := provider.Open(call, payment.Attempt{
		ID: id.String(), Amount: p.Amount, Currency: p.Currency, Email: o.Email, Phone: o.Phone, Description: describe(o),
		ReturnURL: private.Of(p).ReturnURL, StartedAt: p.CreatedAt, Deadline: private.Of(p).Deadline,
	})
	if failure != nil && !errors.Is(failure, payment.ErrRefused) {
		return nil, noPage(failure)
	}
	o, err = s.decide(context.WithoutCancel(ctx), target, func(o *rules.Order) error {
		if failure != nil {
			return o.NotOpened(id, errors.Is(failure, payment.ErrTooSmall))
		}
		o.Opened(id, page)
		return nil
	})
	if err != nil {
		return nil, err
	}
	p = o.Payment(id)
	switch {
	case p.URL != "", p.Status == booking.PaymentSuccess, o.Status == booking.Confirmed && !o.Unpaid() && failure != nil:
		return o, nil
	case failure != nil:
		return nil, fault.New(fault.ProviderFailed, "the payment provider refuses this payment, and nothing was charged; "+
			"pay another way, or contact the cinema").Because(failure)
	}
	return nil, noPage(nil)
}

// describe names what is being paid for, on the provider's page and the buyer's statement.
func describe(o *sales.Order) string {
	l := i18n.Get(o.Language) // without the cinema's own words, which could change between two calls
	var parts []string
	for i, b := range o.Bookings {
		if show := o.Shows[i]; b.Status == booking.Pending {
			day := l.Time(show.Start, "2 Jan")
			if l.RightToLeft { // a month's name would reorder the numbers around it, on a page whose direction is not ours to set
				day = show.Start.Format(time.DateOnly)
			}
			parts = append(parts, fmt.Sprintf("%s, %s, %s: %s",
				show.Movie.Title, show.Cinema.Name, day+show.Start.Format(" 15:04"), display.Words(b.Seats).In(l)))
		}
	}
	if parts == nil {
		parts = append(parts, o.Venue.Name)
	}
	for _, line := range o.Lines {
		if name := cmp.Or(line.Name, l.T("Gift card")); line.Pending && !slices.Contains(parts, name) {
			parts = append(parts, name)
		}
	}
	return fmt.Sprintf("%.*s", maxDescription, strings.Join(parts, "; "))
}

func noPage(cause error) error {
	return fault.New(fault.ProviderFailed,
		"the payment page could not be opened, and nothing was charged; start the payment anew").Because(cause)
}

func (s *Service) provider(account string) (payment.Provider, error) {
	if provider := s.Providers()[account]; provider != nil {
		return provider, nil
	}
	return nil, fmt.Errorf("this server has no payment account called %q", account)
}

// decide applies a rule on Usher's own behalf.
func (s *Service) decide(ctx context.Context, target access.Target, rule func(*rules.Order) error) (*sales.Order, error) {
	return engine.Do(ctx, s.Engine, access.OnOrder(access.System(), target, rule))
}
