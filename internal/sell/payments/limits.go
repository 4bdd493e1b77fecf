package payments

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/throttle"
)

// startCost is what starting a payment may cost a member of the public. Which of the two it is depends on the booking.
type startCost struct{ message, page *throttle.Permit }

func (s *Service) deposit(ctx context.Context, client string) startCost {
	return startCost{s.Sales.Limits.Messages.Acquire(ctx, client, 1), s.Sales.Limits.Payments.Acquire(ctx, client, 1)}
}

// charge counts a message where one goes out although no money has come.
func (c startCost) charge(b *booking.Booking, provider string) (*booking.Booking, error) {
	deposit := c.page
	if b.Total == 0 || provider == booking.Counter {
		deposit = c.message
	}
	if err := deposit.Use(1); err != nil {
		return nil, err
	}
	return b, nil
}

func (c startCost) settle(ctx context.Context, outcome error) {
	c.message.ReleaseUnused(ctx, outcome)
	c.page.ReleaseUnused(ctx, outcome)
}
