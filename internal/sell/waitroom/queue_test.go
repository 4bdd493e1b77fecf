package waitroom_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
)

func turns(buyers []*buyer) (turns []int) {
	for _, b := range buyers {
		turns = append(turns, b.poll().place.Turn)
	}
	return turns
}

func (w *world) wantEachTurnOnce(turns []int) {
	w.Helper()
	for i, turn := range slices.Sorted(slices.Values(turns)) {
		if turn != i+1 {
			w.Fatalf("the turns are %v", turns)
		}
	}
}

func TestEarlyArrivalsAreShuffledOnceAndLaterOnesFollowInOrder(t *testing.T) {
	onBoth(t, queuedAtNoon, app.Config{}, func(w *world) {
		early := w.line("early", 30)
		if p := early[0].poll().is(booking.PlaceEarly).place; p.Turn != 0 || !p.OpensAt.Equal(testapp.Epoch.Add(untilNoon)) {
			w.Errorf("before the opening: %+v", p)
		}
		_, err := early[0].ask(1)
		w.Refused(err, fault.NotOnSale)

		// No tick comes between the opening and these, and they must not be taken for early.
		w.Clock.Advance(untilNoon)
		late := w.line("late", 4)
		drawn := turns(early)
		w.wantEachTurnOnce(drawn)
		if slices.IsSorted(drawn) || !slices.Equal(turns(late), []int{31, 32, 33, 34}) {
			w.Errorf("the early have the turns %v, and the late %v", drawn, turns(late))
		}
		w.wantAdmitted(append(early, late...), 11)

		w.servers = []*testapp.App{w.AnotherWith(app.Config{})}
		if again := turns(early); !slices.Equal(again, drawn) {
			w.Errorf("after a restart the turns are %v, and they were %v", again, drawn)
		}
	})
}

func TestJoiningAgainGivesTheSamePlaceHoweverTheJoinsRace(t *testing.T) {
	onBoth(t, queuedNow, app.Config{}, func(w *world) {
		const people, tabs = 50, 3
		var all []*buyer
		for i := range people * tabs {
			all = append(all, w.buyer(strconv.Itoa(i%people)))
		}
		w.atOnce(all)
		w.after(0)
		w.wantEachTurnOnce(turns(all[:people]))
		for i, b := range all {
			if first := all[i%people]; b.place.Token != first.place.Token {
				w.Errorf("one buyer has %+v and %+v", b.place, first.place)
			}
		}
	})
}

func TestAPlaceAndAPassServeOneBuyerAtOneShowForTenMinutes(t *testing.T) {
	onBoth(t, queuedNow, app.Config{}, func(w *world) {
		owner := w.buyer("owner").join().is(booking.PlaceAdmitted)
		other, elsewhere, altered := w.buyer("other"), w.buyer("owner"), w.buyer("owner")
		other.Pass, elsewhere.Pass, elsewhere.show, altered.Pass = owner.Pass, owner.Pass, w.Matinee, "9"+owner.Pass
		for _, b := range []*buyer{other, elsewhere} {
			b.isTurnedAway()
			_, _, err := w.any().WaitingRoom.Poll(w.Context(), b.Buyer, b.show, owner.place.Token)
			w.Refused(err, fault.NotFound)
		}
		altered.isTurnedAway()

		first := owner.Pass
		w.after(10*time.Minute - time.Millisecond)
		if owner.poll().join().is(booking.PlaceAdmitted).Pass != first {
			w.Error("asking again gave another pass")
		}
		owner.hold(1)
		w.after(time.Millisecond)
		owner.poll().is(booking.PlaceExpired).isTurnedAway()

		w.line("later", 20)
		if p := owner.join().is(booking.PlaceWaiting).place; p.Turn != 22 {
			w.Errorf("joining after the pass ended gave %+v", p)
		}
	})
}

