package waitroom_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/waitroom"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/payment"
)

func TestAdmissionFollowsTheSeatsThatAreLeft(t *testing.T) {
	onBoth(t, queuedNow, app.Config{}, func(w *world) {
		buyers := w.line("b", 20)
		w.wantAdmitted(buyers, 11)
		buyers[11].isTurnedAway()

		// A usual party frees no turn, and two who come alone leave seats for one more.
		pair := buyers[0].hold(2)
		w.after(time.Second)
		w.wantAdmitted(buyers, 11)
		buyers[1].hold(1)
		buyers[2].hold(1)
		w.after(time.Second)
		w.wantAdmitted(buyers, 12)

		_, err := w.any().Sales.Cancel(w.Context(), access.Program(), pair.ID, booking.Cancellation{})
		w.Must(err)
		w.after(time.Second)
		w.wantAdmitted(buyers, 13)
	})
}

func TestALapsedHoldGoesToWhoeverIsNext(t *testing.T) {
	onBoth(t, queuedNow, app.Config{}, func(w *world) {
		w.sellAllButAPair()
		buyers := w.line("b", 3)
		buyers[0].is(booking.PlaceAdmitted).hold(2)
		for range 4 {
			w.after(time.Minute)
			w.wantAdmitted(buyers, 1)
		}
		w.after(time.Minute)
		w.wantAdmitted(buyers, 2)
		buyers[1].hold(2)
	})
}

func TestSeatsThatNobodyTakesBringInEverMoreBuyers(t *testing.T) {
	onBoth(t, queuedNow, app.Config{}, func(w *world) {
		w.sellAllButAPair()
		buyers := w.line("b", 20)
		for _, want := range []int{1, 3, 7, 15} {
			w.wantAdmitted(buyers, want)
			w.after(time.Minute)
		}
	})
}

func TestThoseFurtherBackWaitLongerAndAskLessOften(t *testing.T) {
	onBoth(t, queuedNow, app.Config{}, func(w *world) {
		var buyers []*buyer
		for i := range 600 {
			buyers = append(buyers, w.buyer(strconv.Itoa(i)))
		}
		w.atOnce(buyers)
		w.after(45 * time.Second)
		// 11 were admitted in those 45 seconds.
		want := map[int][2]int{11: {45, 1}, 110: {450, 3}, 550: {2250, 10}}
		for _, b := range buyers {
			if p := b.poll().place; [2]int{p.Wait, p.PollAfter} == want[p.Position] {
				delete(want, p.Position)
			}
		}
		if len(want) > 0 {
			w.Errorf("nobody was told %v", want)
		}
	})
}

// unusedProvider only has to exist.
type unusedProvider struct{ payment.Provider }

func TestShowsThatOpenTogetherShareTheProvidersPace(t *testing.T) {
	paced := app.Config{WaitingRoom: waitroom.Options{Pace: 4}, Providers: map[string]payment.Provider{"bank": unusedProvider{}}}
	onBoth(t, queuedAtNoon, paced, func(w *world) {
		w.Clock.Advance(untilNoon - time.Second)
		evening := w.line("b", 20)
		var matinee []*buyer
		for _, b := range evening[:4] {
			b = w.buyer(b.Client)
			b.show = w.Matinee
			matinee = append(matinee, b.join())
		}
		w.after(time.Second)
		w.wantAdmitted(evening, 2)
		w.wantAdmitted(matinee, 2)
	})
}

func TestThePaceBindsOnlyWhereThereIsAProvider(t *testing.T) {
	slow := waitroom.Options{Pace: 2}
	t.Run("with", func(t *testing.T) {
		onBoth(t, queuedNow, app.Config{WaitingRoom: slow, Providers: map[string]payment.Provider{"bank": unusedProvider{}}}, func(w *world) {
			buyers := w.line("b", 12)
			w.wantAdmitted(buyers, 2)
			w.after(waitroom.TickEvery)
			w.wantAdmitted(buyers, 3)
			w.after(20 * time.Second) // a pause saves up no more than a second's worth
			w.wantAdmitted(buyers, 5)
		})
	})
	t.Run("without", func(t *testing.T) {
		onBoth(t, queuedNow, app.Config{WaitingRoom: slow}, func(w *world) { w.wantAdmitted(w.line("b", 12), 11) })
	})
}

func TestAnOutageDoesNotLetTheWholeQueueInAtOnce(t *testing.T) {
	onBoth(t, queuedNow, app.Config{}, func(w *world) {
		w.sellAllButAPair()
		buyers := w.line("b", 20)
		w.after(time.Second)
		w.Clock.Advance(5 * time.Minute)
		w.servers = []*testapp.App{w.AnotherWith(app.Config{})}
		w.wantAdmitted(buyers, 3)
	})
}

func TestThoseWhoHaveLeftDoNotUseUpTheProvidersPace(t *testing.T) {
	paced := app.Config{WaitingRoom: waitroom.Options{Pace: 1}, Providers: map[string]payment.Provider{"bank": unusedProvider{}}}
	onBoth(t, queuedNow, paced, func(w *world) {
		buyers := w.line("b", 20)
		for _, want := range []int{1, 3, 7} {
			w.wantAdmitted(buyers, want)
			w.after(time.Minute)
		}
	})
}
