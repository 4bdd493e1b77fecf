package usher_test

import (
	"errors"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func open(t *testing.T, db string) (*usher.Usher, catalog.ID) {
	u, err := usher.Open(t.Context(), db, usher.Options{PublicURL: "https://tickets.example.com"})
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, u.Close()) })
	report, err := u.Import(t.Context(), usher.ImportOptions{}, "testdata/regal.toml", "testdata/week.csv")
	testkit.Must(t, err)
	return u, report.ShowIDs[0]
}

func TestTicketsAreTheBuyersOwnAndComeOnlyAfterPayment(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, db string) {
		u, show := open(t, db)
		ctx, patron := t.Context(), usher.ForBuyer("patron")
		b, err := u.CreateBooking(ctx, show, booking.Request{Seats: []string{"A1"}}, patron)
		testkit.Must(t, err)
		if _, err := u.Tickets(ctx, b.ID, patron); !errors.Is(err, fault.NotPaid) {
			t.Errorf("a hold's tickets: %v", err)
		}
		_, err = u.ConfirmBooking(ctx, b.ID, booking.Report{ID: "p", Status: booking.PaymentSuccess, Amount: b.Total})
		testkit.Must(t, err)
		if _, err := u.TicketFiles(ctx, b.ID, usher.ForBuyer("stranger")); !errors.Is(err, fault.NotFound) {
			t.Errorf("another's tickets: %v", err)
		}

		tickets, err := u.Tickets(ctx, b.ID, patron)
		if err != nil || tickets.Items[0].Seat != "A1" || !strings.HasPrefix(tickets.Link, "https://tickets.example.com/tickets/") {
			t.Errorf("got %+v, %v", tickets, err)
		}
		files, err := u.TicketFiles(ctx, b.ID, patron)
		testkit.Must(t, err)
		var names []string
		for _, file := range files {
			names = append(names, file.Name)
		}
		if !slices.Equal(names, []string{"ticket-1.png", "tickets.pdf", "show.ics"}) {
			t.Errorf("the files are %v", names)
		}
	})
}

func TestChangingWhatWasReturnedChangesNothingInUsher(t *testing.T) {
	t.Parallel()
	u, show := open(t, testdb.EmptySQLite(t))
	ctx := t.Context()
	b, err := u.CreateBooking(ctx, show, booking.Request{Seats: []string{"A1"}})
	testkit.Must(t, err)
	b.Status, b.Seats[0], b.Lines[0].Price = booking.Confirmed, "B1", 1
	seats, err := u.Seats(ctx, show)
	testkit.Must(t, err)
	seats.Seats[0].Status = booking.Available

	b, err = u.Booking(ctx, b.ID)
	if err != nil || b.Status != booking.Pending || b.Seats[0] != "A1" || b.Lines[0].Price != 24000 {
		t.Errorf("got %+v, %v", b, err)
	}
	seats, err = u.Seats(ctx, show)
	if err != nil || seats.Seats[0].Status != booking.Held {
		t.Errorf("got %+v, %v", seats, err)
	}
}

func TestAPosterIsServedUntilItIsRemoved(t *testing.T) {
	t.Parallel()
	u, show := open(t, testdb.EmptySQLite(t))
	listing, err := u.Show(t.Context(), show)
	testkit.Must(t, err)
	image, err := os.ReadFile("cmd/usher/testdata/files/logo.png")
	testkit.Must(t, err)
	for _, step := range []struct {
		image  []byte
		status int
	}{{image, 200}, {nil, 404}} {
		testkit.Must(t, u.SetPoster(t.Context(), listing.MovieID, step.image))
		answer := httptest.NewRecorder()
		u.Handler().ServeHTTP(answer, httptest.NewRequest("GET", "/v1/movies/"+listing.MovieID.String()+"/poster", nil))
		if answer.Code != step.status {
			t.Errorf("got %d, want %d", answer.Code, step.status)
		}
	}
}

func TestACallAfterCloseCertainlyFails(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, db string) {
		u, show := open(t, db)
		testkit.Must(t, u.Close())
		if _, err := u.CreateBooking(t.Context(), show, booking.Request{Count: 1}); !errors.Is(err, fault.Unavailable) {
			t.Errorf("got %v", err)
		}
	})
}
