package door_test

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
)

// eveningStart is 19:00 in Pune.
var eveningStart = time.Date(2031, time.January, 23, 13, 30, 0, 0, time.UTC)

type foyer struct{ *testapp.App }

func inFoyer(t *testing.T, script func(foyer)) {
	testapp.Setup{}.Each(t, func(a *testapp.App) { script(foyer{a}) })
}

func (f foyer) buy(show catalog.ID, seats ...string) (booking.ID, []booking.Ticket) {
	f.Helper()
	b := f.HoldAt(show, booking.Request{Seats: seats})
	b, err := f.Sales.Collect(f.Context(), access.Program(), b.ID, booking.Cash, b.Total)
	f.Must(err)
	return b.ID, f.Tickets.Tickets(b)
}

func (f foyer) scan(key string, scan booking.Scan, want booking.Verdict) booking.Entry {
	f.Helper()
	entry, err := f.Door.Scan(f.Context(), access.Program().WithKey(key), f.Cinema, scan)
	if f.Must(err); entry.ExactVerdict() != want {
		f.Errorf("got %+v, want %s", entry, want)
	}
	return entry
}

func TestAPartyEntersOneByOneAndARetriedScanIsNoError(t *testing.T) {
	inFoyer(t, func(f foyer) {
		_, tickets := f.buy(f.Evening, "A3", "A4", "A5", "A6")
		f.Clock.Set(eveningStart.Add(-10 * time.Minute))
		for n, ticket := range tickets {
			scan := booking.Scan{Code: ticket.Code}
			for range 2 {
				if entry := f.scan(ticket.Seat, scan, booking.Admitted); entry.Seat != ticket.Seat || entry.Outside != 3-n {
					f.Errorf("%s gives %+v", ticket.Seat, entry)
				}
			}
			f.Clock.Advance(time.Minute)
		}
		for range 2 {
			if entry := f.scan("another", booking.Scan{Code: tickets[0].Code}, booking.AlreadyIn); !strings.Contains(entry.Reason, "6:50 pm") {
				f.Errorf("the reason is %q", entry.Reason)
			}
		}
	})
}

func TestTwoDoorsOnTwoServersAdmitATicketOnce(t *testing.T) {
	inFoyer(t, func(f foyer) {
		_, tickets := f.buy(f.Evening, "A1", "A2", "A3", "A4", "A5", "A6")
		f.Clock.Set(eveningStart)
		servers := []*testapp.App{f.App, f.Another()}
		for _, ticket := range tickets {
			var doors sync.WaitGroup
			verdicts := make([]booking.Verdict, len(servers))
			for n, server := range servers {
				doors.Go(func() {
					entry, err := server.Door.Scan(f.Context(), access.Program(), f.Cinema, booking.Scan{Code: ticket.Code})
					verdicts[n] = entry.Verdict
					if err != nil {
						f.Error(err)
					}
				})
			}
			doors.Wait()
			if slices.Sort(verdicts); !slices.Equal(verdicts, []booking.Verdict{booking.Admitted, booking.AlreadyIn}) {
				f.Errorf("%s got %v", ticket.Seat, verdicts)
			}
		}
	})
}

func TestEachRefusalHasItsReasonAndIsLogged(t *testing.T) {
	inFoyer(t, func(f foyer) {
		id, tickets := f.buy(f.Evening, "A1", "A2")
		_, other := f.buy(f.Matinee, "B1")
		_, err := f.Sales.Cancel(f.Context(), access.Program(), id, booking.Cancellation{Seats: []string{"A2"}})
		f.Must(err)
		typed := strings.ToLower(tickets[0].ShortCode[:4] + "-" + tickets[0].ShortCode[4:] + " ")
		steps := []struct {
			early time.Duration
			scan  booking.Scan
			want  booking.Verdict
		}{
			{121 * time.Minute, booking.Scan{Code: tickets[0].Code}, booking.TooEarly},
			{9 * time.Minute, booking.Scan{Code: "https://example.com/\x00junk"}, booking.NoTicket},
			{8 * time.Minute, booking.Scan{Code: tickets[0].ShortCode[:2] + "333333"}, booking.NoTicket},
			{7 * time.Minute, booking.Scan{Code: other[0].Code}, booking.ShowEnded},
			{6 * time.Minute, booking.Scan{Code: tickets[0].Code, Show: f.Matinee}, booking.WrongShow},
			{5 * time.Minute, booking.Scan{Code: tickets[1].Code}, booking.TicketCancelled},
			{4 * time.Minute, booking.Scan{Code: tickets[1].ShortCode}, booking.TicketCancelled},
			{3 * time.Minute, booking.Scan{Code: typed, Show: f.Evening}, booking.Admitted},
		}
		for _, step := range steps {
			f.Clock.Set(eveningStart.Add(-step.early))
			f.scan("", step.scan, step.want)
		}
		logged, err := f.Door.Scans(f.Context(), f.Cinema, eveningStart, 100)
		if f.Must(err); len(logged) != len(steps) {
			f.Fatalf("the log has %+v", logged)
		}
		for n, step := range steps {
			if got := logged[len(steps)-1-n]; got.Verdict != step.want {
				f.Errorf("step %d is logged as %+v", n, got)
			}
		}
	})
}

func TestAUsedTicketIsNotRefundedUntilItsAdmissionIsUndone(t *testing.T) {
	inFoyer(t, func(f foyer) {
		id, tickets := f.buy(f.Evening, "A1")
		scan := booking.Scan{Code: tickets[0].Code, Show: f.Evening}
		for range 2 {
			f.scan("", scan, booking.Admitted)
			if _, err := f.Sales.Cancel(f.Context(), access.Program(), id, booking.Cancellation{}); !errors.Is(err, fault.CancellationClosed) {
				f.Errorf("cancelling gives %v", err)
			}
			_, err := f.Door.Undo(f.Context(), access.Program(), id, "a1")
			f.Must(err)
		}
		_, err := f.Sales.Cancel(f.Context(), access.Program(), id, booking.Cancellation{})
		f.Must(err)
	})
}

func TestAnotherCinemasDoorAdmitsNobodyHere(t *testing.T) {
	inFoyer(t, func(f foyer) {
		_, tickets := f.buy(f.Evening, "A1")
		elsewhere, _, err := f.Programme.AddCinema(f.Context(), catalog.Venue{
			Name: "Plaza", City: "Pune", Timezone: "Asia/Kolkata", Currency: "INR", Policies: catalog.Policies{Prices: map[string]int64{"regular": 100}},
		})
		f.Must(err)
		theirs, scan := access.APIKey("local", access.Only(elsewhere)), booking.Scan{Code: tickets[0].Code, Show: f.Evening}
		if entry, err := f.Door.Scan(f.Context(), theirs, elsewhere, scan); err != nil || entry.Verdict != booking.WrongShow || entry.Seat != "" {
			f.Errorf("their door says %+v, %v", entry, err)
		}
		if _, err := f.Door.Scan(f.Context(), theirs, f.Cinema, scan); !errors.Is(err, fault.Forbidden) {
			f.Errorf("our door gives them %v", err)
		}
		f.scan("", scan, booking.Admitted)
	})
}
