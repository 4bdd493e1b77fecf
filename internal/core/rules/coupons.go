package rules

import (
	"cmp"
	"errors"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/names"
)

const maxCouponLength = 64

// couponOf returns b's coupon as it stands, or nil if b has none.
func (s *Show) couponOf(b *booking.Booking) (*Coupon, error) {
	if b.Coupon == "" {
		return nil, nil
	}
	if err := names.CheckText("the coupon code", b.Coupon, maxCouponLength); err != nil {
		return nil, err
	}
	coupon, err := s.coupon(b.Coupon)
	switch {
	case errors.Is(err, errWanted):
		if b.Coupon == s.limitedCoupon && !slices.ContainsFunc(private.Of(b).Claims, isPassUse) { // passes are locked first
			_ = s.lockClaims([]private.Claim{{Key: couponPrefix + b.Coupon}})
		}
	case coupon != nil && coupon.Uses > 0 && coupon.UsesPerBuyer == 0:
		s.limitedCoupon = b.Coupon
	case b.Coupon == s.limitedCoupon:
		s.limitedCoupon = ""
	}
	return coupon, err
}

// claimCoupon adds b's claims on a coupon, which may be nil.
func claimCoupon(b *booking.Booking, coupon *Coupon) error {
	if coupon == nil {
		return nil
	}
	if coupon.Uses > 0 {
		addClaim(b, private.Claim{Key: couponPrefix + coupon.Code, Amount: 1, Limit: coupon.Uses - coupon.Unclaimed})
	}
	if coupon.UsesPerBuyer == 0 {
		return nil
	}
	switch {
	case b.Buyer == "" && b.Account() == "":
		return fault.New(fault.CouponRefused, "the code %s is limited for each buyer, so it needs an email address", coupon.Code)
	case !hasVerifiedAccount(b):
		return fault.New(fault.CouponRefused, "the code %s is limited for each buyer, so sign in to use it", coupon.Code).
			Because(fault.SignInRequired)
	}
	addClaim(b, private.Claim{Key: couponByKey(coupon.Code, b.Account()), Amount: 1, Limit: coupon.UsesPerBuyer})
	if names.RefEmail(b.Account()) != "" {
		addClaim(b, private.Claim{Key: couponMailboxKey(coupon.Code, b.Account()), Amount: 1, Limit: coupon.UsesPerBuyer})
	}
	return nil
}

// ClaimsCoupon reports whether the allowance of b's coupon counts it.
func ClaimsCoupon(b *booking.Booking) bool {
	return slices.ContainsFunc(private.Of(b).Claims, func(c private.Claim) bool { return c.Key == couponPrefix+b.Coupon })
}

// recheckCoupon judges a hold by its coupon as that stands now, and returns the claims that the hold then has.
// A coupon that has become more generous leaves the price alone.
func (s *Show) recheckCoupon(hold *booking.Booking) ([]private.Claim, error) {
	coupon, err := s.couponOf(hold)
	switch {
	case errors.Is(err, fault.CouponRefused):
		return nil, fault.New(fault.CouponRefused, "the code %s has been withdrawn", hold.Coupon)
	case err != nil, coupon == nil:
		return private.Of(hold).Claims, err
	}
	b := hold.Clone()
	// A buyer whose show the cinema has moved to another day keeps the discount.
	if hold.Moves == nil {
		err = s.discount(b, hold.Lines, coupon)
	}
	if total, _ := money.Total(b.Lines); err != nil || total > hold.Total {
		changed := fault.New(fault.CouponRefused, "the terms of the code %s have changed: apply it again, or remove it", hold.Coupon)
		refusal, _ := errors.AsType[*fault.Error](err)
		return nil, cmp.Or(refusal, changed.Because(err))
	}
	private.Of(b).Claims = slices.DeleteFunc(slices.Clone(private.Of(hold).Claims), isCouponUse)
	err = claimCoupon(b, coupon)
	return private.Of(b).Claims, err
}
