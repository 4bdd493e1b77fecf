package messages

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/reasons"
)

func (w writer) unused() *Message {
	b, p := w.Booking, w.books().Payment(w.Event.Payment)
	switch {
	case p == nil:
		return nil
	case w.Event.Part:
		return w.partReturned(p)
	}
	paid, why := w.money(p.Amount, p.Currency), reasons.WhyUnused(w.Event.Reason)
	refund, shortRefund := w.promise(p, p.Amount)
	m := &Message{
		Heading:    w.T("We could not use your payment"),
		Paragraphs: []string{w.T("We are sorry: your payment of %s bought no tickets, because %s.", paid, why), refund},
		Short:      sentences(w.T("We could not use your payment for %s: %s.|the last is a clause that follows ‘because’", w.showing(), why), shortRefund),
	}
	switch {
	case b == nil:
		m.Action, m.Paragraphs[0] = viewOrder.In(w.Language), w.T("We are sorry: your payment of %s bought nothing, because %s.", paid, why)
	case w.Event.Reason == booking.ShowCalledOff, w.ShowCancelled:
	case b.Status == booking.Confirmed:
		m.Action = viewTickets.In(w.Language)
		m.Paragraphs = append(m.Paragraphs, w.T("Another payment bought your tickets, and they are still valid."))
	case b.Status == booking.Pending && !b.Closing:
		m.Action = viewBooking.In(w.Language)
		until := display.When(w.Show.Cinema, b.ExpiresAt)
		m.Paragraphs = append(m.Paragraphs, w.either(w.T("We are holding your seats until %s, so you can still pay for them.", until),
			w.T("We are holding your places until %s, so you can still pay for them.", until)))
	default:
		m.Action = w.bookAgain()
		m.Paragraphs = append(m.Paragraphs, w.either(w.T("If the seats are still free, you can book them again."),
			w.T("If the places are still free, you can book them again.")))
	}
	return m
}

// partReturned is nil for a buyer who has taken a gift card off the order, and has seen that.
func (w writer) partReturned(p *booking.Payment) *Message {
	paid := w.money(p.Amount, p.Currency)
	why := w.T("The rest was not paid in time, so the %s that you had paid towards it bought nothing.", paid)
	switch w.Event.Reason {
	case booking.TooLate:
	case booking.ByBuyer:
		if p.Provider == booking.Gift {
			return nil
		}
		why = w.T("It was taken off the order, so the %s that you had paid towards it bought nothing.", paid)
	case booking.GiftCardGone:
		why = w.T("The gift card could no longer be used, so the %s that you had paid towards it bought nothing.", paid)
	default:
		why = w.T("The purchase was not completed, so the %s that you had paid towards it bought nothing.", paid)
	}
	refund, shortRefund := w.promise(p, p.Amount)
	return &Message{
		Heading:    w.T("Your part payment goes back"),
		Paragraphs: []string{why, refund},
		Short:      sentences(w.T("Your part payment for %s bought nothing.", w.showing()), shortRefund),
	}
}

// owedBack says how the amount of a cancellation comes back, tender by tender.
func (w writer) owedBack() (full, short string) {
	purchases, amount := slices.Collect(w.books().Purchases), w.Event.Amount
	switch {
	case purchases == nil, amount == 0:
		return w.T("No money is due back."), w.T("No money is due back.")
	case len(purchases) == 1:
		return w.promise(purchases[0], amount)
	}
	full, short, found := w.promiseRefunds(w.Event.Booking, w.Event.Reason)
	if found != amount { // as when a refund has been replaced since
		due := w.T("You are due %s back, in the ways that you paid.", w.money(amount, purchases[0].Currency))
		return sentences(due, w.T("If you paid any of it to our staff, please ask them for that part.")), due
	}
	return full, short
}

// promiseRefunds is promise for each refund that fell due with the event, and adds them up.
func (w writer) promiseRefunds(of booking.ID, reason booking.Reason) (full, short string, sum int64) {
	books := w.books()
	for _, r := range books.Refunds {
		if r.Booking == of && r.Reason == reason && r.CreatedAt.Equal(w.Event.At) && r.Status != booking.RefundVoid {
			many, few := w.promise(books.Payment(r.Payment), r.Amount)
			full, short, sum = sentences(full, many), sentences(short, few), sum+r.Amount
		}
	}
	return full, short, sum
}

// promise says how an amount comes back from a payment, in full and in short.
// Once a provider has failed with one refund of a payment, nothing is promised for the others.
func (w writer) promise(p *booking.Payment, amount int64) (full, short string) {
	money := w.money(amount, p.Currency)
	switch p.Tender() {
	case booking.Gift:
		full = byEnding(p.GiftCard, w.T("We have put %s back on your gift card.", money),
			w.T("We have put %s back on your gift card ending in %s.", money, p.GiftCard))
		return full, full
	case booking.Invoice:
		full = w.T("We have taken %s off your invoice.", money)
		return full, full
	}
	withheld := func(r booking.Refund) bool { return r.Payment == p.ID && r.Status == booking.RefundWithheld }
	if slices.ContainsFunc(w.books().Refunds, withheld) {
		return w.T("You are due %s. Your bank is disputing this payment, so we will refund only what it does not return to you.", money),
			w.T("You are due %s, less what your bank returns in its dispute.", money)
	}
	if !p.AtProvider() || slices.ContainsFunc(w.books().Refunds, func(r booking.Refund) bool { return r.Payment == p.ID && r.ByHand }) {
		return sentences(w.T("You are due a refund of %s.", money), askStaff.In(w.Language)),
			w.T("You are due %s back: please contact us.", money)
	}
	return w.T("We are refunding %s to the way you paid. You need not do anything, and we will tell you when it has been sent.", money),
		w.T("We are refunding %s.", money)
}

var askStaff = i18n.Message("Our staff will pay it back to you: please contact us or ask at the counter, and give the reference below.")

func (w writer) refunded() *Message {
	r := w.books().Refund(w.Event.Refund)
	if r == nil || r.Status != booking.RefundPaid {
		return nil
	}
	if r.Method == booking.Gift || r.Method == booking.Invoice {
		return nil // it was made at once, so the message about its cause has told of it
	}
	money := w.money(r.Amount, r.Currency)
	how := w.T("We have refunded %s to the way you paid. Your bank may take a few days to show it.", money)
	if r.ByHand {
		how = w.T("Our staff have paid %s back to you.", money)
	}
	return &Message{
		Heading:    w.T("Your refund is paid"),
		Paragraphs: []string{how},
		Short:      w.T("We have refunded %s for %s.", money, w.showing()),
	}
}

// refundFailed takes back the promise of an automatic refund.
func (w writer) refundFailed() *Message {
	r := w.books().Refund(w.Event.Refund)
	if r == nil || r.Status != booking.RefundFailed {
		return nil
	}
	money := w.money(r.Amount, r.Currency)
	return &Message{
		Heading: w.T("Your refund is delayed"),
		Paragraphs: []string{
			w.T("We are sorry: we could not send %s back to the way you paid. The money is still yours.", money), askStaff.In(w.Language),
		},
		Short: w.T("We could not send your refund of %s for %s. It is still yours: please contact us.", money, w.showing()),
	}
}
