package sales

import (
	"context"
	"errors"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// Collect confirms a hold whose total the caller takes as [booking.Cash] or by [booking.Card].
func (s *Service) Collect(ctx context.Context, c access.Caller, id booking.ID, method string, total int64) (*booking.Booking, error) {
	command := c.On(id, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
		return show.Collect(b, total, rules.Till{Method: method, Staff: c.Staff})
	})
	command.Urgent = true
	return s.Act(ctx, c, command, "collect", id, method, total)
}

// Resend has tickets sent again, to a corrected contact if the request has one.
func (s *Service) Resend(ctx context.Context, c access.Caller, id booking.ID, r *booking.Request) (*booking.Booking, error) {
	return s.Act(ctx, c, c.On(id, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
		return show.Resend(b, r)
	}), "resend", id, r)
}

// Exchange swaps tickets for others, and returns the new booking. The buyer ends with the old or the new, and never with neither.
func (s *Service) Exchange(ctx context.Context, c access.Caller, id booking.ID, swap rules.Swap) (*booking.Booking, error) {
	request, err := c.Request("exchange", id, swap)
	if err != nil {
		return nil, err
	}
	return s.exchange(ctx, c, id, swap, request, func(x *rules.PricedExchange) (*booking.Booking, error) {
		return x.Settle(swap.Balance, rules.Till{Method: swap.Method, Staff: c.Staff})
	})
}

var errOnlyQuoted = errors.New("the exchange was only quoted")

// QuoteExchange returns the booking that an exchange would make now, and its balance.
func (s *Service) QuoteExchange(ctx context.Context, c access.Caller, id booking.ID, swap rules.Swap) (*booking.Booking, int64, error) {
	var quoted *rules.PricedExchange
	_, err := s.exchange(ctx, c, id, swap, rules.Request{}, func(x *rules.PricedExchange) (*booking.Booking, error) {
		quoted = x
		return nil, errOnlyQuoted
	})
	if !errors.Is(err, errOnlyQuoted) {
		return nil, 0, err
	}
	return quoted.New, quoted.Balance(), nil
}

func (s *Service) exchange(ctx context.Context, c access.Caller, id booking.ID, swap rules.Swap, request rules.Request,
	finish func(*rules.PricedExchange) (*booking.Booking, error),
) (*booking.Booking, error) {
	return s.engine.DoAcross(ctx, engine.Across{Show: swap.Show, Other: id.Show, Request: request, Decide: func(to, from *rules.Show) (*booking.Booking, error) {
		return c.On(id, func(from *rules.Show, b *booking.Booking) (*booking.Booking, error) {
			x, err := from.Exchange(b, to, swap)
			if err != nil {
				return nil, err
			}
			return finish(x)
		}).Decide(from)
	}})
}
