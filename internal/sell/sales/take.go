package sales

import (
	"context"
	"errors"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/core/throttle"
	"github.com/usher-cinema/usher/seatlock"
)

// taking is what a request that makes or changes a hold has in hand while it is decided.
// For a trusted caller on a server without a locker, that is nothing.
type taking struct {
	seats, guess *throttle.Permit
	claim        *seatlock.Claim
}

func (s *Service) beginTaking(ctx context.Context, c *access.Caller, show catalog.ID, r *booking.Request) (t taking) {
	if c.Client != "" {
		t.seats = s.Limits.Seats.Acquire(ctx, c.Client, max(len(r.Seats), r.Count))
		if r.Coupon != nil && strings.TrimSpace(*r.Coupon) != "" {
			t.guess = s.Limits.Coupons.Acquire(ctx, c.Client, 1)
		}
	}
	t.claim = s.Locks.take(ctx, show, r.Seats)
	return t
}

// decide makes a hold or, if there is one already, changes it.
func (t taking) decide(show *rules.Show, who rules.Holder, hold *booking.Booking, r *booking.Request) (b *booking.Booking, err error) {
	// Once the guesses are used up, a right code must be refused just as a wrong one is.
	if t.guess != nil && (hold == nil || !strings.EqualFold(hold.Coupon, strings.TrimSpace(*r.Coupon))) {
		if err := t.guess.Use(1); err != nil {
			return nil, err
		}
	}
	if hold == nil {
		b, err = show.Hold(who, r)
	} else {
		b, err = show.Change(who, hold, r)
	}
	if err == nil {
		err = t.seats.Use(len(b.Seats) - len(rules.SeatsOf(hold)))
	}
	if err != nil {
		return nil, t.seats.LongerWait(err)
	}
	return b, nil
}

func (s *Service) endTaking(ctx context.Context, t taking, outcome error) {
	s.Locks.release(ctx, t.claim)
	t.seats.ReleaseUnused(ctx, outcome)
	if !errors.Is(outcome, fault.CouponRefused) || errors.Is(outcome, fault.SignInRequired) {
		t.guess.ReleaseAll(ctx)
	}
}
