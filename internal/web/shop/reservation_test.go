package shop_test

import (
	"slices"
	"testing"

	"github.com/usher-cinema/usher/booking"
)

func (f *fixture) wantHeld(seats ...string) {
	f.Helper()
	if b := f.bookings(1)[0]; b.Status != booking.Pending || !slices.Equal(b.Seats, seats) {
		f.Fatalf("the booking is %s with %v, want a hold of %v", b.Status, b.Seats, seats)
	}
}

func TestAReservationsSeatsChangeOnlyAfterAQuestion(t *testing.T) {
	f := newRegal(t)
	seats := f.reserve("A3", "A4").Get(f.seatsURL())
	question := seats.Press("Best seats for 1", "wheelchair", "on").Says("You have reserved A3, A4", "the best 1 seat")
	f.wantHeld("A3", "A4")
	question.Follow("Keep A3, A4").Says("Reserved for you")
	seats.Says("You have reserved A3, A4").Press("Continue").Says("Your order")

	seats.Press("Continue", pick("B1", "B2")...).Says("You have reserved A3, A4", "B1, B2").Press("Change").Says("Reserved for you", "B1 · Adult")
	question = question.Press("Change").Says("You have reserved B1, B2")
	f.wantHeld("B1", "B2")
	question.Press("Change").Says("Reserved for you")
	f.wantHeld("C1")
}

func TestAReservationEndsOnlyAfterAQuestion(t *testing.T) {
	f := newRegal(t)
	reserved := f.reserve("A3")
	reserved.Follow("Change the order").Press("Give up").Says("Cancel this reservation?")
	question := reserved.Press("Give up").Says("Cancel this reservation?")
	f.wantHeld("A3")
	question.Press("Cancel the reservation").Says("Seats released")
	question.Press("Cancel the reservation").Says("Seats released")
}

func TestAChangeOrTheEndOfAReservationIsMailed(t *testing.T) {
	f := newRegal(t)
	reserved := f.reserve("A3").Get(f.seatsURL()).Press("Continue", pick("B1")...).Press("Change")
	f.mailed(`(?s)Your reservation has changed.*seat B1, in place of A3.*Please pay ₹350.00`)
	reserved.Press("Give up").Press("Cancel the reservation")
	f.mailed(`(?s)Your reservation is cancelled.*B1`)
}
