package money

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/sales"
)

// checkStillOurs follows a payment that was carried over in exchanges back to the money itself,
// and fails if that has since gone back by another way. Paying its refund would then pay twice.
func (s *Service) checkStillOurs(ctx context.Context, p *booking.Payment) error {
	if p.Provider != booking.Exchange {
		return nil
	}
	carried, err := booking.ParseEntryID(p.Reference)
	if err != nil {
		return err
	}
	old, _, err := s.Sales.Booking(ctx, sales.Caller{}, carried.Booking)
	if err != nil {
		return err
	}
	for origin := range old.Purchases {
		if origin.Disputed > 0 || old.Refundable(origin) < 0 {
			return fault.New(fault.RefundUnderWay, "these tickets were exchanged from booking %s, whose payment has since been "+
				"disputed or refunded at the provider. Do not pay this refund while that stands", old.ID)
		}
		if err := s.checkStillOurs(ctx, origin); err != nil {
			return err
		}
	}
	return nil
}
