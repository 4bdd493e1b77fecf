package shop_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
)

// reserve has a new buyer reserve seats for the counter, and confirm that by the mailed code.
func (f *fixture) reserve(seats ...string) *testbrowser.Page {
	f.Helper()
	return f.askToReserve(seats...).Press("Confirm", "code", f.mailed(signInCode)).Says("Reserved for you")
}

func (f *fixture) askToReserve(seats ...string) *testbrowser.Page {
	f.Helper()
	return f.checkout(seats...).Press("Pay", "email", "patron@example.com", "method", "counter").Says("not reserved yet")
}

func TestAReservationThatIsNotConfirmedLapsesAsAHoldDoes(t *testing.T) {
	f := newRegal(t)
	asked := f.askToReserve("A3").Says("held until 11:40 am")
	code, _ := f.signInMail()
	f.Clock.Advance(10 * time.Minute)
	asked.Press("Confirm", "code", "1").Says("code is wrong").Press("Confirm", "code", code).Says("Your hold has ended").
		Press("Hold the same seats again").Press("Pay", "method", "counter").Says("Reserved for you")
}

func TestCorrectingTheAddressKeepsTheChoiceToReserve(t *testing.T) {
	f := newRegal(t)
	asked := f.askToReserve("A3")
	asked.Press("Confirm", "code", "1").Follow("Use another address").Says("Reserve for")
	asked.Follow("Use another address").Press("Reserve for", "email", "right@example.com").Says("not reserved yet", "right@example.com")
}

func TestTheMailedLinkConfirmsAReservationInAnyBrowser(t *testing.T) {
	f := newRegal(t)
	asked := f.askToReserve("A3")
	code, link := f.signInMail()
	f.Clock.Advance(9 * time.Minute)
	f.Visit("/").Get(link).Press("Confirm my reservation").Says("Reserved for you")

	f.Clock.Advance(2 * time.Minute)
	asked.Get(f.seatsURL()+"/checkout").Says("Reserved until").
		Press("Reserve", "email", "stranger@example.com").Says("To move a reservation to another address")
	for range 2 {
		asked.Press("Confirm", "code", code).Says("Reserved for you")
	}
	if b := f.bookings(1)[0]; b.Email != "patron@example.com" || len(b.Payments) != 1 {
		t.Errorf("got %+v", b)
	}
}

func TestABuyerWhoHasSignedInReservesAtOnceUpToTheLimits(t *testing.T) {
	f := newRegal(t)
	checkout := f.checkout("A1", "A2", "A3", "A4", "A5", "A6", "A7", "A8")
	f.signIn(checkout, "patron@example.com").Get(checkout.URL.String()).Press("Pay", "method", "counter").Says("Reserved for you")
	f.checkout("B3", "B4", "B5").Press("Pay", "email", "another@example.com", "method", "counter").
		Says("reserved from your network: pay for these now").Press("Reserve", "method", "pretend").Press("Pay").Says("You’re booked")
}

func TestWithNoMailServerAnAddressIsEnoughToReserve(t *testing.T) {
	f := newRegal(t)
	f.Config.Observers = nil
	f.start()
	f.checkout("A3").Press("Pay", "method", "counter").Says("Give an email address").
		Press("Reserve", "email", "patron@example.com").Says("Reserved for you")
}
