package shop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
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
func refundNotes(o *booking.Order, refunds []booking.Refund, cinema *catalog.Cinema) (notes []string) {
	for _, refund := range refunds {
		var note string
		p := o.Payment(refund.Payment)
		switch {
		case refund.Status == booking.RefundVoid:
			continue
		case p.Provider == booking.Gift && p.Unused != "" && (o.Status == booking.Pending || o.Status == booking.Confirmed):
			continue // the card was taken off again
		case p.Provider == booking.Gift && refund.Status == booking.RefundPaid:
			notes = append(notes, fmt.Sprintf("%s has gone back onto the gift card that ends in %s.",
				cinema.FormatMoney(refund.Amount), p.GiftCard))
			continue
		case refund.Status == booking.RefundPaid:
			note = "%s has been refunded."
		case refund.Status == booking.RefundWithheld:
			note = "%s is withheld, as your bank has disputed the payment. We refund only what it does not return to you."
		case refund.ByHand:
			note = "The cinema owes you %s, and will pay it back to you directly."
		default:
			note = "%s is on its way back to you."
		}
		if p.Unused != "" {
			note = "A payment bought nothing, because " + reasons.WhyUnused(p.Unused).String() + ". " + note
		}
		notes = append(notes, fmt.Sprintf(note, catalog.FormatMoney(refund.Amount, refund.Currency, cinema.Locale)))
	}
	return notes
}

// ShowCancelledNote says what becomes of the money for a cancelled show. It holds before the booking's refunds are made, too.
func (v ticketsView) ShowCancelledNote() string {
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
		return "Your booking is no longer held."
	case disputed:
		return "Tickets are refunded, less what your bank has returned to you."
	case byHand && (b.Live() || b.RefundDue > 0):
		return fmt.Sprintf("Tickets are refunded in full. "+
			"For your money, please contact the cinema or ask at the counter, and give the booking %s.", b.ID)
	}
	return "Tickets are refunded in full, and you need do nothing."
}

// cancellationTerms says what cancelling returns, by deadlines on the cinema's clock. Those that have passed are left out.
func cancellationTerms(show *catalog.Show, tiers []catalog.RefundTier, now time.Time) string {
	var chances []string
	for _, tier := range slices.SortedFunc(slices.Values(tiers), func(a, b catalog.RefundTier) int { return cmp.Compare(b.Before, a.Before) }) {
		deadline := show.Start.Add(-tier.Before)
		if tier.Percent == 0 || now.After(deadline) {
			continue
		}
		refund := fmt.Sprintf("%g%% back", tier.Percent)
		if tier.Percent == 100 {
			refund = "a full refund"
		}
		chances = append(chances, "by "+display.ShortWhen(show.Cinema, deadline).String()+" for "+refund)
	}
	if chances == nil {
		return "There is no refund if you cancel."
	}
	return "Cancel " + strings.Join(chances, ", or ") + ". After that there is no refund."
}
