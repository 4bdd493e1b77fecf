package payments

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/payment"
)

// usualPace is the purchases a second of a provider that does not say.
const usualPace = 20

// PurchasesPerSecond is how many buyers the slowest of a cinema's providers can serve, and 0 if it has none.
func (s *Service) PurchasesPerSecond(cinema *catalog.Cinema) (slowest float64) {
	for provider := range s.providersOf(cinema) {
		pace := float64(usualPace)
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
