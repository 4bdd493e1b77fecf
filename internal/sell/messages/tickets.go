package messages

import (
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

func (w writer) confirmed() *Message {
	b := w.Booking
	if !w.HasTickets() {
		return nil
	}
	howToEnter := w.T("Give the booking reference below at the cinema.")
	if w.Files != nil {
		howToEnter = w.N(len(b.Seats), "Show your QR code at the door, on your phone or printed from the attached PDF.",
			"Show each ticket's QR code at the door, on your phone or printed from the attached PDF.")
	}
	if w.Files != nil && b.Hire {
		howToEnter = w.T("You have the whole room. Show any one of the QR codes at the door, and it lets in your party.")
	}
	return &Message{
		Heading:     w.N(len(b.Seats), "Your ticket", "Your tickets"),
		Paragraphs:  []string{sentences(w.T("Thank you, your booking is confirmed."), howToEnter, w.T("Enjoy the film!"))},
		Action:      viewTickets.In(w.Language),
		Receipt:     w.paidReceipt(),
		Short:       w.T("You are booked for %s, %s.", w.showing(), w.named(b.Seats)),
		WithTickets: w.Files != nil,
	}
}

// cancelledBecause explains the cancellations that follow the money, where others are followed by it.
var cancelledBecause = map[booking.Reason]i18n.Text{
	booking.MadeAtProvider: i18n.Message("Your payment has been refunded in full."),
	booking.DisputeLost:    i18n.Message("Your bank has taken the payment back."),
}

func (w writer) cancelled() *Message {
	b, seats := w.Booking, w.Event.Seats
	if w.Event.Reason == booking.Exchanged {
		return nil // the order's own event tells of it
	}
	refund, shortRefund := w.owedBack()
	switch w.Event.Reason {
	case booking.ShowCalledOff:
		return w.calledOff(sentences(w.T("Your tickets are cancelled."), refund), shortRefund)
	case booking.Unseated:
		return w.unseated(sentences(w.T("Your tickets are cancelled."), refund), shortRefund)
	}
	m := &Message{
		Heading: w.N(len(seats), "Your ticket is cancelled", "Your tickets are cancelled"),
		Paragraphs: []string{
			w.N(len(seats), "We have cancelled your ticket for %s.", "We have cancelled your tickets for %s.", w.named(seats)),
			refund,
		},
		Action: viewBooking.In(w.Language),
	}
	if display.Unreserved(seats...) {
		m.Paragraphs[0] = w.T("We have cancelled %s.", w.named(seats))
	}
	if w.Event.Reason == booking.TestEnded {
		m.Paragraphs[0] += " " + w.T("The cinema has ended its tests, and has cancelled every test sale.")
	}
	if why := cancelledBecause[w.Event.Reason].In(w.Language); why != "" {
		m.Paragraphs[1], shortRefund = why, why
	}
	m.Short = sentences(w.T("We have cancelled %s for %s.", w.named(seats), w.showing()), shortRefund)
	if w.HasTickets() {
		m.Action = viewTickets.In(w.Language)
		m.Paragraphs = append(m.Paragraphs, w.T("The rest of your booking stands: you still have %s.", w.named(b.Seats)))
	}
	return m
}

func (w writer) calledOff(consequence, shortConsequence string) *Message {
	return &Message{
		Heading:    w.T("Your show is cancelled"),
		Paragraphs: []string{w.T("We are very sorry: we have had to cancel %s.", w.showing()), consequence},
		Short:      sentences(w.T("Sorry, %s is cancelled.", w.showing()), shortConsequence),
	}
}
