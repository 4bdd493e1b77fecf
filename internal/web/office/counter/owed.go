package counter

import (
	"cmp"
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/text/display"
)

// debt is a refund that waits for staff or is withheld from them, with the way in which its money first came.
type debt struct {
	booking.Refund
	PaidBy string
}

// debts lists those of a booking, and what is still owed for the exchange that made it.
func (s counter) debts(ctx context.Context, b *booking.Booking) (debts []debt, err error) {
	bookings := []*booking.Booking{b}
	origins, err := s.Payments.Origins(ctx, b.Purchase())
	if err != nil {
		return nil, err
	}
	if len(origins) > 0 {
		bookings = append(bookings, origins[0].Booking)
	}
	for _, of := range bookings {
		if of, err = s.Payments.Standing(ctx, of); err != nil {
			return nil, err
		}
		for _, r := range of.Refunds {
			if !r.ByHand || r.Status == booking.RefundPaid || r.Status == booking.RefundVoid || of.ID != b.ID && r.Reason != booking.CheaperSeats {
				continue
			}
			p := of.Payment(r.Payment)
			if p.Test {
				continue
			}
			if p.Provider == booking.Exchange {
				p = origins[len(origins)-1].Payment
			}
			debts = append(debts, debt{r, cmp.Or(ways[p.Provider], "through "+display.Label(p.Provider))})
		}
	}
	return debts, nil
}
