package waitroom_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/waitroom"
)

func (w *world) turn(to catalog.RoomSwitch) {
	w.Helper()
	_, err := w.any().WaitingRoom.Switch(w.Context(), access.Program(), w.Evening, to)
	w.Must(err)
}

func (w *world) wantRoom(position catalog.RoomSwitch, open bool) {
	w.Helper()
	room, err := w.any().WaitingRoom.Status(w.Context(), access.Program(), w.Evening)
	w.Must(err)
	listing, err := w.any().Listing(w.Context(), w.Evening)
	w.Must(err)
	if room.Switch != position || room.Open != open || listing.WaitingRoom != open {
		w.Fatalf("got %+v, listed as %v; want %s and %v", room, listing.WaitingRoom, position, open)
	}
}

func TestTheSwitchBindsEveryServerAtOnceAndKeepsThePlaces(t *testing.T) {
	onBoth(t, "", app.Config{}, func(w *world) {
		for _, name := range []string{"one", "two"} {
			w.buyer(name).join().is(booking.PlaceNoQueue).hold(1)
		}
		w.turn(catalog.RoomOn)
		w.buyer("three").isTurnedAway()
		w.buyer("four").isTurnedAway()
		last := w.line("b", 15)[14].is(booking.PlaceWaiting)

		w.turn(catalog.RoomOff)
		w.after(0)
		last.poll().is(booking.PlaceNoQueue)
		w.turn(catalog.RoomOn)
		w.after(time.Second)
		if p := last.poll().is(booking.PlaceWaiting).place; p.Turn != 15 {
			w.Errorf("after off and on again: %+v", p)
		}

		w.release(queuedNow)
		w.turn(catalog.RoomOff)
		w.buyer("five").hold(1)
		w.turn(catalog.RoomAuto)
		w.wantRoom(catalog.RoomAuto, true)
	})
}

func TestAHoldFromBeforeTheRoomCanMoveButNotGrow(t *testing.T) {
	onBoth(t, "", app.Config{}, func(w *world) {
		b := w.buyer("b")
		hold := b.hold(2)
		w.turn(catalog.RoomOn)
		more, moved := &booking.Request{Seats: []string{"A3", "A4", "A5"}}, &booking.Request{Seats: []string{"A1", "A2"}}
		_, err := w.any().Sales.Change(w.Context(), b.Caller, hold.ID, more)
		w.Refused(err, fault.QueueRequired)
		_, err = w.any().Sales.Change(w.Context(), b.Caller, hold.ID, moved)
		w.Must(err)
		_, err = w.any().Sales.Change(w.Context(), b.join().Caller, hold.ID, more)
		w.Must(err)
	})
}

func TestARushOpensTheRoomAndItClosesOnceDrained(t *testing.T) {
	onBoth(t, "", app.Config{WaitingRoom: waitroom.Options{Rush: 5}}, func(w *world) {
		w.servers = w.servers[:1] // each server counts for itself
		taken := &booking.Request{Seats: w.holdPair().Seats}
		attempt := func(buyers int, name func(int) string) {
			for i := range buyers {
				_, err := w.any().Sales.Hold(w.Context(), w.buyer(name(i)).Caller, w.Evening, taken)
				w.Refused(err, fault.SeatsTaken)
			}
		}
		attempt(20, func(int) string { return "impatient" })
		for range 3 {
			attempt(3, func(i int) string { return w.Clock.Now().String() + strconv.Itoa(i) })
			w.after(10 * time.Second)
		}
		w.wantRoom(catalog.RoomAuto, false)

		attempt(5, strconv.Itoa)
		w.wantRoom(catalog.RoomRush, true)
		w.buyer("next").isTurnedAway()
		buyers := w.line("b", 12)
		w.wantAdmitted(buyers, 10)
		w.after(time.Minute)
		w.wantAdmitted(buyers, 12)
		w.wantRoom(catalog.RoomRush, true)
		w.after(time.Minute)
		w.wantRoom(catalog.RoomAuto, false)
		w.buyer("next").hold(1)

		w.turn(catalog.RoomOff)
		attempt(8, strconv.Itoa)
		w.wantRoom(catalog.RoomOff, false)
	})
}
