package payments

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/sales"
)

// Stop closes the page on which a hold can be paid, and keeps the hold. If the page
// turns out to be paid, the booking comes back confirmed. What the provider does not answer is left to the worker.
func (s *Service) Stop(ctx context.Context, c access.Caller, id booking.ID) (*booking.Booking, error) {
	type withPage = rules.WithDetail[*booking.Payment]
	command := access.On(c, id, func(show *rules.Show, hold *booking.Booking) (withPage, error) {
		b, err := show.StopPayment(hold)
		return withPage{Booking: b, Detail: hold.OpenPage()}, err
	})
	b, open, err := sales.ActWithDetail(ctx, s.Sales, c, command, "stop-payment", id)
	if err != nil || open == nil {
		return b, err
	}
	if provider := s.Providers()[open.Provider]; provider != nil {
		call, cancel := context.WithTimeout(ctx, glanceTimeout)
		defer cancel()
		_ = provider.Close(call, private.Of(open).Page) // the worker tries again
	}
	return s.glance(ctx, b, open), nil
}
