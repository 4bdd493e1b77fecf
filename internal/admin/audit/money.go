package audit

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// checkMoney checks that every payment ended in tickets or a refund.
func (a *auditor) checkMoney(ctx context.Context, b *booking.Booking) error {
	var purchases, paid int64
	exchanged := len(b.Payments) > 0 && b.Payments[0].Provider == booking.Exchange
	for i := range b.Payments {
		p := &b.Payments[i]
		a.Payments++
		owed, waiting := refundsOf(b, p)
		var received int64
		if p.Status == booking.PaymentSuccess {
			received = p.Amount
		}
		switch {
		case owed > received:
			a.breach("payment %s brought %d, but its refunds add up to %d", p.ID, received, owed)
		case p.Status != booking.PaymentSuccess:
		case p.Unused != "" && owed < received && !p.Test:
			a.breach("payment %s bought nothing, but only %d of its %d is owed back", p.ID, owed, received)
		case p.Unused == "" && (p.Amount != b.Total && !exchanged || p.Currency != b.Currency):
			a.breach("payment %s of %d %s bought booking %s, whose total is %d %s", p.ID, p.Amount, p.Currency, b.ID, b.Total, b.Currency)
		}
		if p.Status == booking.PaymentSuccess && p.Unused == "" {
			purchases, paid = purchases+1, paid+p.Amount
		}
		if waiting || p.Status == booking.PaymentPending && private.Of(p).Page != "" {
			watched, err := a.books.HasJob(ctx, rules.PaymentWorker(p.Provider), rules.Attempt(b.Payments, p).String())
			if err != nil {
				return err
			}
			if !watched {
				a.breach("payment %s is waiting for its provider, but nothing is watching it", p.ID)
			}
		}
	}
	hadTickets := b.HadTickets()
	switch {
	case exchanged && paid != b.Total:
		a.breach("booking %s has the total %d, but %d was carried over and paid for it", b.ID, b.Total, paid)
	case purchases > 1 && !exchanged:
		a.breach("booking %s was paid for %d times, and nothing is owed back", b.ID, purchases)
	case purchases == 0 && hadTickets && b.Total > 0:
		a.breach("booking %s got tickets without a payment", b.ID)
	case purchases == 1 && !hadTickets:
		a.breach("booking %s is %s, but its payment ended in neither tickets nor a refund", b.ID, b.Status)
	}
	return nil
}

// refundsOf adds up what is owed back from a payment, and reports whether Usher has any still to send.
func refundsOf(b *booking.Booking, p *booking.Payment) (owed int64, waiting bool) {
	for _, r := range b.Refunds {
		if r.Payment != p.ID || r.Status == booking.RefundVoid {
			continue
		}
		owed += r.Amount
		waiting = waiting || r.Status == booking.RefundDue && !r.ByHand
	}
	return owed, waiting
}
