package rules

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/names"
)

// checkClaims checks that there is enough left for each of some claims on coupons, points and passes.
// Others are those of the holds that are confirmed together with b.
func (s *Show) checkClaims(b *booking.Booking, claims, others []private.Claim) error {
	claims = keepClaims(claims, func(c private.Claim) bool { return !isReservedSeats(c) })
	if err := s.lockClaims(claims); err != nil {
		return err
	}
	for _, claim := range claims {
		left, allowance := s.available(b.ID, claim), s.records.Allowances[claim.Key]
		if together := claimed(others, claim.Key); together > 0 {
			left = min(left, claim.Limit-allowance.Unclaimed+allowance.Granted-allowance.Spent+allowance.pooled()-together)
		}
		switch {
		case claim.Amount <= left:
		case allowance.Unlisted > 0: // some of that may have lapsed, or be b's own
			s.records.Wanted.Allowances = append(s.records.Wanted.Allowances, claim.Key)
			return errWanted
		case isPoints(claim):
			return fault.New(fault.NotEnoughPoints, "only %d points are left to spend", max(0, left))
		case isPassUse(claim):
			return passUsedUp(passOf(b, claim), left)
		case isBuyersCouponUse(claim):
			return fault.New(fault.CouponRefused, "the code %s has been used as often as it can be by one buyer", b.Coupon)
		default:
			return fault.New(fault.CouponRefused, "the code %s has been used as often as it can be", b.Coupon)
		}
	}
	return nil
}

// available is how much a claim of a booking or an order can have. The allowance must be locked.
func (s *Show) available(to booking.ID, claim private.Claim) int64 {
	allowance := s.records.Allowances[claim.Key]
	// Once a limit is lowered, more holds may have set a use aside than there are uses. Whoever pays first has it.
	if isCouponUse(claim) && allowance.Reserved[to].ExpiresAt.After(s.now) {
		return claim.Limit - allowance.Unclaimed - allowance.Spent + allowance.pooled()
	}
	return claim.Limit - allowance.Unclaimed + allowance.Left(to, s.now)
}

func claimed(claims []private.Claim, key string) (amount int64) {
	for _, claim := range claims {
		if claim.Key == key {
			amount += claim.Amount
		}
	}
	return amount
}

func addClaim(b *booking.Booking, claim private.Claim) {
	private.Of(b).Claims = append(private.Of(b).Claims, claim)
}

// returnPoints gives back points that b has spent. It returns the key of their account, or "" if there is none.
func returnPoints(b *booking.Booking, points int64) (key string) {
	claims := private.Of(b).Claims
	i := slices.IndexFunc(claims, isPoints)
	if i < 0 {
		return ""
	}
	claims[i].Amount -= points
	return claims[i].Key
}

// hasVerifiedAccount reports whether b's buyer has signed in, or a trusted caller has named them.
// Anybody can type an email address, and a partner's word for one must not spend its owner's points.
func hasVerifiedAccount(b *booking.Booking) bool {
	return !names.IsGuestRef(b.Buyer) && b.Account() != "" && (b.Buyer != "" || private.Of(b).Source == "")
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
