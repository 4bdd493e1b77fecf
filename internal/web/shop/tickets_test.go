package shop_test

import (
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/sales"
)

func TestALapsedHoldOffersTheSameOrderAgain(t *testing.T) {
	f := newRegal(t)
	checkout := f.checkout("A3", "A4").Press("Update", "type:A4", "child", "add:Popcorn", "1", "coupon", "TEN", "email", "asha@example.com")
	f.clock.Advance(5 * time.Minute)
	lapsed := checkout.Press("Pay").Says("Your hold has ended", "Nothing was charged")
	lapsed.Press("Hold the same seats again").Says("A4 · Child", "1 × Popcorn", "Discount TEN", "Pay ₹370.00")
	lapsed.Press("Hold the same seats again")
	f.bookings(2)

	f.clock.Advance(5 * time.Minute)
	if err := f.Programme.DeleteCoupon(t.Context(), "TEN"); err != nil {
		t.Fatal(err)
	}
	lapsed.Press("Hold the same seats again").Says("!Discount TEN", "Pay ₹400.00")

	f.clock.Advance(5 * time.Minute)
	f.take(f.show, "A3")
	lapsed.Press("Hold the same seats again").Says("has just taken A3", "Take A5 instead")
}

func TestAPaymentThatIsAwaitedAndThenFails(t *testing.T) {
	f := newRegal(t)
	waiting := f.checkout("A3").Press("Pay", "email", "asha@example.com").Press("Decline").Follow("Go back").Says("Waiting for your payment")
	waiting.Get(waiting.URL.String() + "?razorpay_payment_link_status=paid").Says("Waiting for your payment")
	waiting.Follow("Back to the payment page").Press("Fail for good").Says("The payment failed").
		Press("Hold the same seats again").Press("Pay").Press("Pay").Says("You’re booked")
}

func TestLateMoneyIsShownOnItsWayBack(t *testing.T) {
	f := newRegal(t)
	waiting := f.checkout("A3").Press("Pay", "email", "asha@example.com").Press("Pay late").Says("Waiting for your payment")
	f.clock.Advance(10 * time.Minute)
	waiting.Follow("Check again").Says("Your hold has ended", "!Nothing was charged")
	f.Work()
	waiting.Follow("Check again").Says("arrived after the hold had ended", "₹200.00 has been refunded", "Hold the same seats again")
}

func TestGivingUpSeatsNeverCancelsTickets(t *testing.T) {
	f := newRegal(t)
	checkout := f.checkout("A3")
	if err := f.provider.Pay(checkout.Press("Pay", "email", "asha@example.com").URL.String()); err != nil {
		t.Fatal(err)
	}
	checkout.Press("Give up").Says("You’re booked")
}

func TestCancellingShowsTheRefundFirst(t *testing.T) {
	f := newRegal(t)
	tickets := f.buy("asha@example.com", "A3", "A4", "B3")
	one := tickets.Follow("Cancel B3 only").Says("You get ₹350.00 back")
	one.Press("Cancel 1 ticket").Says("You’re booked", "₹350.00 is on its way back", "!Seat B3", "Seat A3")
	one.Press("Cancel 1 ticket").Says("Seat A3", "Seat A4")

	rest := tickets.Follow("Cancel this booking").Says("You get ₹400.00 back")
	f.clock.Advance(3 * 24 * time.Hour)
	rest = rest.Press("Cancel 2 tickets").Says("The refund is now ₹200.00", "You paid ₹400.00")
	if b := f.bookings(1)[0]; b.Status != booking.Confirmed {
		t.Fatalf("a refund that was not shown cancelled %+v", b)
	}
	rest.Press("Cancel 2 tickets").Says("Booking cancelled")
	f.Work()
	tickets.Follow("PDF").Says("Booking cancelled", "₹350.00 has been refunded", "₹200.00 has been refunded")
}

func TestTicketsStayOnceTheShowHasBegun(t *testing.T) {
	f := newRegal(t)
	tickets := f.buy("asha@example.com", "A3")
	f.clock.Advance(3*24*time.Hour + 8*time.Hour)
	tickets.Get(tickets.URL.String()).Says("Seat A3", "!Cancel this booking")
	tickets.Follow("Cancel this booking").Says("can no longer be cancelled")
}

func TestACancelledShowShowsNoTickets(t *testing.T) {
	f := newRegal(t)
	tickets, checkout := f.buy("asha@example.com", "A3"), f.checkout("A4")
	if _, err := f.Sales.CancelShow(t.Context(), sales.Caller{}, f.show); err != nil {
		t.Fatal(err)
	}
	if page := tickets.Follow("PDF").Says("This show is cancelled", "refunded in full"); strings.Contains(page.Source, "QR code") {
		t.Error("the page still has a QR code")
	}
	checkout.Press("Pay", "email", "ravi@example.com").Says("This show is cancelled", "!Hold the same seats")
	f.seatPage().Says("has cancelled this show")
	f.Work()
	tickets.Get(tickets.URL.String()).Says("₹200.00 has been refunded")
}
