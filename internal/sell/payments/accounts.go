package payments

import (
	"iter"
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
