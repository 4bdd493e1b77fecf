package shop_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/payment"
)

func TestALapsedHoldOffersTheSameOrderAgain(t *testing.T) {
	f := newRegal(t)
	checkout := f.checkout("A3", "A4").Press("Update", "type:A4", "child", "add:Popcorn", "1", "coupon", "TEN", "email", "patron@example.com")
	f.Clock.Advance(5 * time.Minute)
	lapsed := checkout.Press("Pay").Says("Your hold has ended", "Nothing was charged")
	lapsed.Press("Hold the same seats again").Says("A4 · Child", "1 × Popcorn", "Discount TEN", "Pay ₹370.00")
	lapsed.Press("Hold the same seats again")
	f.bookings(2)

	f.Clock.Advance(5 * time.Minute)
	if err := f.Programme.DeleteCoupon(t.Context(), "TEN"); err != nil {
		t.Fatal(err)
	}
	lapsed.Press("Hold the same seats again").Says("!Discount TEN", "Pay ₹400.00")

	f.Clock.Advance(5 * time.Minute)
	f.take(f.Evening, "A3")
	lapsed.Press("Hold the same seats again").Says("has just taken A3", "Take A5 instead")
}

func TestAPaymentThatIsAwaitedAndThenFails(t *testing.T) {
	f := newRegal(t)
	waiting := f.checkout("A3").Press("Pay", "email", "patron@example.com").Press("Decline").Follow("Go back").Says("Waiting for your payment")
	waiting.Get(waiting.URL.String() + "?razorpay_payment_link_status=paid").Says("Waiting for your payment")
	f.Clock.Advance(time.Second) // the provider is asked about a booking once a second
	waiting.Follow("Back to the payment page").Press("Fail for good").Says("The payment failed").
		Press("Hold the same seats again").Press("Pay").Press("Pay").Says("You’re booked")
}

func TestLateMoneyIsShownOnItsWayBack(t *testing.T) {
	f := newRegal(t)
	waiting := f.checkout("A3").Press("Pay", "email", "patron@example.com").Press("Pay late").Says("Waiting for your payment")
	f.Clock.Advance(10 * time.Minute)
	waiting.Follow("Check again").Says("The time to pay is up", "!Back to the payment page")
	f.Clock.Advance(time.Minute)
	waiting.Follow("Check again").Says("Your hold has ended", "you still get these seats if they are free")
	f.take(f.Evening, "A3")
	f.Work()
	waiting.Follow("Check again").Says("arrived after the hold had ended", "₹200.00 has been refunded", "Choose other seats")
}

func TestGivingUpSeatsNeverCancelsTickets(t *testing.T) {
	f := newRegal(t)
	checkout := f.checkout("A3")
	if err := f.Provider.Pay(checkout.Press("Pay", "email", "patron@example.com").URL.String()); err != nil {
		t.Fatal(err)
	}
	checkout.Press("Give up").Says("You’re booked")
}

func TestCancellingShowsTheRefundFirst(t *testing.T) {
	f := newRegal(t)
	tickets := f.buy("patron@example.com", "A3", "A4", "B3")
	one := tickets.Follow("Cancel B3 only").Says("You get ₹350.00 back")
	one.Press("Cancel 1 ticket").Says("You’re booked", "₹350.00 is on its way back", "!Seat B3", "Seat A3")
	one.Press("Cancel 1 ticket").Says("Seat A3", "Seat A4")

	rest := tickets.Follow("Cancel this booking").Says("You get ₹400.00 back")
	f.Clock.Advance(3 * 24 * time.Hour)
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
	tickets := f.buy("patron@example.com", "A3")
	f.Clock.Advance(3*24*time.Hour + 8*time.Hour)
	tickets.Get(tickets.URL.String()).Says("Seat A3", "!Cancel this booking")
	tickets.Follow("Cancel this booking").Says("can no longer be cancelled")
}

func TestACancelledShowShowsNoTickets(t *testing.T) {
	f := newRegal(t)
	tickets, checkout := f.buy("patron@example.com", "A3"), f.checkout("A4")
	if _, err := f.Sales.CancelShow(t.Context(), access.Program(), f.Evening); err != nil {
		t.Fatal(err)
	}
	if page := tickets.Follow("PDF").Says("This show is cancelled", "refunded in full"); strings.Contains(page.Source, "QR code") {
		t.Error("the page still has a QR code")
	}
	checkout.Press("Pay", "email", "stranger@example.com").Says("This show is cancelled", "!Hold the same seats")
	f.seatPage().Says("has cancelled this show")
	f.Work()
	tickets.Get(tickets.URL.String()).Says("₹200.00 has been refunded")
}

