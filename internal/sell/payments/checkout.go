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
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/payment"
)

const (
	// providerTimeout bounds how long a buyer waits for a provider.
	providerTimeout = 20 * time.Second
	maxURLLength    = 2000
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
	// Public is set if PublicURL is one that other machines can reach.
	Public bool
	// ReturnLink gives the default among them for a booking.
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

// Start begins a payment, extends the hold to cover it, and gets the provider's page.
// While that page is open, starting again gives the same one.
func (s *Service) Start(ctx context.Context, c access.Caller, id booking.ID, checkout booking.Checkout) (booking.Started, error) {
	type withProvider = rules.WithDetail[string]
	permits := s.acquirePermits(ctx, c.Client)
	command := access.On(c, id, func(show *rules.Show, hold *booking.Booking) (withProvider, error) {
		chosen, err := s.withDefaults(c, checkout, show.Cinema, hold)
		if err != nil {
			return withProvider{}, err
		}
		b, err := show.StartPayment(hold, chosen, s.InTestMode(chosen.Provider))
		if err == nil {
			b, err = s.Sales.LimitReservation(&c, show, hold, b)
		}
		if err == nil && b != hold {
			b, err = permits.charge(b, chosen.Provider)
		}
		return withProvider{Booking: b, Detail: chosen.Provider}, err
	})
	b, provider, err := sales.ActWithDetail(ctx, s.Sales, c, command, "pay", id, checkout)
	permits.releaseUnused(ctx, err)
	if err != nil {
		return booking.Started{}, err
	}
	provider = cmp.Or(provider, checkout.Provider) // for a replay
	if p := startedPayment(b, provider); p != nil && p.AtProvider() && private.Of(p).Page == "" {
		b, err = s.openPage(ctx, p.ID)
		if fault.CodeOf(err) == fault.Unavailable {
			err = noPage(err) // the attempt is stored, and the hold extended
		}
		if err != nil {
			return booking.Started{}, err
		}
	}
	started := booking.Started{Booking: b, ExpiresAt: b.ExpiresAt}
	if p := startedPayment(b, provider); p != nil {
		started.ID, started.Provider, started.Status, started.URL = p.ID, p.Provider, p.Status, p.URL
	}
	return started, nil
}

// startedPayment returns the latest attempt with a provider, or with any for "". A free booking has none.
func startedPayment(b *booking.Booking, provider string) *booking.Payment {
	for i, p := range slices.Backward(b.Payments) {
		if b.Total > 0 && p.Provider != booking.External && (provider == "" || p.Provider == provider) {
			return &b.Payments[i]
		}
	}
	return nil
}

// withDefaults checks a checkout's choices and fills in their defaults.
func (s *Service) withDefaults(
	caller access.Caller, c booking.Checkout, cinema *catalog.Cinema, b *booking.Booking,
) (booking.Checkout, error) {
	if b.Total == 0 || b.Status != booking.Pending {
		return c, nil
	}
	methods := s.MethodsFor(caller, cinema)
	if tests := s.testMethods(cinema); !s.mayTest(caller) && len(tests) > 0 && (len(methods) == 0 || slices.Contains(tests, c.Provider)) {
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
		return c, fault.New(fault.Invalid, "%s takes payment by %s, and not by %.40q", cinema.Name, strings.Join(methods, " or "), c.Provider)
	case c.Provider == booking.Counter:
		c.ReturnURL = ""
	case c.ReturnURL == "":
		c.ReturnURL = s.ReturnLink(b.ID)
		if c.ReturnURL == "" {
			return c, fault.New(fault.Invalid, "give a return_url, as this server has no public URL of its own")
		}
	case !s.registered(c.ReturnURL):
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
func (s *Service) openPage(ctx context.Context, id booking.EntryID) (*booking.Booking, error) {
	b, show, err := s.Sales.Booking(ctx, access.System(), id.Booking)
	if err != nil {
		return nil, err
	}
	p := b.Payment(id)
	if private.Of(p).Page != "" {
		return b, nil
	}
	provider, err := s.provider(p.Provider)
	if err != nil || !p.Open() {
		return nil, noPage(err)
	}
	if payment.InTestMode(provider) != p.Test {
		return nil, noPage(errors.New("the account's keys were changed meanwhile"))
	}
	call, cancel := context.WithTimeout(ctx, providerTimeout)
	defer cancel()
	// Any change to the booking abandons the attempt, so these fields are the same on every call.
	page, failure := provider.Open(call, payment.Attempt{
		ID: id.String(), Amount: p.Amount, Currency: p.Currency, Email: b.Email,
		Description: fmt.Sprintf("%s, %s, %s: %s",
			show.Movie.Title, show.Cinema.Name, show.Start.Format("2 Jan 15:04"), strings.Join(b.Seats, " ")),
		ReturnURL: private.Of(p).ReturnURL, StartedAt: p.CreatedAt, Deadline: private.Of(p).Deadline,
	})
	if failure != nil && !errors.Is(failure, payment.ErrRefused) {
		return nil, noPage(failure)
	}
	b, err = s.decide(context.WithoutCancel(ctx), id.Booking, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
		switch {
		case errors.Is(failure, payment.ErrTooSmall):
			return show.Waive(b, id)
		case failure != nil:
			return show.NotOpened(b, id), nil
		}
		return show.Opened(b, id, page), nil
	})
	if err != nil {
		return nil, err
	}
	p = b.Payment(id)
	switch {
	case p.URL != "", p.Status == booking.PaymentSuccess, b.Total == 0:
		return b, nil
	case failure != nil:
		return nil, fault.New(fault.ProviderFailed, "the payment provider refuses this payment, and nothing was charged; "+
			"pay another way, or contact the cinema").Because(failure)
	}
	return nil, noPage(nil)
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
func (s *Service) decide(
	ctx context.Context, id booking.ID, rule func(*rules.Show, *booking.Booking) (*booking.Booking, error),
) (*booking.Booking, error) {
	return engine.Do(ctx, s.Engine, access.On(access.System(), id, rule))
}
