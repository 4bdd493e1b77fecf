package messages

import (
	"fmt"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/reasons"
)

func (w writer) unused() *Message {
	b, p := w.Booking, w.Booking.Payment(w.Event.Payment)
	if p == nil {
		return nil
	}
	paid := w.money(p.Amount, p.Currency)
	why := reasons.WhyUnused(w.Event.Reason)
	refund, shortRefund := w.promise(p, p.Amount)
	m := &Message{
		Heading:    "We could not use your payment",
		Paragraphs: []string{fmt.Sprintf("We are sorry: your payment of %s bought no tickets, because %s.", paid, why), refund},
		Short:      fmt.Sprintf("We could not use your payment for %s: %s. %s", w.showing(), why, shortRefund),
	}
	switch {
	case w.Event.Reason == booking.ShowCalledOff, w.ShowCancelled:
	case b.Status == booking.Confirmed:
		m.Action = viewTickets
		m.Paragraphs = append(m.Paragraphs, "Another payment bought your tickets, and they are still valid.")
	case b.Status == booking.Pending && !b.Closing:
		m.Action = viewBooking
		m.Paragraphs = append(m.Paragraphs, fmt.Sprintf("We are holding your seats until %s, so you can still pay for them.",
			display.When(w.Show.Cinema, b.ExpiresAt)))
	default:
		m.Action = bookAgain
		m.Paragraphs = append(m.Paragraphs, "If the seats are still free, you can book them again.")
	}
	return m
}

// promise says how an amount comes back from a payment, in full and in short.
// Once a provider has failed with one refund of a payment, nothing is promised for the others.
func (w writer) promise(p *booking.Payment, amount int64) (full, short string) {
	money := w.money(amount, p.Currency)
	withheld := func(r booking.Refund) bool { return r.Payment == p.ID && r.Status == booking.RefundWithheld }
	if slices.ContainsFunc(w.Booking.Refunds, withheld) {
		return fmt.Sprintf("You are due %s. Your bank is disputing this payment, so we will refund only what it does not return to you.", money),
			fmt.Sprintf("You are due %s, less what your bank returns in its dispute.", money)
	}
	if !p.AtProvider() || slices.ContainsFunc(w.Booking.Refunds, func(r booking.Refund) bool { return r.Payment == p.ID && r.ByHand }) {
		return fmt.Sprintf("You are due a refund of %s. %s", money, askStaff), fmt.Sprintf("You are due %s back: please contact us.", money)
	}
	return fmt.Sprintf("We are refunding %s to the way you paid. You need not do anything, and we will tell you when it has been sent.", money),
		fmt.Sprintf("We are refunding %s.", money)
}

const askStaff = "Our staff will pay it back to you: please contact us or ask at the counter, and give the booking reference below."

func (w writer) refunded() *Message {
	r := w.Booking.Refund(w.Event.Refund)
	if r == nil || r.Status != booking.RefundPaid {
		return nil
	}
	money := w.money(r.Amount, r.Currency)
	how := fmt.Sprintf("We have refunded %s to the way you paid. Your bank may take a few days to show it.", money)
	if r.ByHand {
		how = fmt.Sprintf("Our staff have paid %s back to you.", money)
	}
	return &Message{
		Heading:    "Your refund is paid",
		Paragraphs: []string{how},
		Short:      fmt.Sprintf("We have refunded %s for %s.", money, w.showing()),
	}
}

// refundFailed takes back the promise of an automatic refund.
func (w writer) refundFailed() *Message {
	r := w.Booking.Refund(w.Event.Refund)
	if r == nil || r.Status != booking.RefundFailed {
		return nil
	}
	money := w.money(r.Amount, r.Currency)
	return &Message{
		Heading: "Your refund is delayed",
		Paragraphs: []string{
			fmt.Sprintf("We are sorry: we could not send %s back to the way you paid. The money is still yours.", money), askStaff,
		},
		Short: fmt.Sprintf("We could not send your refund of %s for %s. It is still yours: please contact us.", money, w.showing()),
	}
}
