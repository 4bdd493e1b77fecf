package shop_test

import (
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/sms"
)

func TestAnAddressHasOnePlaceOnAWaitlist(t *testing.T) {
	f := newRegal(t)
	f.sellOut()
	own := f.wait("patron@example.com").Says("You are number 1")
	f.wait("Patron@example.com").Says("on this show's waitlist already", "!You are number").
		Press("Join", "email", "stranger@example.com").Says("You are number 2")
	own.Press("Leave")
	f.wait("patron@example.com").Says("You are number 2")
}

func TestWithoutAMailServerNoPagePromisesAnEmail(t *testing.T) {
	f := newRegal(t)
	f.Config.Observers = nil
	f.start()
	other := f.Import("", "city,cinema,screen,movie,start\nPune,Regal,1,Night Bus,2031-01-25 19:00")[0]
	f.Visit("/shows/"+other.String()).Press("Continue", pick("A3")...).Says("We send no email", "!For your tickets")
	f.sellOut()
	f.release(withRoom)
	fan := f.seatPage().Press("Join the queue")
	f.Confirm(f.bookings(1)[0])
	f.tick(0)
	fan.Get(fan.URL.String()).Says("has sold out", "!write to").
		Follow("Join the waitlist").Says("cannot send").
		Press("Join", "email", "patron@example.com", "phone", "+91 98765 43210").Says("You are number 1", "Keep this page open", "!write to", "!text ")
}

func TestAPartyIsPromisedATextOnlyAtANumberThatGetsOne(t *testing.T) {
	f := newRegal(t)
	texts, err := sms.New(sms.Config{AccountSID: "AC1", AuthToken: "token", From: "Regal", BaseURL: f.Server.URL})
	if err != nil {
		t.Fatal(err)
	}
	f.Config.Observers = map[string]notify.Observer{"texts": texts}
	f.start()
	f.sellOut()
	join := func(email, phone string) *testbrowser.Page {
		return f.seatPage().Follow("Join the waitlist").Press("Join", "email", email, "phone", phone)
	}
	join("patron@example.com", "+91 98765 43210").Says("text +919876543210", "!write to", "!Keep this page open")
	join("stranger@example.com", "+44 7400 123456").Says("Keep this page open", "!text +44")
	join("other@example.com", "098765 43210").Says("phone number is on this show's waitlist already")
}

func TestAnEndedHoldSaysWhetherItsSeatsAreOnSale(t *testing.T) {
	f := newRegal(t)
	f.sellOut()
	first := f.wait("patron@example.com").URL.Path
	f.wait("stranger@example.com")
	f.Clock.Advance(5 * time.Minute)
	offer := strings.TrimSuffix(f.Visit(first).Follow("Go to the checkout").URL.Path, "/checkout")
	f.Clock.Advance(15 * time.Minute)
	f.Visit(offer).Says("B1, B2", "have been taken since", "!back on sale", "!Hold the same seats again").Follow("Join the waitlist")
	f.Visit(first).Says("offer has ended")
	f.Clock.Advance(15 * time.Minute)
	f.Visit(offer).Says("B1, B2 went back on sale", "Hold the same seats again")
}

func TestAWaitlistHearsOfANewTimeAndOfACancellation(t *testing.T) {
	testdb.Each(t, func(t *testing.T, database string) {
		f := regal(t, database)
		f.sellOut()
		f.wait("gone@example.com").Press("Leave")
		page := f.wait("patron@example.com")
		wantMail := func(phrases ...string) {
			t.Helper()
			f.Work()
			if len(f.inbox.Messages) != 1 {
				t.Fatalf("%d messages were sent, want 1", len(f.inbox.Messages))
			}
			m := f.inbox.Next(t)
			for _, phrase := range phrases {
				if m.To != "patron@example.com" || !strings.Contains(m.Text, phrase) {
					t.Errorf("want %q in the message to %s:\n%s", phrase, m.To, m.Text)
				}
			}
		}
		if _, err := f.Moves.Move(t.Context(), access.Program(), f.Evening, booking.Move{Start: "2031-01-23 21:00"}, false); err != nil {
			t.Fatal(err)
		}
		wantMail("new time", "9:00 pm", "keep your place")
		for range 2 {
			if _, err := f.Sales.CancelShow(t.Context(), access.Program(), f.Evening); err != nil {
				t.Fatal(err)
			}
		}
		wantMail("Monsoon Café", "cancel", "waitlist")
		page.Follow("Check again").Says("cancelled this show")
		f.Audit()
	})
}
