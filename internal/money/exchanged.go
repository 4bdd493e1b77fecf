package money

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/sales"
)

// Origin is a payment with its booking.
type Origin struct {
	*booking.Payment
	Booking *booking.Booking
}

// Origins follows a payment that was carried over in exchanges back to the money itself, the latest step first.
// Any other payment has none.
func (s *Service) Origins(ctx context.Context, p *booking.Payment) (origins []Origin, err error) {
	for p != nil && p.Provider == booking.Exchange {
		carried, err := booking.ParseEntryID(p.Reference)
		if err != nil {
			return nil, err
		}
		old, _, err := s.Sales.Booking(ctx, sales.Caller{}, carried.Booking)
		if err != nil {
			return nil, err
		}
		p = old.Purchase()
		origins = append(origins, Origin{p, old})
	}
	return origins, nil
}

// checkStillOurs fails if money that was carried over has since gone back by another way. Paying its refund would then pay twice.
func (s *Service) checkStillOurs(ctx context.Context, p *booking.Payment) error {
	origins, err := s.Origins(ctx, p)
	for _, origin := range origins {
		if origin.Disputed > 0 || origin.Booking.Refundable(origin.Payment) < 0 {
			return fault.New(fault.RefundUnderWay, "these tickets were exchanged from booking %s, whose payment has since been "+
				"disputed or refunded at the provider. Do not pay this refund while that stands", origin.Booking.ID)
		}
	}
	return err
}