func TestWhenNothingIsLeftEverybodyIsToldAndMayJoinTheWaitlist(t *testing.T) {
	onBoth(t, queuedNow, app.Config{}, func(w *world) {
		w.sellAllButAPair()
		last := w.holdPair()
		buyers := w.line("b", 3)
		if p := buyers[2].poll().is(booking.PlaceWaiting).place; p.SeatsFree != 0 || p.SeatsHeld != 2 {
			w.Errorf("while a hold may lapse: %+v", p)
		}
		wish := booking.Wish{Count: 2, Contact: booking.Contact{Email: "b@example.com"}}
		_, err := w.any().Sales.Join(w.Context(), buyers[2].Caller, w.Evening, wish)
		w.Refused(err, fault.QueueRequired)

		w.any().Confirm(last)
		w.after(0)
		for _, b := range buyers {
			b.poll().is(booking.PlaceSoldOut)
		}
		w.buyer("newcomer").join().is(booking.PlaceSoldOut)
		_, err = w.any().Sales.Join(w.Context(), buyers[2].Caller, w.Evening, wish)
		w.Must(err)
		_, err = w.any().Sales.Hold(w.Context(), buyers[1].Caller, w.Evening, &booking.Request{Count: 2, Wheelchairs: 1})
		w.Must(err)

		// Seats that go to the waitlist raise no hope in the queue.
		_, err = w.any().Sales.Cancel(w.Context(), access.Program(), last.ID, booking.Cancellation{})
		w.Must(err)
		w.after(time.Minute)
		buyers[0].poll().is(booking.PlaceSoldOut)

		// Once the offer lapses, those who were sent away stand in nobody's way.
		w.after(15 * time.Minute)
		w.buyer("newcomer").join().is(booking.PlaceAdmitted).hold(2)
	})
}

func TestACancelledShowClosesItsQueue(t *testing.T) {
	onBoth(t, queuedAtNoon, app.Config{}, func(w *world) {
		b := w.buyer("b").join()
		_, err := w.any().Sales.CancelShow(w.Context(), access.Program(), w.Evening)
		w.Must(err)
		w.after(0)
		b.poll().is(booking.PlaceClosed)
	})
}

func TestASaleThatIsPutOffHasANewDraw(t *testing.T) {
	onBoth(t, queuedNow, app.Config{}, func(w *world) {
		first := w.buyer("first").join().is(booking.PlaceAdmitted)
		w.release(queuedAtNoon)
		buyers := w.line("b", 30)
		first.poll().is(booking.PlaceExpired)
		w.after(untilNoon)
		drawn := turns(buyers)
		if slices.IsSorted(drawn) || slices.Min(drawn) != 2 || slices.Max(drawn) != 31 {
			w.Errorf("the turns are %v", drawn)
		}
	})
}

func TestThoseStillWaitingAreInTheNewDrawOfASaleThatIsPutOff(t *testing.T) {
	onBoth(t, queuedAtNoon, app.Config{}, func(w *world) {
		waiting := w.line("first", 60)
		w.after(untilNoon)
		for round, onSale := range []string{"13:00", "14:00"} {
			turns(waiting)
			slices.SortFunc(waiting, func(a, b *buyer) int { return a.place.Turn - b.place.Turn })
			admitted := waiting[0]
			waiting = waiting[11:]
			w.release("waiting_room = true\non_sale = \"2031-01-20 " + onSale + "\"")
			w.after(0)
			admitted.poll().is(booking.PlaceExpired)
			waiting[0].poll().is(booking.PlaceEarly)
			stayed := len(waiting)
			waiting = append(waiting, w.line(onSale, 30)...)

			w.after(time.Hour)
			drawn := turns(waiting)
			if slices.IsSorted(drawn[:stayed]) || slices.Min(drawn[stayed:]) > slices.Max(drawn[:stayed]) {
				w.Fatalf("there was no draw: the turns are %v", drawn)
			}
			for i := range drawn {
				drawn[i] -= 11 * (round + 1)
			}
			w.wantEachTurnOnce(drawn)
			w.wantAdmitted(waiting, 11*(round+2))
		}
	})
}

func TestPollsAndAnIdleServerTouchNoDatabase(t *testing.T) {
	onBoth(t, queuedNow, app.Config{}, func(w *world) {
		st, db := testengine.Open(w.TB, w.Location)
		w.servers = []*testapp.App{testapp.On(w.TB, st, w.Clock, app.Config{})}
		buyers := w.line("b", 15)
		db.Tap(func(call testengine.Call, proceed func() error) error {
			w.Errorf("the database got a %s", call.Kind)
			return proceed()
		})
		w.wantAdmitted(buyers, 11)
		w.after(5 * time.Minute)
		w.after(time.Second)
		db.Tap(nil)
	})
}

func TestOldQueuesAreForgotten(t *testing.T) {
	onBoth(t, queuedNow, app.Config{}, func(w *world) {
		w.line("b", 2)
		for _, want := range []int{2, 0} {
			w.Clock.Advance(3 * 24 * time.Hour)
			w.Must(w.any().WaitingRoom.Prune(w.Context()))
			if room, err := w.any().WaitingRoom.Status(w.Context(), access.Program(), w.Evening); err != nil || room.Joined != want {
				w.Errorf("got %+v, %v; want %d joined", room, err, want)
			}
		}
	})
}
