package payments

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
)

// maxCarried bounds the unpaid refunds of exchanged bookings that are followed back for one page of a list.
const maxCarried = 1000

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
		old, _, err := s.Sales.Booking(ctx, access.System(), carried.Booking)
		if err != nil {
			return nil, err
		}
		p = old.Purchase()
		origins = append(origins, Origin{p, old})
	}
	return origins, nil
}

// alreadyReturned reports whether money that was carried over has since gone back by another way. Paying its refund would then pay twice.
func (s *Service) alreadyReturned(ctx context.Context, p *booking.Payment) (bool, error) {
	origins, err := s.Origins(ctx, p)
	return slices.ContainsFunc(origins, func(o Origin) bool { return o.Disputed > 0 || o.Booking.Refundable(o.Payment) < 0 }), err
}

// Standing returns a copy of a booking in which each due refund of money that went back is withheld.
// That is not stored, since it follows from another booking, which may be at another show.
func (s *Service) Standing(ctx context.Context, b *booking.Booking) (*booking.Booking, error) {
	b = b.Clone()
	for i, r := range b.Refunds {
		if r.Status != booking.RefundDue {
			continue
		}
		gone, err := s.alreadyReturned(ctx, b.Payment(r.Payment))
		if err != nil {
			return nil, err
		}
		if gone {
			b.Refunds[i].Status = booking.RefundWithheld
		}
	}
	return b, nil
}

// withheldAfterExchanges lists the refunds that are stored as due, and that Standing withholds.
func (s *Service) withheldAfterExchanges(
	ctx context.Context, cinemas []catalog.ID, after booking.EntryID,
) (withheld []booking.EntryID, err error) {
	carried, err := s.PaymentStore.ListCarriedRefunds(ctx, cinemas, after, maxCarried)
	if err != nil {
		return nil, err
	}
	for _, r := range carried {
		b, _, err := s.Sales.Booking(ctx, access.System(), r.Booking)
		if err == nil {
			b, err = s.Standing(ctx, b)
		}
		if err != nil {
			return nil, err
		}
		if b.Refund(r.ID).Status == booking.RefundWithheld {
			withheld = append(withheld, r.ID)
		}
	}
	return withheld, nil
}
