package programme

import (
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
)

// Within returns the service for a caller. One who is limited to some cinemas
// adds no cinema, and changes neither another nor what they all share.
func (s *Service) Within(cinemas access.Cinemas) *Service {
	limited := *s
	limited.reach = cinemas
	return &limited
}

// Sharing returns the service for a limited caller who may, or may not, import movies and coupons all the same.
func (s *Service) Sharing(may bool) *Service {
	sharing := *s
	sharing.shares = may
	return &sharing
}

func checkCinema(allowed access.Cinemas, cinema catalog.ID) error {
	if !allowed.Has(cinema) {
		return fault.New(fault.Forbidden, "this cinema is not among yours")
	}
	return nil
}

// refuseShared takes from the input what concerns every cinema.
func (in *input) refuseShared() {
	const why = "concerns every cinema, and you are limited to some"
	for _, release := range in.releases {
		in.problems.Add(release.Source, "the opening of %q %s", release.Title, why)
	}
	for _, coupon := range in.coupons {
		in.problems.Add("", "the coupon %s %s", coupon.Code, why)
	}
	in.releases, in.coupons = nil, nil
}
