package waitroom

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
)

// EraseBuyers removes the record of which numbers some buyers drew. A place that a browser holds stays good.
func (s *Service) EraseBuyers(ctx context.Context, buyers []string) error {
	if len(buyers) == 0 {
		return nil
	}
	return s.store.DeletePlaces(ctx, func(show catalog.ID) (digests []string) {
		for _, buyer := range buyers {
			digests = append(digests, s.key.Digest(purpose("buyer", show), buyer))
		}
		return digests
	})
}
