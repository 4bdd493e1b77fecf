package payments

import (
	"context"

	"github.com/usher-cinema/usher/internal/core/throttle"
)

// startPermits are what a member of the public may need to start a payment. Which of the two is used depends on the order.
type startPermits struct{ message, page *throttle.Permit }

func (s *Service) acquirePermits(ctx context.Context, client string) startPermits {
	return startPermits{s.Sales.Limits.Messages.Acquire(ctx, client, 1), s.Sales.Limits.Payments.Acquire(ctx, client, 1)}
}

// charge counts a page, or a message where one goes out although no money has come.
func (c startPermits) charge(message bool) error {
	if message {
		return c.message.Use(1)
	}
	return c.page.Use(1)
}

func (c startPermits) releaseUnused(ctx context.Context, outcome error) {
	c.message.ReleaseUnused(ctx, outcome)
	c.page.ReleaseUnused(ctx, outcome)
}
