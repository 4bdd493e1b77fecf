package sales_test

import (
	"context"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
)

// expectOwed expects one refund, still to be paid.
func expectOwed(t *testing.T, b *booking.Booking, amount int64, reason booking.Reason) {
	t.Helper()
	testkit.Equal(t, "the number of refunds", len(b.Refunds), 1)
	testkit.Equal(t, "the refund's amount", b.Refunds[0].Amount, amount)
	testkit.Equal(t, "the refund's reason", b.Refunds[0].Reason, reason)
	testkit.Equal(t, "the refund's status", b.Refunds[0].Status, booking.RefundDue)
}

func TestAPendingPaymentCancelsNothingAndCanStillSucceed(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		b := s.hold(first, "A1").is(booking.Pending)
		s.report(first, b, pending(paymentFor(b).ID)).is(booking.Pending, "A1")
		s.hold(second, "A1").refused(fault.SeatsTaken, "A1")

		testkit.Equal(t, "the number of payments", len(s.pay(first, b).is(booking.Confirmed).Payments), 1)
		s.expectSeats("A1:booked")
	})
}

func TestAFailedPaymentFreesTheSeatsOnceNoOtherIsOpen(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		b := s.hold(first, "A1", "A2").is(booking.Pending)
		s.report(first, b, pending("card")).is(booking.Pending)
		s.report(first, b, pending("wallet")).is(booking.Pending)

		s.report(first, b, failed("card")).is(booking.Pending)
		s.expectSeats("A1:held A2:held")
		s.report(first, b, failed("wallet")).is(booking.Cancelled)
		s.expectSeats("")
	})
}

func TestPaidStaysPaidWhateverIsReportedAfterwards(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		b := s.buy(first, "A1")
		s.report(first, b, failed(paymentFor(b).ID)).is(booking.Confirmed)
		s.report(first, b, pending(paymentFor(b).ID)).is(booking.Confirmed)
		s.report(first, b, failed("another")).is(booking.Confirmed)
		testkit.Equal(t, "the money owed back", s.pay(first, b).is(booking.Confirmed).RefundTotal, 0)
		testkit.Equal(t, "the entries in the ledger", s.Count("ledger"), 1)
		s.expectSeats("A1:booked")
	})
}

func TestLateMoneyConfirmsNothingAndIsOwedBackOnce(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		b := s.hold(first, "A1").is(booking.Pending)
		s.at(300)
		next := s.hold(second, "A1").is(booking.Pending)

		s.pay(first, b).refused(fault.HoldExpired)
		s = s.restarted()
		expectOwed(t, s.look(first, b).is(booking.Expired), 20000, booking.TooLate)
		s.pay(first, b).refused(fault.HoldExpired)
		expectOwed(t, s.look(first, b).is(booking.Expired), 20000, booking.TooLate)
		s.pay(second, next).is(booking.Confirmed, "A1")
	})
}

func TestTheWrongMoneyConfirmsNothingAndIsOwedBack(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		for seat, r := range map[string]booking.Report{
			"A1": {ID: "too little", Amount: 19999},
			"A2": {ID: "too much", Amount: 20001},
			"A3": {ID: "in euros", Amount: 20000, Currency: "EUR"},
		} {
			b := s.hold(first, seat).is(booking.Pending)
			r.Status = booking.PaymentSuccess
			s.report(first, b, r).refused(fault.WrongAmount)
			expectOwed(t, s.look(first, b).is(booking.Pending), r.Amount, booking.WrongAmount)
			expectOwed(t, s.pay(first, b).is(booking.Confirmed), r.Amount, booking.WrongAmount)
		}
	})
}

func TestMoneyForAPaidOrReleasedBookingIsOwedBack(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		paid := s.buy(first, "A1")
		s.report(first, paid, booking.Report{ID: "again", Status: booking.PaymentSuccess, Amount: 20000}).refused(fault.AlreadyPaid)
		expectOwed(t, s.look(first, paid).is(booking.Confirmed), 20000, booking.PaidTwice)

		declined := s.hold(second, "B1").is(booking.Pending)
		s.report(second, declined, failed(paymentFor(declined).ID)).is(booking.Cancelled)
		s.pay(second, declined).refused(fault.BookingCancelled)
		expectOwed(t, s.look(second, declined).is(booking.Cancelled), 35000, booking.AlreadyCancelled)
		s.expectSeats("A1:booked")
	})
}

func TestOnePaymentBuysOneBooking(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		paid := s.buy(first, "A1")
		for _, s := range []server{s, s.selling(s.Matinee)} {
			b := s.hold(first, "A2").is(booking.Pending)
			s.report(first, b, paymentFor(paid)).refused(fault.PaymentConflict)
			s.look(first, b).is(booking.Pending)
		}
	})
}

func TestAPaymentGoesAheadOfOtherWaitingRequests(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		b := s.hold(first, "A1").is(booking.Pending)
		var changed, paid answer
		testengine.Together(t.Context(), s.Engine, s.show,
			func(ctx context.Context) { changed = s.answer(s.Sales.Change(ctx, first, b.ID, new(named("B1")))) },
			func(ctx context.Context) { paid = s.answer(s.Sales.Confirm(ctx, first, b.ID, paymentFor(b))) })
		paid.is(booking.Confirmed, "A1")
		changed.refused(fault.AlreadyPaid)
	})
}

func TestABadReportRecordsNothing(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		b := s.hold(first, "A1").is(booking.Pending)
		for _, r := range []booking.Report{
			{Status: booking.PaymentSuccess, Amount: 20000},
			{ID: "one", Amount: 20000},
			{ID: "one", Status: booking.PaymentSuccess},
			{ID: "one", Status: booking.PaymentSuccess, Amount: -20000},
			{ID: "one", Status: booking.PaymentSuccess, Amount: 20000, Currency: "rupees"},
			{ID: "one\x00", Status: booking.PaymentSuccess, Amount: 20000},
		} {
			s.report(first, b, r).refused(fault.Invalid)
		}
		testkit.Equal(t, "the number of payments", len(s.look(first, b).is(booking.Pending).Payments), 0)
	})
}
