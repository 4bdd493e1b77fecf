package shop_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
)

func wantWheelchair(t *testing.T, page *testbrowser.Page, want bool) *testbrowser.Page {
	t.Helper()
	ticked := slices.ContainsFunc(page.Elements("input"), func(input *html.Node) bool {
		name, _ := testbrowser.Attribute(input, "name")
		_, checked := testbrowser.Attribute(input, "checked")
		return name == "wheelchair" && checked
	})
	if ticked != want {
		t.Fatalf("at %s the wheelchair box is ticked: %t", page.URL, ticked)
	}
	return page
}

func TestTheWishForAWheelchairSpaceIsKept(t *testing.T) {
	f := newRegal(t)
	seats := wantWheelchair(t, f.seatPage().Press("Best seats for 1", "wheelchair", "on"), true)
	seats = wantWheelchair(t, seats.Press("Best seats for 2").Says("C1, C2"), true)
	wantWheelchair(t, seats.Press("Best seats for 5", "wheelchair", ""), false)

	unseated := wantWheelchair(t, f.seatPage().Press("Best seats for 2", "wheelchair", "on").Says("No 2 suitable seats"), true)
	wantWheelchair(t, unseated.Follow("Join the waitlist"), true).Press("Join", "email", "patron@example.com").Says("with a wheelchair space")
	wantWheelchair(t, seats.Press("Best seats for 2", "wheelchair", ""), false)
}

func TestTheShopAsksForAName(t *testing.T) {
	f := newRegal(t)
	f.checkout("A3").Press("Update", "name", "Ann Müller", "phone", "1").Press("Pay", "phone", "", "email", "patron@example.com").Press("Pay")
	f.take(f.Evening, "C1")
	f.Visit("/shows/"+f.Evening.String()+"/waitlist?party=1&wheelchair").Press("Join", "name", "Bo Müller", "email", "bo@example.com").Says("number 1")
	if _, err := f.Sales.Cancel(t.Context(), access.Program(), f.bookings(2)[0].ID, booking.Cancellation{}); err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, b := range f.bookings(3) {
		names = append(names, b.Name)
	}
	if !slices.Equal(names, []string{"Bo Müller", "", "Ann Müller"}) {
		t.Errorf("got the names %q", names)
	}
}

func TestAnOffersSeatsCanBeChangedOnASecondDevice(t *testing.T) {
	f := newRegal(t)
	holder := f.checkout("C1", "C2")
	f.Visit("/shows/"+f.Evening.String()+"/waitlist").Press("Join", "wheelchair", "on", "email", "patron@example.com").Says("number 1")
	holder.Press("Give up")
	link := f.mailed(`http\S+/tickets/\w+`)

	seats := f.Visit(strings.TrimPrefix(link, f.PublicURL)).Follow("checkout").Follow("Change seats").Says("C1, C2", "Seats held")
	seats.Press("Continue").Says("Your order", "C2 · Adult")
	seats.Press("Best seats for 1").Says("has offered you C1, C2").Press("Change").Says("Seats held").Press("Continue").Says("Pay ₹200.00").Press("Pay").Press("Pay").Says("You’re booked")
	if b := f.bookings(2)[0]; !b.Offered || !slices.Equal(b.Seats, []string{"C1"}) {
		t.Errorf("got %+v", b)
	}
}

func TestTheOfferAfterALostSeatKeepsFriendsTogether(t *testing.T) {
	f := newRegal(t)
	f.take(f.Evening, "A1", "A3", "A5", "A7", "B7")
	for wanted, offer := range map[string]string{
		"A4 A5":                   "Take C4, C5 instead, side by side",
		"A4 A5 A6":                "Take C4, C5, C6 instead, side by side",
		"B6 B7":                   "Take B5 instead",
		"B7 B8 C4 C5":             "Take B5, B6 instead, side by side",
		"A2 A3 A4 A5 A6 A7 A8 A1": "instead, though not side by side",
	} {
		page := f.Visit("/shows/" + f.Evening.String() + "?seat=" + strings.ReplaceAll(wanted, " ", "&seat=")).Says(offer)
		if wanted == "A4 A5" {
			page.Follow("instead").Says("C4, C5 Up to", "!A4")
		}
	}
}

func TestTheBuyerSeesWhichSeatIsTheWheelchairSpace(t *testing.T) {
	f := newRegal(t)
	f.checkout("C1", "C2").Says("Seat C1 (wheelchair space)", "Seat C2 (companion seat)").
		Press("Pay", "email", "patron@example.com").Press("Pay").Says("Seat C1 Ticket Adult Wheelchair space")
	f.mailed(`Seats: C1 \(wheelchair space\), C2\n`)
}
