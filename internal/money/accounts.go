package money

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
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
