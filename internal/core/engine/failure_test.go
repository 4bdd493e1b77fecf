package engine_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
)

var (
	errDown = errors.New("the database is down")
	errLost = fmt.Errorf("%w: the connection was lost", sqldb.ErrUnknownCommit)
)

// loseCommit reports the next commit as unknown, whether or not it is made, and leaves the later calls to after.
func (r *rig) loseCommit(made bool, after testengine.Tap) {
	r.db.Tap(func(call testengine.Call, proceed func() error) error {
		if call.Kind != testengine.Commit {
			return proceed()
		}
		r.db.Tap(after)
		if made {
			return errors.Join(proceed(), errLost)
		}
		return errLost
	})
}

// failing fails every call of one kind.
func failing(kind testengine.Kind) testengine.Tap {
	return func(call testengine.Call, proceed func() error) error {
		if call.Kind == kind {
			return errDown
		}
		return proceed()
	}
}

func TestACommitOfUnknownOutcomeHasOneEffectAndTheRightAnswers(t *testing.T) {
	for name, made := range map[string]bool{"it was made": true, "it was not made": false} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, engine.Options{}, func(_ *testing.T, r *rig) {
				r.loseCommit(made, nil)
				tasks := r.together(hold(r.Evening, "A1"), hold(r.Evening, "A1"), anySeat(r.Evening), hold(r.Matinee, "C8"))
				r.expectAnswers(tasks, "A1, seats-taken, B3, C8")
				r.expectStored("A1 B3 C8")
			})
		})
	}
}

func TestTheAnswerAfterALostCommitIsNotWhatAnotherServerHasMadeOfTheBookingSince(t *testing.T) {
	onBoth(t, engine.Options{}, func(t *testing.T, r *rig) {
		other := r.AnotherWith(app.Config{})
		held, err := engine.Do(t.Context(), r.Engine, hold(r.Evening, "A1"))
		if err != nil {
			t.Fatal(err)
		}
		var cancelling error
		r.loseCommit(true, func(_ testengine.Call, proceed func() error) error {
			r.db.Tap(nil)
			_, cancelling = other.Sales.Cancel(t.Context(), access.Program(), held.ID, booking.Cancellation{})
			return proceed()
		})
		testkit.Equal(t, "the answer to the payment", r.Confirm(held).Status, booking.Confirmed)
		testkit.Equal(t, "the failure to cancel", cancelling, nil)
		r.expectStored("")
	})
}

// Sales close while the commit is on its way, so a look that did not wait for it would find only a refusal.
func TestACommitThatIsStillOnItsWayIsWaitedFor(t *testing.T) {
	onBoth(t, engine.Options{}, func(t *testing.T, r *rig) {
		salesEnd := time.Date(2031, time.January, 23, 13, 30, 0, 0, time.UTC)
		r.Clock.Set(salesEnd.Add(-time.Second))
		var land func() error
		var dropped bool
		r.db.Tap(func(call testengine.Call, proceed func() error) error {
			switch {
			case land == nil && call.Kind == testengine.Commit:
				land = sync.OnceValue(proceed)
				r.Clock.Set(salesEnd)
				return errLost
			case land != nil && !dropped && call.Kind == testengine.Rollback:
				dropped = true // it went down with the connection
				return nil
			case land != nil && call.Lock == testengine.WaitsForLock:
				return errors.Join(land(), proceed())
			}
			return proceed()
		})
		answer := describe(engine.Do(t.Context(), r.Engine, hold(r.Evening, "A1")))
		if err := land(); err != nil {
			t.Fatal(err)
		}
		testkit.Equal(t, "the answer", answer, "A1")
		r.expectStored("A1")
	})
}

func TestALastingFailureAfterAnUnknownCommitSaysThatItMayHaveHappened(t *testing.T) {
	onBoth(t, engine.Options{}, func(_ *testing.T, r *rig) {
		keyed := anySeat(r.Evening)
		keyed.Request = rules.Request{Key: rules.Key{1}, Fingerprint: [8]byte{1}}
		r.loseCommit(true, failing(testengine.Begin))
		r.expectAnswers(r.together(keyed, hold(r.Matinee, "A1")), "outcome-unknown, outcome-unknown")
		r.expectAnswer(hold(r.Evening, "A2"), "unavailable")

		r.db.Tap(nil)
		r.expectAnswer(keyed, "B3")
		r.expectStored("A1 B3")
	})
}

func TestALastingFailureBeforeAnyCommitSaysThatNothingHappened(t *testing.T) {
	onBoth(t, engine.Options{}, func(_ *testing.T, r *rig) {
		r.expectAnswer(hold(r.Evening, "B1"), "B1")
		for _, kind := range []testengine.Kind{testengine.Begin, testengine.Query, testengine.Write, testengine.Commit} {
			resume := r.stall()
			r.db.Tap(failing(kind))
			// The second is no loser, since the first has not won.
			tasks := r.submit(hold(r.Evening, "A1"), hold(r.Evening, "A1"))
			resume()
			r.expectAnswers(tasks, "unavailable, unavailable")
			r.expectStored("B1")
			r.db.Tap(nil)
		}
		r.expectAnswer(hold(r.Evening, "A1"), "A1")
	})
}

func TestAPassingFailureAtAnyCallGoesUnnoticed(t *testing.T) {
	onBoth(t, engine.Options{}, func(t *testing.T, r *rig) {
		for n, show := range r.moreShows(25) {
			calls := 0
			r.db.Tap(func(call testengine.Call, proceed func() error) error {
				if call.Kind != testengine.Rollback {
					if calls++; calls == n+1 {
						return errDown
					}
				}
				return proceed()
			})
			r.expectAnswer(anySeat(show), "B3")
			if calls <= n {
				return // every call has had its turn to fail
			}
		}
		t.Error("a hold makes more calls than there are shows to try them on")
	})
}
