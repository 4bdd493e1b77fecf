package rules

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/private"
)

// claim checks, before a hold is paid for or confirmed, that its coupon and its points are still to be had.
// Either may have gone since the hold, and another show may have judged the hold's share of them lapsed.
// A refusal leaves b as it was.
func (s *Show) claim(b *booking.Booking) error {
	claims, err := s.recheckCoupon(b)
	if err == nil {
		err = s.checkOffers(b, claims)
	}
	if err == nil {
		private.Of(b).Claims = claims
	}
	return err
}

// checkOffers checks that there is enough left for each of some claims on coupons and points.
func (s *Show) checkOffers(b *booking.Booking, claims []private.Claim) error {
	offers := keepClaims(claims, func(c private.Claim) bool { return !isReservedSeats(c) })
	if err := s.lockClaims(offers); err != nil {
		return err
	}
	for _, claim := range offers {
		switch left := s.left(b.ID, claim); {
		case claim.Amount <= left:
		case isPoints(claim):
			return fault.New(fault.NotEnoughPoints, "only %d points are left to spend", max(0, left))
		default:
			return fault.New(fault.CouponRefused, "the code %s has been used as often as it can be", b.Coupon)
		}
	}
	return nil
}

// left is how much a claim of a booking can have. The allowance must be locked.
func (s *Show) left(to booking.ID, claim private.Claim) int64 {
	allowance := s.records.Allowances[claim.Key]
	// Once a limit is lowered, more holds may have set a use aside than there are uses. Whoever pays first has it.
	if isCouponUse(claim) && allowance.Reserved[to].ExpiresAt.After(s.now) {
		return claim.Limit - allowance.Unclaimed - allowance.Spent
	}
	return claim.Limit - allowance.Unclaimed + allowance.Left(to, s.now)
}

// keepClaims returns those that match, and nil for none.
func keepClaims(claims []private.Claim, match func(private.Claim) bool) (kept []private.Claim) {
	for _, claim := range claims {
		if match(claim) {
			kept = append(kept, claim)
		}
	}
	return kept
}
