package messages

import (
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/text/display"
)

// moved tells of the show and the seats as they now stand, so the last message to arrive is always right.
func (w writer) moved() *Message {
	b, cinema, was := w.Booking, w.Show.Cinema, w.Event.Was
	if !b.Live() || w.ShowCancelled {
		return nil
	}
	m := &Message{
		Heading: w.N(len(b.Seats), "Your seat has changed", "Your seats have changed"), Action: viewBooking.In(w.Language),
		Short: w.T("Sorry, we have had to move you for %s. You now have %s.", w.showing(), w.named(b.Seats)),
	}
	news := w.T("We are sorry: we have had to change the seating.")
	if was != nil {
		m.Heading, news = w.T("Your show has moved"), w.T("We are sorry: we have had to move your show.")
		m.Short = w.T("Sorry, your show has moved. It is now %s, %s, %s.", w.showing(), display.Screen(w.Show.Screen), w.named(b.Seats))
		if !was.StartsAt.Equal(w.Show.Start) {
			m.Heading = w.T("Your show has a new time")
			news += " " + w.T("It now starts on %s, and not on %s.", display.When(cinema, w.Show.Start), display.When(cinema, was.StartsAt))
		}
		if was.Screen != w.Show.Screen {
			news += " " + w.T("It is now in %s, and not in %s.", display.Screen(w.Show.Screen), display.Screen(was.Screen))
		}
	}
	m.Paragraphs = []string{news, w.newSeats()}
	if b.Status == booking.Pending {
		m.Lasts = b.ExpiresAt.Sub(w.Event.At)
		until := display.When(cinema, b.ExpiresAt)
		m.Paragraphs = append(m.Paragraphs, sentences(w.T("This is not a ticket yet."), w.either(
			w.N(len(b.Seats), "The price is the same, and we are holding your seat until %s.",
				"The price is the same, and we are holding your seats until %s.", until),
			w.N(len(b.Seats), "The price is the same, and we are holding your place until %s.",
				"The price is the same, and we are holding your places until %s.", until))))
		return m
	}
	valid := w.T("Your booking stands, and the QR codes that you have still work.")
	m.Action, m.WithTickets = viewTickets.In(w.Language), w.Files != nil
	if m.WithTickets {
		valid += " " + w.T("New tickets and a new calendar entry are attached.")
	}
	m.Paragraphs, m.Short = append(m.Paragraphs, valid), sentences(m.Short, w.T("Your tickets still work."))
	if b.RefundsInFull(w.Event.At) {
		m.Paragraphs = append(m.Paragraphs,
			w.T("If this does not suit you, cancel before %s for a full refund.", display.When(cinema, b.Moves.RefundUntil)))
		m.Short += " " + w.T("You can cancel for a full refund.")
	}
	return m
}

func (w writer) newSeats() string {
	now, before := w.Booking.Seats, w.Event.Before
	switch is, was := display.Unreserved(now...), display.Unreserved(before...); {
	case is && !was:
		return w.T("Seating is now unreserved, so you have %s and can sit where you like.", w.named(now))
	case was && !is:
		return w.T("Seating is now reserved, and you have %s.", w.named(now))
	}
	if slices.Equal(slices.Sorted(slices.Values(now)), slices.Sorted(slices.Values(before))) {
		return w.T("You still have %s.", w.named(now))
	}
	old := strings.Join(before, ", ")
	if display.Unreserved(before...) || len(before) > maxSeatsNamed {
		old = w.named(before)
	}
	return w.T("You now have %s, in place of %s.", w.named(now), old)
}

func (w writer) unseated(consequence, shortConsequence string) *Message {
	return &Message{
		Heading: w.T("We can no longer seat you"),
		Paragraphs: []string{
			w.T("We are very sorry: we have had to change the seating for %s, and there is no longer room for your booking.",
				w.title()),
			consequence,
		},
		Short: sentences(w.T("Sorry, we can no longer seat you for %s, and have cancelled your booking.", w.showing()), shortConsequence),
	}
}
