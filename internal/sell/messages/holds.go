package messages

import (
	"cmp"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

func (w writer) reserved() *Message {
	if p := w.Booking.Payment(w.Event.Payment); p == nil || p.Provider != booking.Counter || w.Booking.Status != booking.Pending {
		return nil
	}
	return w.reservation()
}

// reservationChanged leaves seats that have changed again to the later event.
func (w writer) reservationChanged() *Message {
	if w.Booking.Status != booking.Pending || !slices.Equal(w.Booking.Seats, w.Event.Seats) {
		return nil
	}
	m := w.reservation()
	m.Heading, m.Paragraphs = w.T("Your reservation has changed"), slices.Insert(m.Paragraphs, 0, w.newSeats())
	return m
}

func (w writer) reservation() *Message {
	b, cinema := w.Booking, w.Show.Cinema
	paid, _ := money.PartPaid(w.books())
	total := w.money(b.Total-paid, b.Currency)
	return &Message{
		Heading: w.either(w.T("Your seats are reserved"), w.T("Your places are reserved")),
		Paragraphs: []string{
			sentences(w.T("Please pay %s at the counter by %s.", total, display.When(cinema, b.ExpiresAt)),
				w.either(w.T("After that, the seats go back on sale."), w.T("After that, the places go back on sale."))),
			w.T("This is not a ticket yet. Show this message at the counter, and your tickets are yours as soon as you have paid."),
		},
		Action:  viewBooking.In(w.Language),
		Receipt: w.receipt(w.T("To pay")),
		Short: w.T("We have reserved %s for %s. Pay %s at the counter by %s.",
			w.named(b.Seats), w.showing(), total, display.ShortWhen(cinema, b.ExpiresAt)),
	}
}

func (w writer) offered() *Message {
	b, cinema := w.Booking, w.Show.Cinema
	if b.Status != booking.Pending {
		return nil
	}
	return &Message{
		Heading: w.either(w.T("Seats have come free for you"), w.T("Places have come free for you")),
		Paragraphs: []string{
			w.T("You were on the waitlist, and we are now holding %s for you until %s.",
				w.named(b.Seats), display.When(cinema, b.ExpiresAt)),
			sentences(w.T("This is not a ticket yet."),
				w.either(w.T("If you do not pay by then, the seats go to the next in line."),
					w.T("If you do not pay by then, the places go to the next in line.")),
				w.T("If you no longer want them, you need do nothing.")),
		},
		Action:  w.either(w.T("Pay for these seats"), w.T("Pay for these places")),
		Receipt: w.receipt(w.T("To pay")),
		Lasts:   b.ExpiresAt.Sub(w.Event.At),
		Short: w.T("Your wait is over: we are holding %s for %s until %s.",
			w.named(b.Seats), w.showing(), display.Clock(cinema, b.ExpiresAt)),
	}
}

// holdEnded leaves the holds of a basket to the order's own event.
// A failed payment is told here and not at payment.failed, which may leave the hold standing.
func (w writer) holdEnded(inOrder bool) *Message {
	switch {
	case w.Booking.Replaces != booking.ID{}:
		return w.exchangeOff()
	case inOrder:
		return nil
	case w.Event.Type == booking.EventExpired:
		return w.lapsed()
	}
	return w.released()
}

// exchangeOff is nil where the buyer gave the exchange up, or is told that the old tickets have gone too.
func (w writer) exchangeOff() *Message {
	why := whyReleased[cmp.Or(w.Event.Reason, booking.TooLate)]
	if old := w.Order.Booking(w.Booking.Replaces); why == nil || old == nil || old.Status != booking.Confirmed {
		return nil
	}
	return &Message{
		Heading: w.T("Your exchange was not completed"),
		Paragraphs: []string{
			w.either(w.T("We are sorry: %s, so we have released the seats below.", why),
				w.T("We are sorry: %s, so we have released the places below.", why)),
			w.T("You keep the tickets that you had."),
		},
		Short: w.T("Your exchange for %s was not completed. You keep the tickets that you had.", w.showing()),
	}
}

func (w writer) released() *Message {
	switch w.Event.Reason {
	case booking.PaymentDeclined:
		return w.seatsGone(w.T("Your payment did not go through"), whyReleased[booking.PaymentDeclined])
	case booking.ByBuyer:
		return w.reservationCancelled()
	case booking.ShowCalledOff:
		return w.calledOff(w.holdReleased())
	case booking.Unseated:
		return w.unseated(w.holdReleased())
	}
	return nil
}

func (w writer) holdReleased() (long, short string) {
	long = w.either(w.T("The seats that we were holding for you are released."), w.T("The places that we were holding for you are released."))
	return sentences(long, w.nothingTaken()), w.either(w.T("Your seats are released."), w.T("Your places are released."))
}

// reservationCancelled is nil for an ordinary hold, of which the buyer was never told.
func (w writer) reservationCancelled() *Message {
	if !slices.ContainsFunc(w.Booking.Payments, func(p booking.Payment) bool { return p.Provider == booking.Counter }) {
		return nil
	}
	return &Message{
		Heading: w.T("Your reservation is cancelled"),
		Paragraphs: []string{
			w.either(w.T("We are no longer keeping these seats for you, and there is nothing to pay."),
				w.T("We are no longer keeping these places for you, and there is nothing to pay.")),
			w.either(w.T("If that was a mistake and the seats are still free, you can book them again."),
				w.T("If that was a mistake and the places are still free, you can book them again.")),
		},
		Action: w.bookAgain(),
		Short:  w.T("Your reservation of %s for %s is cancelled.", w.named(w.Booking.Seats), w.showing()),
	}
}

func (w writer) lapsed() *Message {
	switch payments := w.Booking.Payments; {
	case len(payments) == 0, w.Booking.RebookedAs != booking.ID{}:
		return nil
	case payments[len(payments)-1].Provider == booking.Counter:
		return w.seatsGone(w.T("Your reservation has ended"), i18n.Message("your reservation was not paid for in time|after: We are sorry:"))
	}
	return w.seatsGone(w.either(w.T("Your seats have been released"), w.T("Your places have been released")), whyReleased[booking.TooLate])
}

func (w writer) seatsGone(heading string, why i18n.Text) *Message {
	return &Message{
		Heading: heading,
		Paragraphs: []string{
			sentences(w.either(w.T("We are sorry: %s, so we have released your seats.", why),
				w.T("We are sorry: %s, so we have released your places.", why)), w.nothingTaken()),
			w.either(w.T("We would still love to see you. If the seats are free, you can book them again."),
				w.T("We would still love to see you. If the places are free, you can book them again.")),
		},
		Action: w.bookAgain(),
		Short:  w.T("Sorry, %s, so we released %s for %s.", why, w.named(w.Booking.Seats), w.showing()),
	}
}

// nothingTaken is a sentence to append. Money that did come has a message of its own.
func (w writer) nothingTaken() string {
	if slices.ContainsFunc(w.books().Payments, func(p booking.Payment) bool { return p.Status == booking.PaymentSuccess }) {
		return ""
	}
	if w.Event.Type == booking.EventExpired && w.Booking.AwaitsProvider() {
		return w.either(w.T("If you did pay, we will still send your tickets if the seats are free, and otherwise refund you."),
			w.T("If you did pay, we will still send your tickets if the places are free, and otherwise refund you."))
	}
	return w.T("We have received no payment for them.")
}

// toParty tells a party that still waits what has become of its show.
func (w writer) toParty() *Message {
	switch cinema := w.Show.Cinema; {
	case w.Party.Status != booking.PartyWaiting:
	case w.Event.Type == booking.EventWaitlistClosed:
		return w.calledOff(w.T("Its waitlist is closed, so there will be no tickets for you. You have paid nothing."), w.T("Its waitlist is closed."))
	case w.Event.Type == booking.EventWaitlistMoved && !w.ShowCancelled:
		return &Message{
			Heading: w.T("The show that you wait for has a new time"),
			Paragraphs: []string{
				w.T("It now starts on %s, and not on %s.", display.When(cinema, w.Show.Start), display.When(cinema, w.Event.Was.StartsAt)),
				w.T("You keep your place on the waitlist. If the new time does not suit you, you need do nothing: an offer that you do not take passes on."),
			},
			Short: w.T("The show that you wait for has moved. It is now %s. You keep your place on the waitlist.", w.showing()),
		}
	}
	return nil
}