func TestCancellationTermsAreStatedBeforePayingAndThenKept(t *testing.T) {
	const (
		full = "by Wed 22 Jan, 7:00 pm for a full refund"
		half = "by Thu 23 Jan, 5:00 pm for 50% back"
		none = "There is no refund if you cancel"
	)
	f := newRegal(t)
	link := f.checkout("A3").Says(full, half).Press("Pay", "email", "patron@example.com").Press("Pay").Says(full, half).URL.Path
	f.Regal("refunds = []")
	f.checkout("A4").Says(none)
	f.Visit(link).Says(full, half, "!"+none)
	f.Clock.Advance(3 * 24 * time.Hour)
	f.Visit(link).Says("!"+full, half).Follow("Cancel this booking").Says("You get ₹100.00 back")
}

type countedProvider struct {
	payment.Provider
	checks atomic.Int64
}

func (p *countedProvider) Check(ctx context.Context, page string) (payment.State, error) {
	p.checks.Add(1)
	return p.Provider.Check(ctx, page)
}

func TestReloadingDoesNotAskTheProviderEachTime(t *testing.T) {
	f := newRegal(t)
	counted := &countedProvider{Provider: f.Provider}
	f.Config.Providers = map[string]payment.Provider{"pretend": counted}
	f.start()
	waiting := f.checkout("A3").Press("Pay", "email", "patron@example.com").Press("Decline").Follow("Go back")
	for range 20 {
		waiting.Follow("Check again").Says("Waiting for your payment")
	}
	if checks := counted.checks.Load(); checks != 1 {
		t.Errorf("the provider was asked %d times in one second", checks)
	}
}

func TestACancelledShowPromisesNoMoreToThoseWhoHadCancelled(t *testing.T) {
	f := newRegal(t)
	gone, kept := f.buy("patron@example.com", "A3"), f.buy("stranger@example.com", "A4")
	f.Clock.Advance(3 * 24 * time.Hour)
	gone.Follow("Cancel this booking").Press("Cancel 1 ticket")
	if _, err := f.Sales.CancelShow(t.Context(), access.Program(), f.Evening); err != nil {
		t.Fatal(err)
	}
	f.Work()
	f.Visit(gone.URL.Path).Says("Booking cancelled", "₹100.00 has been refunded", "!in full")
	f.Visit(kept.URL.Path).Says("This show is cancelled", "refunded in full")
}

func TestABuyerWhoWaitsHasAnOldPageLookedAtWithinSeconds(t *testing.T) {
	f := newRegal(t)
	paying := f.checkout("A3").Press("Pay", "email", "patron@example.com")
	waiting := paying.Press("Decline").Follow("Go back")
	f.Clock.Advance(5 * time.Minute)
	f.Work()
	if err := f.Provider.Pay(private.Of(&f.bookings(1)[0].Payments[0]).Page); err != nil {
		t.Fatal(err)
	}
	state := waiting.URL.Path + "/state"
	f.Visit(state)
	f.Clock.Advance(3 * time.Second)
	f.Work()
	if page := f.Visit(state); !strings.Contains(page.Source, `"status":"confirmed"`) {
		t.Errorf("the booking's state is %s", page.Source)
	}
}

func TestACashBuyerIsToldToAskForTheRefundOfACancelledShow(t *testing.T) {
	f := newRegal(t)
	link := f.reserve("A3").URL.Path
	b := f.bookings(1)[0]
	_, paid := f.Sales.Confirm(t.Context(), access.Program(), b.ID, booking.Report{ID: "cash", Status: booking.PaymentSuccess, Amount: b.Total})
	_, cancelled := f.Sales.CancelShow(t.Context(), access.Program(), f.Evening)
	if err := errors.Join(paid, cancelled); err != nil {
		t.Fatal(err)
	}
	f.Visit(link).Says("ask at the counter", "!need do nothing")
	f.Work()
	f.Visit(link).Says("The cinema owes you ₹200.00", "ask at the counter", "!need do nothing")
}

// disputedProvider has the bank take back every charge.
type disputedProvider struct{ payment.Provider }

func (p disputedProvider) Check(ctx context.Context, page string) (payment.State, error) {
	state, err := p.Provider.Check(ctx, page)
	for i := range state.Charges {
		state.Charges[i].Disputed = state.Charges[i].Amount
	}
	return state, err
}

func TestAWithheldRefundIsNotPromised(t *testing.T) {
	f := newRegal(t)
	f.Config.Providers = map[string]payment.Provider{"pretend": disputedProvider{f.Provider}}
	f.start()
	link := f.buy("patron@example.com", "A3").URL.Path
	if _, err := f.Sales.CancelShow(t.Context(), access.Program(), f.Evening); err != nil {
		t.Fatal(err)
	}
	f.Work()
	f.Visit(link).Says("₹200.00 is withheld", "!on its way", "!owes you", "!in full")
}
