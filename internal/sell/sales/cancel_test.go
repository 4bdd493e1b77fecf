package sales_test

import (
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/testkit"
)

func TestEveryWayOfLosingASeatPutsItBackOnSale(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		other := s.another()
		for name, lose := range map[string]func(*booking.Booking){
			"released":          func(b *booking.Booking) { s.cancel(first, b).is(booking.Cancelled) },
			"released by staff": func(b *booking.Booking) { s.cancel(staff, b).is(booking.Cancelled) },
			"changed":           func(b *booking.Booking) { s.move(first, b, "A2").is(booking.Pending) },
			"declined":          func(b *booking.Booking) { s.report(first, b, failed("card")).is(booking.Cancelled) },
			"expired":           func(b *booking.Booking) { s.Clock.Set(b.ExpiresAt) },
			"cancelled":         func(b *booking.Booking) { s.cancel(first, s.pay(first, b).is(booking.Confirmed)).is(booking.Cancelled) },
			"cancelled alone": func(b *booking.Booking) {
				s.cancel(first, s.pay(first, b).is(booking.Confirmed), "A1").is(booking.Confirmed, "A2")
			},
		} {
			t.Log(name)
			b := s.hold(first, "A1", "A2").is(booking.Pending)
			other.expectSeats("A1:held A2:held")
			lose(b)
			for _, s := range []server{s, other} {
				s.cancel(second, s.buy(second, "A1")).is(booking.Cancelled)
			}
			s.cancel(first, b)
			s.expectSeats("")
		}
	})
}

func TestCancellingAnExpiredBookingLeavesTheSeatWithItsNewHolder(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		lapsed := s.hold(first, "A1").is(booking.Pending)
		s.at(300)
		b := s.hold(second, "A1").is(booking.Pending)

		s.cancel(first, lapsed).is(booking.Expired)
		s.hold(third, "A1").refused(fault.SeatsTaken, "A1")
		s.pay(second, b).is(booking.Confirmed, "A1")
	})
}

func TestCancellingAgainNeitherFreesAResoldSeatNorOwesMore(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		b := s.buy(first, "A1", "A2")
		s.cancel(first, b, "A1").is(booking.Confirmed, "A2")
		s.buy(second, "A1")

		testkit.Equal(t, "owed for one ticket", s.cancel(first, b, "A1").is(booking.Confirmed, "A2").RefundDue, 20000)
		s.cancel(first, b).is(booking.Cancelled)
		s.hold(third, "A2").is(booking.Pending)
		testkit.Equal(t, "owed for both", s.cancel(first, b).is(booking.Cancelled).RefundDue, 40000)
		s.expectSeats("A1:booked A2:held")
		s.another().expectSeats("A1:booked A2:held")
	})
}

func TestABadCancellationFreesNothing(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		paid, held := s.buy(first, "A1"), s.hold(first, "B1", "B2").is(booking.Pending)

		s.cancel(first, paid, "A1", "B1").refused(fault.UnknownSeat, "B1")
		s.cancel(first, paid, []string{}...).refused(fault.Invalid)
		s.cancel(first, held, "B1").refused(fault.NotPaid)
		s.answer(s.Sales.Cancel(t.Context(), first, paid.ID, booking.Cancellation{HoldOnly: true})).refused(fault.AlreadyPaid)
		s.expectSeats("A1:booked B1:held B2:held")
	})
}
