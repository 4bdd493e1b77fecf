package rules_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/rules"
)

var start = time.Date(2031, time.January, 23, 19, 0, 0, 0, time.UTC)

// newShow returns a show at a time when Ann holds A1 and A2, and C1 is blocked.
func newShow(t *testing.T, now time.Time) *rules.Show {
	t.Helper()
	plan, err := catalog.ParsePlan("A rrrrrr\nB wc.rrr\nC r.rr")
	if err != nil {
		t.Fatal(err)
	}
	terms := catalog.Policies{Prices: map[string]int64{catalog.Regular: 850}, MaxSeats: 4, HeldPerBuyer: 4, NoLoneSeats: true}
	cinema := &catalog.Cinema{Zone: time.UTC, Currency: "GBP", Policies: terms.WithDefaults()}
	show := rules.NewShow(&catalog.Show{ID: 1, Cinema: cinema, Plan: plan, Start: start}, rules.Policies{}.WithDefaults())
	records := rules.NewRecords()
	records.OutOfUse[show.ID] = nil
	show.Begin(now, records)
	_, err = show.Hold(rules.Holder{Buyer: "ann"}, &booking.Request{Seats: []string{"A1", "A2"}})
	if err := cmp.Or(err, show.Block([]string{"C1"}, true)); err != nil {
		t.Fatal(err)
	}
	return show
}

func TestWhoGetsWhichSeats(t *testing.T) {
	ann, staff := rules.Holder{Buyer: "ann"}, rules.Holder{Staff: true}
	for name, c := range map[string]struct {
		who   rules.Holder
		seats string
		count int
		// later is how long after Ann's hold, which is made three hours before the show.
		later   time.Duration
		refusal fault.Code
	}{
		"free seats":                        {seats: "A3 A4"},
		"all of them or none":               {seats: "A2 A3", refusal: fault.SeatsTaken},
		"not even for staff":                {who: staff, seats: "A2", refusal: fault.SeatsTaken},
		"a hold lasts to its deadline":      {seats: "A1 A2", later: 5*time.Minute - time.Millisecond, refusal: fault.SeatsTaken},
		"and no longer":                     {seats: "A1 A2", later: 5 * time.Minute},
		"an unknown seat":                   {seats: "Z9", refusal: fault.UnknownSeat},
		"a seat twice":                      {seats: "A3 a3", refusal: fault.RepeatedSeat},
		"a blocked seat":                    {seats: "C1", refusal: fault.SeatsTaken},
		"which staff may sell":              {who: staff, seats: "C1"},
		"more than a booking may have":      {seats: "A3 A4 A5 A6 B3", refusal: fault.TooManySeats},
		"which does not bind staff":         {who: staff, seats: "A3 A4 A5 A6 B3"},
		"as many as a buyer may hold":       {who: ann, seats: "A3 A4"},
		"and one more":                      {who: ann, seats: "B3 B4 B5", refusal: fault.RateLimited},
		"leaving a seat on its own":         {seats: "A4 A5", refusal: fault.LoneSeat},
		"unless that cannot be helped":      {seats: "B3 B4"},
		"a companion's seat alone":          {seats: "B2", refusal: fault.CompanionSeat},
		"with its wheelchair space":         {seats: "B1 B2"},
		"or once it is released":            {seats: "B2", later: time.Hour},
		"the best seats side by side":       {count: 4, seats: "A3 A4 A5 A6"},
		"once the show has begun":           {seats: "A3 A4", later: 3 * time.Hour, refusal: fault.SalesClosed},
		"when staff can still sell tickets": {who: staff, seats: "A3 A4", later: 3 * time.Hour},
	} {
		show := newShow(t, start.Add(-3*time.Hour))
		if c.later > 0 {
			show.Begin(show.Now().Add(c.later), rules.NewRecords())
		}
		seats, before := strings.Fields(c.seats), show.Snapshot()
		request := booking.Request{Count: c.count}
		if c.count == 0 {
			request.Seats = seats
		}
		hold, err := show.Hold(c.who, &request)
		switch {
		case fault.CodeOf(err) != c.refusal, err != nil && c.refusal == "":
			t.Errorf("%s: got %v, want %q", name, err, c.refusal)
		case err != nil && !slices.Equal(show.Snapshot().Status, before.Status):
			t.Errorf("%s: the refusal left the seats as %v", name, show.Snapshot().Status)
		case err == nil && !slices.Equal(hold.Seats, seats):
			t.Errorf("%s: got %v, want %v", name, hold.Seats, seats)
		}
	}
}

func TestCancellingFreesOnlyItsOwnSeatsAndCanBeUndone(t *testing.T) {
	show := newShow(t, start.Add(-3*time.Hour))
	b, err := show.Hold(rules.Holder{Staff: true}, &booking.Request{Seats: []string{"C1", "C2", "C3"}})
	if err == nil {
		b, err = show.ApplyTo(b, func(o *rules.Order, _ *booking.Booking) error {
			return o.Collect(b.Total, b.Total, rules.Till{Method: booking.Cash})
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	sold, mark := show.Snapshot().Status, show.Mark()
	b, err = show.Cancel(b, booking.Cancellation{Seats: []string{"C1", "C3"}})
	if err != nil || b.Status != booking.Confirmed || b.RefundDue != 2*850 {
		t.Fatalf("got %+v, %v", b, err)
	}
	want := []booking.SeatStatus{booking.Blocked, booking.Booked, booking.Available}
	if rowC := show.Snapshot().Status[len(sold)-3:]; !slices.Equal(rowC, want) {
		t.Errorf("row C is %v, want %v", rowC, want)
	}
	show.Undo(mark)
	if got := show.Snapshot().Status; !slices.Equal(got, sold) {
		t.Errorf("after undoing, the seats are %v, want %v", got, sold)
	}
}
