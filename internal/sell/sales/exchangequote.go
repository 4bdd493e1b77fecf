package sales

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
)

// ExchangeQuote is QuoteExchange for callers outside Usher, who must not be given the id of a booking that does not exist.
func (s *Service) ExchangeQuote(ctx context.Context, c access.Caller, id booking.ID, swap booking.Swap) (booking.ExchangeQuote, error) {
	b, balance, err := s.QuoteExchange(ctx, c, id, swap)
	if err != nil {
		return booking.ExchangeQuote{}, err
	}
	return booking.ExchangeQuote{Show: b.Show, Seats: b.Seats, Total: b.Total, Credit: b.Credit, Balance: balance, Currency: b.Currency}, nil
}
