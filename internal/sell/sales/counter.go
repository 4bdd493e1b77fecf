package sales

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// Collect confirms a hold whose total the caller takes as [booking.Cash] or by [booking.Card].
func (s *Service) Collect(ctx context.Context, c access.Caller, id booking.ID, method string, total int64) (*booking.Booking, error) {
	command := access.On(c, id, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
		return show.Collect(b, total, rules.Till{Method: method, Staff: c.Staff})
	})
	command.Urgent = true
	return s.Act(ctx, c, command, "collect", id, method, total)
}

// Resend has tickets sent again, to a corrected contact if the request has one.
func (s *Service) Resend(ctx context.Context, c access.Caller, id booking.ID, r *booking.Request) (*booking.Booking, error) {
	return s.Act(ctx, c, access.On(c, id, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
		return show.Resend(b, r)
	}), "resend", id, r)
}

// Exchange swaps tickets for others, and returns the new booking. The buyer ends with the old or the new, and never with neither.
func (s *Service) Exchange(ctx context.Context, c access.Caller, id booking.ID, swap rules.Swap) (*booking.Booking, error) {
	return do(ctx, s, c, exchange(c, id, swap, func(x *rules.PricedExchange) (*booking.Booking, error) {
		return x.Complete(swap.Balance, rules.Till{Method: swap.Method, Staff: c.Staff})
	}), "exchange", id, swap)
}

// QuoteExchange returns the booking that an exchange would make now, and its balance.
func (s *Service) QuoteExchange(ctx context.Context, c access.Caller, id booking.ID, swap rules.Swap) (*booking.Booking, int64, error) {
	type withBalance = rules.WithDetail[int64]
	quote, err := engine.Read(ctx, s.engine, exchange(c, id, swap, func(x *rules.PricedExchange) (withBalance, error) {
		return withBalance{Booking: x.New, Detail: x.Balance()}, nil
	}))
	return quote.Booking, quote.Detail, err
}

// exchange is the command that prices an exchange and then finishes it. The new booking's show comes first, to keep the key.
func exchange[T any](c access.Caller, id booking.ID, swap rules.Swap, finish func(*rules.PricedExchange) (T, error)) engine.Command[T] {
	return engine.Command[T]{Shows: []catalog.ID{swap.Show, id.Show}, DecideAll: func(shows []*rules.Show) (none T, _ error) {
		to, from := shows[0], shows[1]
		b, err := c.Booking(from, id)
		if err != nil {
			return none, err
		}
		x, err := from.Exchange(b, to, swap)
		if err != nil {
			return none, err
		}
		return finish(x)
	}}
}
