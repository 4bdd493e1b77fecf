package payments

import (
	"cmp"
	"context"
	"crypto/rand"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/payment"
)

// WarnOfMissingAccounts logs each payment account that a cinema names and this server lacks, as it is probably mistyped.
func (s *Service) WarnOfMissingAccounts(cinema *catalog.Cinema) {
	for _, account := range cinema.Payments {
		if account != booking.Counter && s.Providers()[account] == nil {
			s.Logger.Warn("a cinema names a payment account that is not set up, so its buyers cannot pay that way",
				"cinema", cinema.Name, "account", account)
		}
	}
}

// providersOf yields the accounts through which a cinema's buyers can pay.
func (s *Service) providersOf(cinema *catalog.Cinema) iter.Seq[payment.Provider] {
	return func(yield func(payment.Provider) bool) {
		for name, provider := range s.Providers() {
			offered := slices.Contains(cinema.Payments, name) || len(cinema.Payments) == 0 && !isFurtherAccount(name)
			if offered && !yield(provider) {
				return
			}
		}
	}
}

// isFurtherAccount is true of a name with a hyphen. Such an account is only for the cinemas that name it.
func isFurtherAccount(name string) bool { return strings.Contains(name, "-") }

// Minimum is the least that all of a cinema's providers take, and 0 if it has none.
func (s *Service) Minimum(cinema *catalog.Cinema) (minimum int64) {
	for provider := range s.providersOf(cinema) {
		minimum = max(minimum, 1)
		if limited, ok := provider.(payment.Limited); ok {
			minimum = max(minimum, limited.Minimum(cinema.Currency))
		}
	}
	return minimum
}

// Choices lists the ways to pay that can be given to a cinema which now names these. A further account of a provider
// may hold another cinema's money, so only somebody who is trusted with every cinema can add one.
func (s *Service) Choices(named []string, everywhere bool) []string {
	accounts := s.Methods(&catalog.Cinema{})
	if everywhere {
		accounts = slices.Collect(maps.Keys(s.Providers()))
	}
	accounts = slices.DeleteFunc(append(accounts, named...), func(name string) bool { return name == booking.Counter })
	slices.Sort(accounts)
	return append(slices.Compact(accounts), booking.Counter)
}

// defaultPace is the purchases a second of a provider that does not say.
const defaultPace = 20

// PurchasesPerSecond is how many buyers the slowest of a cinema's providers can serve, and 0 if it has none.
func (s *Service) PurchasesPerSecond(cinema *catalog.Cinema) (slowest float64) {
	for provider := range s.providersOf(cinema) {
		pace := float64(defaultPace)
		if paced, ok := provider.(payment.Paced); ok {
			pace = paced.PurchasesPerSecond()
		}
		slowest = min(cmp.Or(slowest, pace), pace)
	}
	return slowest
}

// SharePace divides each account's rate limit among the servers that have the account.
// Call it every second or so, and from one goroutine.
func (s *Service) SharePace(ctx context.Context) error {
	paced := map[string]payment.Paced{}
	for account, provider := range s.Providers() {
		if p, ok := provider.(payment.Paced); ok {
			paced[account] = p
		}
	}
	if len(paced) == 0 {
		return nil
	}
	if s.server == "" {
		s.server = rand.Text()
	}
	others, err := s.PaymentStore.OtherServers(ctx, s.server, slices.Sorted(maps.Keys(paced)), s.Engine.Now())
	if err != nil {
		return err
	}
	for account, provider := range paced {
		provider.SharePace(1 + others[account])
	}
	return nil
}
