package payments

import (
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
)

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
