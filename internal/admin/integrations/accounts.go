package integrations

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/payment"
	"github.com/usher-cinema/usher/payment/razorpay"
	"github.com/usher-cinema/usher/payment/stripe"
)

// The accounts that can be stored.
const (
	Stripe   = "stripe"
	Razorpay = "razorpay"
)

const (
	// trialTimeout bounds how long the owner waits for a service.
	trialTimeout = 20 * time.Second
	// trialAmount, in minor units, stands in where a cinema has no price above zero, which no provider would take.
	trialAmount = 100_000
)

// Account is the credentials for a payment provider. Only Razorpay's have a KeyID.
type Account struct {
	KeyID         string `json:"key_id,omitempty"`
	Key           string `json:"key"`
	WebhookSecret string `json:"webhook_secret,omitempty"`
}

// inTestMode is false for an account that has no keys.
func (a Account) inTestMode(name string) bool {
	provider, err := a.open(name, Network{})
	return err == nil && payment.InTestMode(provider)
}

func (a Account) open(name string, n Network) (payment.Provider, error) {
	switch name {
	case Stripe:
		return stripe.New(stripe.Config{Key: a.Key, WebhookSecret: a.WebhookSecret, BaseURL: n.BaseURLs[name]})
	case Razorpay:
		return razorpay.New(razorpay.Config{KeyID: a.KeyID, KeySecret: a.Key, WebhookSecret: a.WebhookSecret, BaseURL: n.BaseURLs[name]})
	}
	return nil, errors.New("there is no such provider")
}

// Trial is the payment that an account is tried with. Its page is opened and closed again, and nobody pays.
type Trial struct {
	Cinema    *catalog.Cinema
	ReturnURL string
	At        time.Time
}

var (
	errFixed    = fault.New(fault.Invalid, "this is set where Usher is started, and can only be changed there")
	errNoCinema = fault.New(fault.Invalid, "add a cinema first, since an account is tried in its currency")
)

// SetAccount stores credentials if they work. Those that are left empty stay as they are.
// It refuses keys that cannot see the payments taken so far, as those could then never be refunded.
func (s *Service) SetAccount(ctx context.Context, name string, a Account, trial Trial) error {
	if s.InUse().Paused {
		return errPaused
	}
	if s.Fixed.Providers[name] != nil {
		return errFixed
	}
	stored, err := s.Stored(ctx)
	if err != nil {
		return err
	}
	old := stored.Accounts[name]
	a = Account{cmp.Or(a.KeyID, old.KeyID), cmp.Or(a.Key, old.Key), cmp.Or(a.WebhookSecret, old.WebhookSecret)}
	if err := names.CheckText("a key", a.KeyID+a.Key+a.WebhookSecret, 1000); err != nil {
		return err
	}
	provider, err := a.open(name, s.network)
	if err != nil {
		return fault.New(fault.Invalid, "%v", err)
	}
	if err := try(ctx, provider, trial); err != nil {
		return err
	}
	page, err := s.paymentStore.RealPage(ctx, name)
	if err != nil {
		return err
	}
	unseen := checkSameAccount(ctx, provider, page)
	if unseen != nil && !old.inTestMode(name) {
		return unseen
	}
	return s.edit(ctx, func(stored *Stored) error {
		if unseen != nil {
			stored.RetiredKeys[name] = old
		}
		stored.Accounts[name] = a
		return nil
	})
}

// checkSameAccount fails if keys are not of the account that has a page, which may be empty.
func checkSameAccount(ctx context.Context, provider payment.Provider, page string) error {
	if page == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()
	if _, err := provider.Check(ctx, page); err != nil {
		return fault.New(fault.Invalid, "these keys cannot see the payments taken so far, which could then not be refunded: "+
			"use keys of the same account. It said: %v", err)
	}
	return nil
}

// TryAccount tries an account that is in use.
func (s *Service) TryAccount(ctx context.Context, name string, trial Trial) error {
	if s.InUse().Paused {
		return errPaused
	}
	provider := s.InUse().Providers[name]
	if provider == nil {
		return fault.New(fault.NotFound, "there is no payment account %.40q", name)
	}
	if trial.Cinema == nil {
		return errNoCinema
	}
	return s.recordTrial(name, try(ctx, provider, trial))
}

func try(ctx context.Context, provider payment.Provider, trial Trial) error {
	if trial.Cinema == nil {
		return errNoCinema
	}
	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()
	attempt := payment.Attempt{
		ID: "trial-" + strings.ToLower(rand.Text()), Currency: trial.Cinema.Currency, Description: "A trial, which nobody pays",
		ReturnURL: trial.ReturnURL, StartedAt: trial.At, Deadline: trial.At.Add(time.Minute),
	}
	for _, price := range trial.Cinema.Prices {
		attempt.Amount = max(attempt.Amount, price)
	}
	attempt.Amount = cmp.Or(attempt.Amount, trialAmount)
	page, err := provider.Open(ctx, attempt)
	if err == nil {
		err = provider.Close(ctx, page.ID)
	}
	if err == nil {
		_, err = provider.Check(ctx, page.ID)
	}
	if err != nil {
		return fault.New(fault.ProviderFailed, "a trial payment page could not be made: %v", err)
	}
	return nil
}

// RemoveAccount forgets credentials, unless real payments still depend on them.
func (s *Service) RemoveAccount(ctx context.Context, name string) error {
	page, err := s.paymentStore.RealPage(ctx, name)
	if err != nil {
		return err
	}
	return s.edit(ctx, func(stored *Stored) error {
		switch account := stored.Accounts[name]; {
		case page == "":
		case account.inTestMode(name):
			stored.RetiredKeys[name] = account
		default:
			return fault.New(fault.Invalid, "this account is still needed for refunds and disputes. "+
				"To stop taking payments with it, untick it in each cinema's policies")
		}
		delete(stored.Accounts, name)
		return nil
	})
}

// verifyTimeout bounds how long a page waits to hear from the providers.
const verifyTimeout = 5 * time.Second

// recordTrial remembers how the trial of a service that was given at the start has ended. Any other is tried before it is stored.
func (s *Service) recordTrial(name string, outcome error) error {
	if s.Fixed.Providers[name] != nil || s.Fixed.Observers[name] != nil {
		s.trials.Store(name, outcome)
	}
	return outcome
}

// FailedTrial is why a service's last trial on this server failed, if it did.
func (s *Service) FailedTrial(name string) error {
	outcome, _ := s.trials.Load(name)
	err, _ := outcome.(error)
	return err
}

// BrokenAccounts asks each provider whether it accepts its keys. It names those that do not, or whose last trial failed.
func (s *Service) BrokenAccounts(ctx context.Context) map[string]error {
	ctx, cancel := context.WithTimeout(ctx, verifyTimeout)
	defer cancel()
	broken := map[string]error{}
	var asking sync.WaitGroup
	var mu sync.Mutex
	for name, provider := range s.InUse().Providers {
		asking.Go(func() {
			err := s.FailedTrial(name)
			if verifiable, ok := provider.(payment.Verifiable); ok && err == nil {
				err = verifiable.Verify(ctx)
			}
			mu.Lock()
			defer mu.Unlock()
			if err != nil {
				broken[name] = err
			}
		})
	}
	asking.Wait()
	return broken
}
