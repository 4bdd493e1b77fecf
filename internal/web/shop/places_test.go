package shop_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
)

func TestAPlaceInADrawOutlastsTheSessionThatTookIt(t *testing.T) {
	f := newRegal(t)
	f.Evening = f.Import("", "city,cinema,screen,movie,start\nPune,Regal,1,Night Bus,2031-06-01 19:00")[0]
	putOnSale := func(day string) {
		f.Import("[[movie]]\ntitle = \"Night Bus\"\non_sale = \""+day+" 12:00\"\n"+withRoom, "")
	}
	putOnSale("2031-01-25")
	f.Visit("/account").Press("Email me", "email", "patron@example.com")
	member := testbrowser.NewPlain(t).Get(f.mailed(`http\S+/sign-in/\S+`)).Press("Show my tickets")
	fans := []*testbrowser.Page{f.seatPage(), member.Get(f.seatsURL())}
	for _, fan := range fans {
		fan.Press("Join the queue").Says("You are in the draw")
	}
	putOnSale("2031-04-01")
	f.tick(60 * 24 * time.Hour)
	for _, fan := range fans {
		fan.Get(f.seatsURL()).Says("You are in the draw")
	}
}

func TestOnlyThoseWhoLetATurnPassAreToldSo(t *testing.T) {
	f := newRegal(t)
	f.release(withRoom)
	buyer, idler := f.seatPage().Press("Join the queue"), f.seatPage().Press("Join the queue")
	buyer.Press("Continue", pick("A3")...).Press("Pay", "email", "patron@example.com").Press("Pay").Says("You’re booked")
	f.tick(time.Minute)
	f.tick(9 * time.Minute)
	for _, path := range []string{"", "/queue"} {
		buyer.Get(f.seatsURL()+path).Says("You have tickets for this show", "A3", "!Your turn has passed")
		idler.Get(f.seatsURL() + path).Says("Your turn has passed")
	}
}

// sellOutBeforeATurn returns the waitlist's form of a fan whose place was given up, just after two seats have come back.
func (f *fixture) sellOutBeforeATurn() *testbrowser.Page {
	f.Helper()
	f.sellOut()
	f.release(withRoom)
	fan := f.seatPage().Press("Join the queue").Says("Your place in the queue 1")
	last := f.Confirm(f.bookings(1)[0])
	f.tick(0)
	f.tick(time.Minute)
	form := fan.Get(fan.URL.String()).Follow("Join the waitlist")
	if _, err := f.Sales.Cancel(f.Context(), access.Program(), last.ID, booking.Cancellation{}); err != nil {
		f.Fatal(err)
	}
	f.tick(0)
	return form
}

func TestAFanWhoseQueueEndedBeforeTheirTurnIsToldWhy(t *testing.T) {
	f := newRegal(t)
	f.sellOutBeforeATurn().Get(f.seatsURL()).Says("sold out or its sale was stopped", "!Your turn has passed").
		Press("Join the queue").Says("It is your turn")
}

func TestAWaitlistFormIsNotDroppedForWantOfATurn(t *testing.T) {
	f := newRegal(t)
	form, other := f.sellOutBeforeATurn(), f.Visit("/shows/"+f.Evening.String()+"/waitlist")
	form.Press("Join the waitlist", "party", "4", "email", "patron@example.com").Says("You are number 1 on the waitlist")

	// The two free seats call for one buyer at a time, so the next must wait.
	kept := other.Press("Join the waitlist", "party", "3", "email", "stranger@example.com").Says("There is a queue", "number 1 in it")
	f.tick(time.Minute)
	kept.Press("Join the waitlist").Says("You are number 2 on the waitlist", "3 seats", "stranger@example.com")
}
