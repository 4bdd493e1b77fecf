package shop

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/reasons"
)

// refundsFor are a booking's own, and what came back from the exchange that made it.
func refundsFor(o *booking.Order, b *booking.Booking) []booking.Refund {
	return slices.DeleteFunc(slices.Clone(o.Refunds), func(r booking.Refund) bool {
		difference := r.Reason == booking.CheaperSeats && r.Booking == b.Replaces && r.CreatedAt.Equal(b.CreatedAt)
		return r.Booking != b.ID && !difference
	})
}

// refundNotes say how some of an order's refunds stand.
func refundNotes(o *booking.Order, refunds []booking.Refund, cinema *catalog.Cinema) (notes []i18n.Text) {
	for _, refund := range refunds {
		var note i18n.Text
		p, amount := o.Payment(refund.Payment), catalog.FormatMoney(refund.Amount, refund.Currency, cinema.Locale)
		switch {
		case refund.Status == booking.RefundVoid:
			continue
		case p.Provider == booking.Gift && p.Unused != "" && (o.Status == booking.Pending || o.Status == booking.Confirmed):
			continue // the card was taken off again
		case p.Provider == booking.Gift && refund.Status == booking.RefundPaid:
			notes = append(notes, i18n.Message("%s has gone back onto the gift card that ends in %s.", amount, p.GiftCard))
			continue
		case refund.Status == booking.RefundPaid:
			note = i18n.Message("%s has been refunded.", amount)
		case refund.Status == booking.RefundWithheld:
			note = i18n.Message("%s is withheld, as your bank has disputed the payment. We refund only what it does not return to you.", amount)
		case refund.ByHand:
			note = i18n.Message("The cinema owes you %s, and will pay it back to you directly.", amount)
		default:
			note = i18n.Message("%s is on its way back to you.", amount)
		}
		if p.Unused != "" {
			note = sentences(i18n.Message("A payment bought nothing, because %s.", reasons.WhyUnused(p.Unused)), note)
		}
		notes = append(notes, note)
	}
	return notes
}

// ShowCancelledNote says what becomes of the money for a cancelled show. It holds before the booking's refunds are made, too.
func (v ticketsView) ShowCancelledNote() i18n.Text {
	b := v.Booking
	disputed := slices.ContainsFunc(b.Payments, func(p booking.Payment) bool { return p.Disputed > 0 })
	var byHand bool
	for p := range b.Purchases {
		byHand = byHand || !p.AtProvider() && p.Provider != booking.Gift
	}
	for _, r := range b.Refunds {
		disputed, byHand = disputed || r.Status == booking.RefundWithheld, byHand || r.ByHand
	}
	switch {
	case !b.HadTickets():
		return i18n.Message("Your booking is no longer held.")
	case disputed:
		return i18n.Message("Tickets are refunded, less what your bank has returned to you.")
	case byHand && (b.Live() || b.RefundDue > 0):
		return i18n.Message("Tickets are refunded in full. "+
			"For your money, please contact the cinema or ask at the counter, and give the booking %s.", b.ID)
	}
	return i18n.Message("Tickets are refunded in full, and you need do nothing.")
}

// cancellationTerms says what cancelling returns, by deadlines on the cinema's clock. Those that have passed are left out.
func cancellationTerms(show *catalog.Show, tiers []catalog.RefundTier, now time.Time) i18n.Text {
	var chances []i18n.Text
	for _, tier := range slices.SortedFunc(slices.Values(tiers), func(a, b catalog.RefundTier) int { return cmp.Compare(b.Before, a.Before) }) {
		deadline := show.Start.Add(-tier.Before)
		if tier.Percent == 0 || now.After(deadline) {
			continue
		}
		by := display.ShortWhen(show.Cinema, deadline)
		if tier.Percent == 100 {
			chances = append(chances, i18n.Message("Cancel by %s for a full refund.", by))
		} else {
			chances = append(chances, i18n.Message("Cancel by %s for %s back.|a time, and a percentage", by, fmt.Sprintf("%g%%", tier.Percent)))
		}
	}
	if chances == nil {
		return i18n.Message("There is no refund if you cancel.")
	}
	return sentences(append(chances, i18n.Message("After that there is no refund."))...)
}

func sentences(all ...i18n.Text) i18n.Text { return i18n.Join(all, " ") }
