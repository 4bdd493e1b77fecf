package messages

import (
	"fmt"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/text/display"
)

// toParty tells a party that still waits what has become of its show.
func (w writer) toParty() *Message {
	switch cinema := w.Show.Cinema; {
	case w.Party.Status != booking.PartyWaiting:
	case w.Event.Type == booking.EventWaitlistClosed:
		return w.calledOff("Its waitlist is closed, so there will be no seats for you. You have paid nothing.", "Its waitlist is closed.")
	case w.Event.Type == booking.EventWaitlistMoved && !w.ShowCancelled:
		return &Message{
			Heading: "The show that you wait for has a new time",
			Paragraphs: []string{
				fmt.Sprintf("It now starts on %s, and not on %s.", display.When(cinema, w.Show.Start), display.When(cinema, w.Event.Was.StartsAt)),
				"You keep your place on the waitlist. If the new time does not suit you, you need do nothing: an offer that you do not take passes on.",
			},
			Short: fmt.Sprintf("The show that you wait for has moved. It is now %s. You keep your place on the waitlist.", w.showing()),
		}
	}
	return nil
}
