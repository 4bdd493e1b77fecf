package rules

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/pricing"
)

// applyOffers gives b the request's coupon and points, and claims what the two use up.
func (s *Show) applyOffers(b *booking.Booking, tickets int, r *booking.Request) error {
	if r.Coupon != nil {
		b.Coupon = strings.ToUpper(strings.TrimSpace(*r.Coupon))
	}
	if r.Points != nil {
		b.Points = *r.Points
	}
	coupon, err := s.couponOf(b)
	if err != nil {
		return err
	}
	if err := s.price(b, tickets, coupon); err != nil {
		return err
	}
	if err := claimCoupon(b, coupon); err != nil {
		return err
	}
	return s.checkOffers(b, private.Of(b).Claims)
}

// price takes the discount off the first lines of b, which are its tickets, and then points off all lines.
func (s *Show) price(b *booking.Booking, tickets int, coupon *Coupon) error {
	private.Of(b).Claims = keepClaims(private.Of(b).Claims, isReservedSeats)
	for i := range b.Lines {
		b.Lines[i].Discount, b.Lines[i].Points = 0, 0
	}
	if err := s.applyDiscount(b, b.Lines[:tickets], coupon); err != nil {
		return err
	}
	s.makePayable(b)
	return s.applyPoints(b)
}

func (s *Show) applyDiscount(b *booking.Booking, tickets []booking.Line, coupon *Coupon) error {
	order := pricing.Order{Show: s.Show, At: b.CreatedAt, Tickets: make([]int64, len(tickets))}
	for i := range tickets {
		order.Tickets[i] = tickets[i].Price
	}
	if coupon != nil {
		order.Coupon = &coupon.Coupon
	}
	discount, err := s.policies.Discounts.Discount(order)
	if err != nil {
		return err
	}
	if discount < 0 {
		return fmt.Errorf("the discount policy gave the amount %d", discount)
	}
	for i, share := range s.spreadInSteps(discount, order.Tickets) {
		tickets[i].Discount = share
	}
	return nil
}

// hasVerifiedAccount reports whether b's buyer has signed in, or a trusted caller has named them. Anybody can type an email address.
func hasVerifiedAccount(b *booking.Booking) bool {
	return !names.IsGuestRef(b.Buyer) && b.Account() != ""
}

func (s *Show) applyPoints(b *booking.Booking) error {
	switch {
	case b.Points == 0:
		return nil
	case b.Points < 0:
		return fault.New(fault.Invalid, "points cannot be negative")
	case !hasVerifiedAccount(b):
		return fault.New(fault.NotEnoughPoints, "only a buyer who has signed in can spend points")
	}
	claim := private.Claim{Key: PointsKey(b.Currency, b.Account())}
	for i, share := range s.spreadInSteps(s.spendablePoints(b), owedByLine(b)) {
		b.Lines[i].Points = share
		claim.Amount += share
	}
	private.Of(b).Claims = append(private.Of(b).Claims, claim)
	return nil
}

// spread shares an amount out in proportion to the weights. The shares add up
// to the amount exactly, or to the weights if those are less.
func spread(amount int64, weights []int64) []int64 {
	if amount == 0 {
		return nil
	}
	var rest int64
	for _, weight := range weights {
		rest += weight
	}
	amount = min(amount, rest)
	shares := make([]int64, len(weights))
	for i, weight := range weights {
		if weight > 0 {
			high, low := bits.Mul64(uint64(amount), uint64(weight))
			share, _ := bits.Div64(high, low, uint64(rest))
			shares[i] = int64(share)
		}
		amount, rest = amount-shares[i], rest-weight
	}
	return shares
}
