package sales

import (
	"context"
	"crypto/subtle"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/showstore"
)

// Sees reports whether a caller may know of a show. A hidden one is for its cinema's staff and own keys, and for whoever has its link.
func (s *Service) Sees(c *access.Caller, show, cinema catalog.ID, visibility catalog.Visibility, linkNumber int64) bool {
	if !visibility.Hidden() || c.Client == "" && c.Cinemas.Has(cinema) && !c.IsOutsider() {
		return true
	}
	return visibility == catalog.ByLink && subtle.ConstantTimeCompare([]byte(c.Link), []byte(s.ShowSecret(show, linkNumber))) == 1
}

// CheckVisible answers for a show that the caller may not know of as for one that does not exist.
func (s *Service) CheckVisible(c *access.Caller, show *catalog.Show) error {
	if s.Sees(c, show.ID, show.Cinema.ID, show.Visibility, show.LinkNumber) {
		return nil
	}
	return NoShow(show.ID)
}

// NoShow is the error for a show that does not exist, or must seem not to.
func NoShow(id catalog.ID) error { return showstore.NoShow(id) }

// VisibleSeats is [Service.Seats] for a caller who may be a member of the public.
func (s *Service) VisibleSeats(ctx context.Context, c access.Caller, show catalog.ID) (*rules.Snapshot, error) {
	seats, err := s.Seats(ctx, show)
	if err != nil {
		return nil, err
	}
	if err := s.CheckVisible(&c, seats.Show); err != nil {
		return nil, err
	}
	return seats, nil
}
