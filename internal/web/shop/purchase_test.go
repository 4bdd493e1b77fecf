package shop_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestAPurchaseNeedsOnlyLinksAndForms(t *testing.T) {
	testdb.Each(t, func(t *testing.T, database string) {
		f := regal(t, database)
		checkout := f.Visit("/").Says("What’s on at Regal", "Thursday 23 January 2031").
			Follow("Monsoon Café").Follow("7:00 pm").Says("Premium ₹350.00").
			Press("Continue", pick("B3", "B4")...).Says("Total ₹700.00", "until 11:35 am").
			Press("Update", "type:B4", "child", "add:Popcorn", "2", "coupon", "ten", "email", "patron@example.com", "phone", "98765 43210").
			Says("B4 · Child ₹175.00", "2 × Popcorn ₹200.00", "Discount TEN −₹52.50", "Pay ₹672.50")
		tickets := checkout.Press("Pay").Press("Pay ₹672.50").Says("You’re booked", "Seat B3", "Seat B4", "patron@example.com")

		if b := f.bookings(1)[0]; b.Status != booking.Confirmed || b.Total != 67250 || b.Phone != "+919876543210" {
			t.Errorf("got %+v", b)
		}
		if link := f.mailed(`http\S+/tickets/\w+`); link != tickets.URL.String() {
			t.Errorf("the email links to %s, and the tickets are at %s", link, tickets.URL)
		}
		if pdf, calendar := tickets.Follow("PDF"), tickets.Follow("calendar"); !strings.HasPrefix(pdf.Source, "%PDF") ||
			!strings.Contains(calendar.Source, "DTSTART:20310123T133000Z") {
			t.Errorf("got the PDF %.20q and the calendar %q", pdf.Source, calendar.Source)
		}
	})
}

func TestRepeatsNeverMakeASecondBooking(t *testing.T) {
	testdb.Each(t, func(t *testing.T, database string) {
		f := regal(t, database)
		seats := f.seatPage()
		together := func(presses ...func()) {
			var all sync.WaitGroup
			for _, press := range slices.Repeat(presses, 3) {
				all.Go(press)
			}
			all.Wait()
		}
		together(
			func() { seats.Press("Continue", pick("A3", "A4")...) },
			func() { seats.Press("Continue", pick("B1")...) },
			func() { seats.Press("Best seats for 2") },
		)
		deadline := f.bookings(1)[0].ExpiresAt

		f.Clock.Advance(time.Minute)
		checkout := seats.Press("Continue", pick("A3", "A4")...).Says("A3 · Adult", "A4 · Adult")
		seats.Get(f.seatsURL()).Press("Continue").Says("A3 · Adult", "A4 · Adult")
		if b := f.bookings(1)[0]; !b.ExpiresAt.Equal(deadline) {
			t.Errorf("the deadline moved from %s to %s", deadline, b.ExpiresAt)
		}

		pay := func() *testbrowser.Page { return checkout.Press("Pay", "email", "patron@example.com") }
		together(func() { pay() })
		pay().Press("Pay").Says("You’re booked")
		pay().Says("You’re booked")
		seats.Press("Continue", pick("A3", "A4")...).Says("You’re booked")
		seats.Get(f.seatsURL()).Says("You have tickets for this show: A3, A4")
		if b := f.bookings(1)[0]; len(b.Payments) != 1 {
			t.Errorf("got the payments %+v", b.Payments)
		}
	})
}

func TestNobodyPaysForWhatTheyDidNotSee(t *testing.T) {
	f := newRegal(t)
	checkout := f.checkout("A3")
	checkout.Press("Pay", "email", "patron@example.com", "add:Popcorn", "1").Says("Your total is now ₹300.00", "Pay ₹300.00")

	checkout.Follow("Change seats").Press("Continue", pick("A4")...)
	checkout.Press("Pay", "email", "patron@example.com").Says("changed in another tab", "A4 · Adult")
	if b := f.bookings(1)[0]; len(b.Payments) != 0 {
		t.Errorf("got the payments %+v", b.Payments)
	}
}

func TestARefusedFieldKeepsTheOthers(t *testing.T) {
	f := newRegal(t)
	checkout := f.checkout("A3")
	checkout.Press("Pay").Says("Give an email address")
	refused := checkout.Press("Pay", "email", "patron@example", "phone", "12", "coupon", "NOPE", "add:Popcorn", "1").
		Says(`"patron@example" is not an email address`, `"12" is not a phone number`, "NOPE", "Total ₹300.00")
	if refused.Status != http.StatusBadRequest {
		t.Errorf("got the status %d", refused.Status)
	}
	refused.Press("Update", "add:Popcorn", "100").Says("between 0 and 99", "Total ₹300.00")
	refused.Press("Pay", "email", "patron@example.com", "phone", "", "coupon", "").Press("Pay ₹300.00").Says("You’re booked")
}

