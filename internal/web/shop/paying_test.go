package shop_test

import (
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
)

func (f *fixture) payElsewhere(page *testbrowser.Page) {
	f.Helper()
	if err := f.Provider.Pay(page.URL.String()); err != nil {
		f.Fatal(err)
	}
}

func TestABuyerWhoPressesBackIsToldOfThePaymentUnderWay(t *testing.T) {
	f := newRegal(t)
	checkout := f.checkout("A3")
	page := checkout.Press("Pay", "email", "patron@example.com")

	waiting := checkout.Get(checkout.URL.String()).Says("A payment is under way", "!Discount code")
	checkout.Press("Pay", "email", "patron@example.com", "add:Popcorn", "1").Says("A payment is under way", "!Popcorn")
	checkout.Press("Pay", "email", "patron@example.com", "method", "counter").Says("A payment is under way")
	if b := f.bookings(1)[0]; len(b.Payments) != 1 || b.Payments[0].URL != page.URL.String() {
		t.Fatalf("got the payments %+v", b.Payments)
	}

	checkout = waiting.Press("Cancel this payment").Says("Discount code")
	if f.Provider.Pay(page.URL.String()) == nil {
		t.Error("the page of the cancelled payment took money")
	}
	f.payElsewhere(checkout.Press("Update", "add:Popcorn", "1").Press("Pay"))
	waiting.Press("Cancel this payment").Says("You’re booked", "₹300.00")
}

func TestABuyerWhoHasPaidAndPicksOtherSeatsGetsTheirTickets(t *testing.T) {
	f := newRegal(t)
	checkout := f.checkout("A3")
	f.payElsewhere(checkout.Press("Pay", "email", "patron@example.com"))
	checkout.Follow("Change seats").Press("Continue", pick("B1")...).Says("You’re booked", "A3 · Adult")
}

func TestABuyerWhoPaysWhileAskedAboutOtherSeatsGetsTheirTickets(t *testing.T) {
	f := newRegal(t)
	checkout := f.checkout("A3")
	page := checkout.Press("Pay", "email", "patron@example.com")
	question := checkout.Follow("Change seats").Press("Continue", pick("B1")...).Says("A payment is under way for A3")
	f.payElsewhere(page)
	// The first press finds the payment, though this second's check is spent. The second finds the booking confirmed.
	for range 2 {
		question.Press("Change my seats").Says("You’re booked", "A3 · Adult")
	}
}

func TestTheLinkOfAHoldThatWasPaidDuringAnOutageLeadsToTheTickets(t *testing.T) {
	f := newRegal(t)
	checkout := f.checkout("A3")
	f.payElsewhere(checkout.Press("Pay", "email", "patron@example.com"))
	hold := f.bookings(1)[0]
	f.Clock.Advance(time.Hour)
	f.start()

	f.Visit(f.Tickets.Path(hold.ID)).Says("You’re booked", "A3 · Adult")
	checkout.Get(private.Of(&hold.Payments[0]).ReturnURL).Says("You’re booked")
	if pdf := f.Visit(f.Tickets.Path(hold.ID) + "/tickets.pdf"); pdf.Header.Get("Content-Type") != "application/pdf" {
		t.Errorf("the old link's PDF is %s", pdf.Header.Get("Content-Type"))
	}
	if admission, err := f.ValidTickets(t.Context(), access.Program(), hold.ID); err != nil || len(admission.Tickets.Items) != 1 {
		t.Errorf("the hold's tickets are %+v, %v", admission.Tickets, err)
	}
}

func TestAProviderIsGivenALinkThatOnlyReturns(t *testing.T) {
	f := newRegal(t)
	page := f.checkout("A3").Press("Pay", "email", "patron@example.com")
	hold := f.bookings(1)[0]
	back, private := private.Of(&hold.Payments[0]).ReturnURL, f.Tickets.Path(hold.ID)
	stranger := testbrowser.NewPlain(t)
	stranger.Get(back).Says("We have not had your payment yet")

	f.Clock.Advance(time.Second) // the provider is asked about a booking once a second
	page.Press("Pay").Says("You’re booked")
	seen := stranger.Get(back).Says("Your payment has arrived", "!A3", "!patron@example.com")
	if strings.Contains(back+seen.Source+seen.URL.String(), private) {
		t.Errorf("%s gives away the private link", back)
	}
	if tried := stranger.Get(strings.Replace(back, "/return/", "/tickets/", 1)); tried.Status != 404 {
		t.Errorf("the token opens the tickets, with the status %d", tried.Status)
	}
}

func TestAnOfferThatIsPaidOnAnotherDeviceReturnsToItsTickets(t *testing.T) {
	f := newRegal(t)
	var holds []*booking.Booking
	for range 8 {
		b, err := f.Sales.Hold(t.Context(), access.Program(), f.Evening, &booking.Request{Count: 1, Class: "premium"})
		if err != nil {
			t.Fatal(err)
		}
		holds = append(holds, b)
	}
	party, err := f.Sales.Join(t.Context(), access.Program(), f.Evening, booking.Wish{Count: 1, Class: "premium", Contact: booking.Contact{Email: "fan@example.com"}})
	if err == nil {
		_, err = f.Sales.Cancel(t.Context(), access.Program(), holds[0].ID, booking.Cancellation{})
	}
	if err != nil {
		t.Fatal(err)
	}
	f.Visit(f.Tickets.Path(party.ID) + "/checkout").Press("Pay").Press("Pay").Says("You’re booked")
}
