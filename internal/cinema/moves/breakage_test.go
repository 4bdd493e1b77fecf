package moves_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
)

func (w *world) tryBreak(b booking.Breakage, preview bool) (booking.Reseating, error) {
	result, err := w.office.Moves.SetOutOfUse(w.Context(), trusted, w.Cinema, b, preview)
	return result.Reseating, err
}

func TestABrokenSeatIsOutOfUseAtEveryComingShowUntilItIsPutBack(t *testing.T) {
	each(t, func(w *world) {
		shows := w.Import("", header+"Pune,Regal,1,Past,2031-01-20 12:00,60,\nPune,Regal,1,Empty,2031-01-24 19:00,60,empty\nPune,Regal,Large,Other,2031-01-24 19:00,60,")
		past, empty, elsewhere := shows[0], shows[1], shows[2]
		watched := w.Confirm(w.HoldAt(past, booking.Request{Email: new(testapp.Email), Seats: []string{"B1"}}))
		hit, spared := w.Buy("B1", "B2"), w.Buy("B4")
		w.Clock.Advance(3 * time.Hour)

		broken := booking.Breakage{Screen: "1", OutOfUse: []string{"b1"}}
		preview, err := w.tryBreak(broken, true)
		w.Must(err)
		w.Equal("the shows, and the blocks as yet", []any{len(preview.Shows), w.Seats(empty, booking.Blocked)}, "[2 ]")
		_, err = w.tryBreak(broken, false)
		w.Must(err)
		w.has(hit, "confirmed B2 B3")
		w.has(spared, "confirmed B4")
		w.has(watched, "confirmed B1")
		w.wasTold("Your seats have changed")

		later := w.Import("", header+"Pune,Regal,1,Later,2031-01-25 19:00,60,")[0]
		blocks := func() []string {
			return []string{w.Seats(w.Evening, booking.Blocked), w.Seats(empty, booking.Blocked), w.Seats(later, booking.Blocked), w.Seats(elsewhere, booking.Blocked)}
		}
		w.Equal("the blocks", blocks(), "[B1 B1 B1 ]")
		w.Equal("the seats left at a new show", w.listing(later).SeatsAvailable, 15)
		_, err = w.Sales.Hold(w.Context(), trusted, later, &booking.Request{Seats: []string{"B1"}})
		w.Refused(err, fault.SeatsTaken, "B1")
		cashier := access.Staff(1, access.AllCinemas())
		w.Must(w.Sales.Block(w.Context(), cashier, later, []string{"B2"}, true))
		_, err = w.Sales.Hold(w.Context(), cashier, later, &booking.Request{Seats: []string{"B1", "B2"}})
		w.Refused(err, fault.SeatsTaken, "out of use until a manager puts them back: B1")
		w.Refused(w.Sales.Block(w.Context(), cashier, later, []string{"B1"}, false), fault.SeatsTaken, "out of use")
		w.Must(w.Sales.Block(w.Context(), cashier, later, []string{"B2"}, false))

		// The seat is no sale, so it neither pins a show down nor follows it.
		w.Import(venue("1", "B rrrrrr"), header+"Pune,Regal,Small,Empty,2031-01-24 18:00,60,empty")
		w.Equal("the new plan", []int{w.listing(later).SeatsAvailable, w.listing(later).SeatsTogether, w.listing(empty).SeatsAvailable}, "[5 5 5]")
		w.move(booking.Move{Screen: "Large"})
		w.Equal("the blocks", blocks(), "[  B1 ]")
		w.move(booking.Move{Screen: "1"})
		w.Equal("the blocks", blocks(), "[B1  B1 ]")

		_, err = w.tryBreak(booking.Breakage{Screen: "1", BackInUse: []string{"B1"}}, false)
		w.Must(err)
		w.Equal("the blocks", blocks(), "[   ]")
		w.Equal("the blocks at a new show", w.Seats(w.Import("", header+"Pune,Regal,1,Last,2031-01-26 19:00,60,")[0], booking.Blocked), "")
	})
}

func TestABreakageThatOneShowRefusesChangesNoOther(t *testing.T) {
	each(t, func(w *world) {
		full := w.Import("", header+"Pune,Regal,1,Full,2031-01-24 19:00,60,")[0]
		w.Confirm(w.HoldAt(full, booking.Request{Email: new(testapp.Email), Seats: []string{"A1"}}))
		b, broken := w.Buy("B1"), booking.Breakage{Screen: "1", OutOfUse: []string{"A1", "B1"}}
		preview, err := w.tryBreak(broken, true)
		w.Must(err)
		broken.Preview = preview.Digest
		_, err = w.tryBreak(broken, false)
		w.Refused(err, fault.DoesNotFit, "nothing was changed")
		w.has(b, "confirmed B1")
		screens, err := w.Moves.Screens(w.Context(), trusted, w.Cinema, 0)
		w.Must(err)
		w.Equal("the seats out of use", screens[0].OutOfUse, "[]")
		_, err = w.tryBreak(booking.Breakage{Screen: "1", BackInUse: []string{"Z9"}}, false)
		w.Refused(err, fault.UnknownSeat, "Z9")
	})
}