func TestTheLoserOfARaceKeepsTheRestAndIsOfferedTheNearest(t *testing.T) {
	f := newRegal(t)
	loser := f.seatPage()
	f.checkout("B5", "B6")
	loser.Press("Continue", pick("B4", "B5")...).Says("has just taken B5.", "still picked").
		Follow("Take B3 instead").Press("Continue").Says("B3 · Adult", "B4 · Adult")
}

func TestTheNearestSeatsKeepToTheSeatRules(t *testing.T) {
	f := newRegal(t)
	f.take(f.Evening, "A3", "A4", "B3")
	f.Regal("no_lone_seats = true\n" + terms)
	for _, lost := range []string{"seat=A3", "seat=B3", "seat=A3&seat=A4", "seat=B3&seat=B5"} {
		f.Visit("/shows/" + f.Evening.String() + "?" + lost).Follow("instead").Press("Continue").Says("Your order").Press("Give up")
	}
}

func TestACompanionSeatIsNotOfferedWithoutItsSpace(t *testing.T) {
	t.Parallel()
	f := emptyShop(t, testdb.SQLite(t))
	f.Evening = f.Import(`
[[cinema]]
name = "Regal"
city = "Pune"
timezone = "Asia/Kolkata"
currency = "INR"
prices = { regular = "200" }
[[cinema.screen]]
name = "1"
plan = "A wc.cw.rr"
`, "city,cinema,screen,movie,start,minutes\nPune,Regal,1,Monsoon Café,2031-01-23 19:00,120\n")[0]
	stale := f.seatPage()
	f.take(f.Evening, "A1", "A2")
	stale.Get(f.seatsURL() + "?seat=A2").Says("Take A5 instead")
	stale.Press("Continue", pick("A1", "A2")...).Follow("Take A3, A4 instead").Press("Continue").Says("Your order")
}

func TestOneTapHoldsTheBestSeats(t *testing.T) {
	f := newRegal(t)
	f.seatPage().Press("Best seats for 4").Says("B3, B4, B5, B6", "Seats held").
		Press("Best seats for 2", "wheelchair", "on").Says("C1, C2").
		Press("Best seats for 5").Says("No 5 suitable seats are free side by side", "C1, C2")
	f.bookings(1)
}

func TestSeatsThatCannotBeHeld(t *testing.T) {
	f := newRegal(t)
	seats := f.seatPage()
	seats.Press("Continue").Says("Pick at least one seat")
	seats.Press("Continue", pick("Z9")...).Says("No such seat")
	seats.Press("Continue", pick("A1", "A2", "A3", "A4", "A5", "A6", "A7", "A8", "B1", "B2", "B3")...).Says("at most 10 seats")
	testbrowser.NewPlain(t).Send("POST", f.seatsURL(), map[string][]string{"seat": {"A1"}}).Says("We need a cookie")

	f.Clock.Advance(4 * 24 * time.Hour)
	seats.Press("Continue", pick("A1")...).Says("Sales for this show have ended", "!Continue")
	f.bookings(0)
}

func TestACinemaWithNoWayOfPayingSaysSoFirst(t *testing.T) {
	f := newRegal(t)
	seats := f.seatPage()
	f.Regal(`payments = ["stripe"]`)
	seats.Press("Continue", pick("A1")...).Says("Regal does not take bookings online yet", "!Continue", "Premium ₹350.00", "!Yours")
	if page := seats.Get(f.seatsURL() + "?seat=A1"); len(page.Elements("input")) != 24 || !strings.Contains(page.Source, " inert>") || strings.Contains(page.Source, " checked") {
		t.Errorf("want a map on which nothing can be picked, got %s", page.Source)
	}
	f.bookings(0)
}

func TestReservingForTheCounter(t *testing.T) {
	f := newRegal(t)
	reserved := f.reserve("A3").Says("Pay ₹200.00 at the counter by Thursday 23 January 2031 at 6:40 pm", "!Save as PDF")
	reserved.Follow("Change the order").Says("Reserve for ₹200.00")
	reserved.Press("Give up").Press("Cancel the reservation").Says("Seats released", "Hold the same seats again")
}
