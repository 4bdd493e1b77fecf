package messages

import (
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/notify"
)

var (
	viewTickets = i18n.Message("View your tickets")
	viewBooking = i18n.Message("View your booking")
	viewOrder   = i18n.Message("View your order")
)

// maxSeatsNamed keeps a large party's SMS short.
const maxSeatsNamed = 12

// writer words one notice. The booking may have moved on since the event, so each
// of its messages first checks that it is still true, and is nil otherwise.
type writer struct {
	notify.Notice
	*i18n.Language
	sms bool
}

// LanguageOf is that in which a notice's buyer is written to.
func LanguageOf(n notify.Notice) *i18n.Language {
	return private.Of(&n).Languages.For(n.Contact().Language, CinemaOf(n).Locale)
}

func (w writer) choose() *Message {
	if w.Booking == nil {
		return w.toParty()
	}
	inOrder := w.Event.Order != booking.ID{}
	switch w.Event.Type {
	case booking.EventConfirmed:
		if inOrder {
			return nil // the order's own event follows
		}
		return w.confirmed()
	case booking.EventResent:
		return w.confirmed()
	case booking.EventMoved:
		return w.moved()
	case booking.EventPaymentStarted:
		return w.reserved()
	case booking.EventReservationChanged:
		return w.reservationChanged()
	case booking.EventWaitlistOffered:
		return w.offered()
	case booking.EventReleased, booking.EventExpired:
		return w.holdEnded(inOrder)
	case booking.EventCancelled:
		return w.cancelled()
	}
	return w.chooseForMoney()
}

// chooseForMoney is the same for a booking and for an order.
func (w writer) chooseForMoney() *Message {
	switch w.Event.Type {
	case booking.EventPaymentUnused:
		return w.unused()
	case booking.EventRefundPaid:
		return w.refunded()
	case booking.EventRefundFailed:
		return w.refundFailed()
	}
	return nil
}

// books is the order's money, or the booking's view of it.
func (w writer) books() *booking.Order {
	if b := w.Booking; b != nil {
		return &booking.Order{Payments: b.Payments, Refunds: b.Refunds, Test: b.Test}
	}
	return w.Order
}

// at is the writer for the order's booking with an index.
func (w writer) at(i int) writer {
	w.Booking, w.Show = w.Order.Bookings[i], w.Shows[i]
	w.ShowCancelled = slices.Contains(w.CancelledShows, w.Show.ID)
	return w
}

func (w writer) facts() []Row {
	rows := []Row{
		{Label: w.T("Film"), Value: w.title(), Strong: true},
		{Label: w.T("When"), Value: display.When(w.Show.Cinema, w.Show.Start).In(w.Language)},
		{Label: w.T("Where"), Value: display.Where(w.Show).In(w.Language)},
	}
	if w.Booking == nil {
		return rows
	}
	return append(append(rows, w.seatRows()...), Row{Label: w.T("Booking"), Value: w.Booking.ID.String()})
}

// seatRows tell the seats that were given back from those that stand, wherever a message is about money going back.
func (w writer) seatRows() []Row {
	var gone []string
	switch w.Event.Type {
	case booking.EventCancelled:
		gone = w.Event.Seats
	case booking.EventRefundPaid, booking.EventRefundFailed:
		for _, line := range w.Booking.Lines {
			if line.Kind == booking.TicketLine && line.Cancelled {
				gone = append(gone, line.Seat)
			}
		}
	}
	if len(gone) == 0 && w.Booking.Unreserved() {
		return []Row{w.seatRow(w.T("Tickets"), w.Booking.Seats), {Label: w.T("Seating"), Value: w.T("Unreserved: sit where you like")}}
	}
	if len(gone) == 0 {
		return []Row{w.seatRow(w.N(len(w.Booking.Seats), "Seat", "Seats|heading of so many"), w.Booking.Seats)}
	}
	rows := []Row{w.seatRow(w.T("Cancelled"), gone)}
	if w.HasTickets() {
		rows = append(rows, w.seatRow(w.T("Still yours"), w.Booking.Seats))
	}
	return rows
}

func (w writer) seatRow(label string, seats []string) Row {
	if w.Booking.Hire && !w.Booking.Unreserved() {
		return Row{Label: label, Value: w.T("The whole room")}
	}
	return Row{Label: label, Value: display.Seats(w.Show, seats).In(w.Language)}
}

func (w writer) title() string { return display.Line(w.Own(w.Show.Movie.Title)) }

// showing is such as "Metropolis (Thu 23 Jan, 19:30)", unless the message is about a whole order.
func (w writer) showing() string {
	if w.Show == nil {
		return w.T("your order|in place of a film and its time")
	}
	return w.T("%s (%s)|a film and its time", w.title(), display.ShortWhen(w.Show.Cinema, w.Show.Start))
}

func (w writer) money(amount int64, currency string) string {
	if w.sms {
		return display.MoneyIn(inGSM, amount, currency, w.Cinema.Locale)
	}
	return catalog.FormatMoney(amount, currency, w.Cinema.Locale)
}

// named is such as "seat A1" or "seats A1, A2", or at an unreserved show "2 tickets".
func (w writer) named(seats []string) string {
	if display.Unreserved(seats...) {
		return display.List(seats).In(w.Language)
	}
	if len(seats) > maxSeatsNamed {
		return w.N(len(seats), "%d seat", "%d seats", len(seats))
	}
	return w.N(len(seats), "seat %s", "seats %s", strings.Join(seats, ", "))
}

// either picks between a sentence about seats and the same about the places of an unreserved show.
func (w writer) either(seats, places string) string {
	if w.Booking.Unreserved() {
		return places
	}
	return seats
}

func (w writer) bookAgain() string {
	return w.either(w.T("Book these seats again"), w.T("Book these places again"))
}

// sentences sets those that are not empty one after another.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(s string) bool { return s == "" }), " ")
}
