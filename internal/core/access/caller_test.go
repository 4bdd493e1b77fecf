package access_test

import (
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func errOf[T any](_ T, err error) error { return err }

func refused(err error) bool {
	return fault.CodeOf(err) == fault.Forbidden || fault.CodeOf(err) == fault.NotFound
}

func TestACallerWithoutCinemasIsRefusedByEveryKindOfOperation(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		ctx, a := t.Context(), testapp.Open(t, location, new(testapp.Clock), app.Config{})
		show, matinee := a.Regal(`payments = ["counter"]`)
		seat := func(id string) *booking.Request { return &booking.Request{Seats: []string{id}} }
		hold, err := a.Sales.Hold(ctx, access.Program().WithKey("used"), show, seat("A1"))
		if err != nil {
			t.Fatal(err)
		}
		before, err := a.Sales.Seats(ctx, show)
		if err != nil {
			t.Fatal(err)
		}
		id, cinema := hold.ID, before.Show.Cinema.ID

		type caller = access.Caller
		operations := []struct {
			name string
			run  func(caller) error
		}{
			{"hold", func(c caller) error { return errOf(a.Sales.Hold(ctx, c, show, seat("A2"))) }},
			{"retry a hold", func(c caller) error { return errOf(a.Sales.Hold(ctx, c.WithKey("used"), show, seat("A1"))) }},
			{"change", func(c caller) error { return errOf(a.Sales.Change(ctx, c, id, seat("A3"))) }},
			{"read", func(c caller) error { _, _, err := a.Sales.Booking(ctx, c, id); return err }},
			{"list", func(c caller) error { return errOf(a.Sales.Bookings(ctx, c, 0, "")) }},
			{"list the past", func(c caller) error { return errOf(a.Sales.Past(ctx, c.For("patron"), "")) }},
			{"pay", func(c caller) error { return errOf(a.Payments.Start(ctx, c, access.OrderOf(id), booking.Checkout{})) }},
			{"collect", func(c caller) error { return errOf(a.Sales.Collect(ctx, c, id, booking.Cash, hold.Total)) }},
			{"tickets", func(c caller) error { return errOf(a.ValidTickets(ctx, c, id)) }},
			{"exchange", func(c caller) error { return errOf(a.Sales.Exchange(ctx, c, id, booking.Swap{Show: matinee})) }},
			{"scan", func(c caller) error { return errOf(a.Door.Scan(ctx, c, cinema, booking.Scan{Code: "x"})) }},
			{"quote", func(c caller) error { return errOf(a.Sales.Quote(ctx, c, id, booking.Cancellation{})) }},
			{"cancel", func(c caller) error { return errOf(a.Sales.Cancel(ctx, c, id, booking.Cancellation{})) }},
			{"list refunds", func(c caller) error { return errOf(a.Payments.Refunds(ctx, c, "due", "")) }},
			{"block", func(c caller) error { return a.Sales.Block(ctx, c, show, []string{"B1"}, true) }},
			{"join the waitlist", func(c caller) error { return errOf(a.Sales.Join(ctx, c, show, booking.Wish{Count: 1})) }},
			{"check the queue", func(c caller) error { return a.Sales.Admits(ctx, c, show) }},
			{"open the queue", func(c caller) error { return errOf(a.WaitingRoom.Switch(ctx, c, show, catalog.RoomOn)) }},
			{"join the queue", func(c caller) error { return errOf(a.WaitingRoom.Join(ctx, c.For("patron"), show)) }},
			{"move", func(c caller) error {
				return errOf(a.Moves.Move(ctx, c, show, booking.Move{Screen: before.Show.Screen}, true))
			}},
			{"list screens", func(c caller) error { return errOf(a.Moves.Screens(ctx, c, cinema, 0)) }},
			{"report", func(c caller) error { return errOf(a.Reports.Takings(ctx, c, reports.Query{})) }},
			{"read a cinema", func(c caller) error { return errOf(a.Programme.Within(c.Cinemas).Cinema(ctx, cinema)) }},
			{"find cinemas", func(c caller) error { return errOf(a.Search.FindCinemas(ctx, c.Cinemas, "", "")) }},
			{"cancel the show", func(c caller) error { return errOf(a.Sales.CancelShow(ctx, c, show)) }},
			{"watch that", func(c caller) error { return errOf(a.Sales.ShowCancellation(ctx, c, show)) }},
		}
		for _, c := range []caller{{}, staff.Member{}.Caller(), access.APIKey("kiosk", access.Only())} {
			for _, operation := range operations {
				if err := operation.run(c); !refused(err) {
					t.Errorf("%s by %+v: got %v, want a refusal", operation.name, c, err)
				}
			}
		}
		if after, err := a.Sales.Seats(ctx, show); err != nil || after.Version != before.Version {
			t.Errorf("the show has changed, or cannot be read: %v", err)
		}
		// It was the caller who was refused, and not the request.
		for _, operation := range operations {
			if err := operation.run(access.Program()); refused(err) {
				t.Errorf("%s by the program: %v", operation.name, err)
			}
		}
	})
}

func TestCinemasCoverOnlyWhatTheyHave(t *testing.T) {
	all, none, one, two := access.AllCinemas(), access.Cinemas{}, access.Only(1), access.OnlyOrAll([]catalog.ID{1, 2})
	// Each covers itself and those before it.
	ranked := []access.Cinemas{none, one, two, all}
	for i, c := range ranked {
		for j, other := range ranked {
			if got := c.Covers(other); got != (i >= j) {
				t.Errorf("%+v covers %+v: got %v", c, other, got)
			}
		}
	}
	if !access.OnlyOrAll(nil).All() || access.Only().Has(1) {
		t.Error("only a stored list may stand for all cinemas by being empty")
	}
}
