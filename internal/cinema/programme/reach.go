package programme

import (
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

// Within returns the service for a caller who is limited to some cinemas, or with none to all.
// It adds no cinema, and changes neither another nor what they all share.
func (s *Service) Within(cinemas []catalog.ID) *Service {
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

// reach is the cinemas that a caller is limited to, if any.
type reach []catalog.ID

func (r reach) has(cinema catalog.ID) bool { return len(r) == 0 || slices.Contains(r, cinema) }

func (r reach) check(cinema catalog.ID) error {
	if !r.has(cinema) {
		return fault.New(fault.Forbidden, "this cinema is not among yours")
	}
	return nil
}

// refuseShared takes from the input what concerns every cinema.
func (r reach) refuseShared(in *input) {
	if len(r) == 0 {
		return
	}
	const why = "concerns every cinema, and you are limited to some"
	for _, release := range in.releases {
		in.problems.Add(release.Source, "the opening of %q %s", release.Title, why)
	}
	for _, coupon := range in.coupons {
		in.problems.Add("", "the coupon %s %s", coupon.Code, why)
	}
	in.releases, in.coupons = nil, nil
}
