package engine_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/testkit"
)

// holdAtEach holds the same seat at every show, and gives the number of holds.
func holdAtEach(seat string, shows ...catalog.ID) engine.Command[int] {
	return engine.Command[int]{Shows: shows, DecideAll: func(shows []*rules.Show) (int, error) {
		for _, show := range shows {
			if _, err := show.Hold(rules.Holder{}, &booking.Request{Seats: []string{seat}}); err != nil {
				return 0, err
			}
		}
		return len(shows), nil
	}}
}

func TestACommandOverSeveralShowsChangesAllOrNone(t *testing.T) {
	onBoth(t, engine.Options{}, func(t *testing.T, r *rig) {
		third := r.moreShows(1)[0]
		do := func(c engine.Command[int]) string {
			holds, err := engine.Do(t.Context(), r.Engine, c)
			return fmt.Sprintf("%d %s", holds, fault.CodeOf(err))
		}
		r.expectAnswer(hold(r.Matinee, "A1"), "A1")
		testkit.Equal(t, "with a seat taken", do(holdAtEach("A1", third, r.Evening, r.Matinee)), "0 seats-taken")
		testkit.Equal(t, "with a show that does not exist", do(holdAtEach("A1", r.Evening, third+1000)), "0 not-found")
		testkit.Equal(t, "with a show twice", do(holdAtEach("A1", r.Evening, r.Evening)), "0 seats-taken")
		testkit.Equal(t, "with no show", do(holdAtEach("A1")), "0 ")
		r.expectStored("A1")

		used := r.meter()
		testkit.Equal(t, "with all seats free", do(holdAtEach("A2", third, r.Evening, r.Matinee)), "3 ")
		testkit.Equal(t, "the commits", used().commits, 1)
		r.expectAnswer(hold(third, "A2"), "seats-taken")
		r.expectStored("A1 A2 A2 A2")
	})
}

func TestAnyResultSurvivesACommitOfUnknownOutcome(t *testing.T) {
	for _, made := range []bool{true, false} {
		t.Run(fmt.Sprint("made ", made), func(t *testing.T) {
			onBoth(t, engine.Options{}, func(t *testing.T, r *rig) {
				r.loseCommit(made, nil)
				holds, err := engine.Do(t.Context(), r.Engine, holdAtEach("A1", r.Evening, r.Matinee))
				testkit.Equal(t, "the failure", err, nil)
				testkit.Equal(t, "the holds", holds, 2)
				r.expectStored("A1 A1")
			})
		})
	}
}

func TestARefusalUndoesItsDecisionUnlessItSaysOtherwise(t *testing.T) {
	onBoth(t, engine.Options{}, func(t *testing.T, r *rig) {
		refusal := errors.New("refused")
		for seat, answer := range map[string]error{"A1": refusal, "A2": rules.CommitThenRefuse(refusal)} {
			b, err := engine.Do(t.Context(), r.Engine, command{Show: r.Evening, Decide: func(show *rules.Show) (*booking.Booking, error) {
				b, _ := hold(r.Evening, seat).Decide(show)
				return b, answer
			}})
			testkit.Equal(t, "the booking", b, nil)
			testkit.Equal(t, "the error", err, refusal)
		}
		r.expectStored("A2")
	})
}

func TestAReadChangesNothing(t *testing.T) {
	onBoth(t, engine.Options{}, func(t *testing.T, r *rig) {
		r.expectAnswer(hold(r.Evening, "B1"), "B1")
		used := r.meter()
		testkit.Equal(t, "the answer", describe(engine.Read(t.Context(), r.Engine, hold(r.Evening, "A1"))), "A1")
		testkit.Equal(t, "the usage", used(), usage{reads: 1})
		r.expectAnswer(hold(r.Evening, "A1"), "A1")
	})
}

func TestAMoveCanBeUndone(t *testing.T) {
	onBoth(t, engine.Options{}, func(t *testing.T, r *rig) {
		r.expectAnswer(hold(r.Evening, "A1"), "A1")
		seats := func(first func(*rules.Show) error) string {
			seats, err := engine.Read(t.Context(), r.Engine, engine.Command[string]{Show: r.Evening, Decide: func(s *rules.Show) (string, error) {
				err := first(s)
				return fmt.Sprint(s.Screen, s.Version, s.Revised, s.Taken(), s.Snapshot().Status), err
			}})
			testkit.Equal(t, "the failure", err, nil)
			return seats
		}
		stay := func(*rules.Show) error { return nil }
		before := seats(stay)
		moved := seats(func(s *rules.Show) error {
			to := *s.Show
			to.Screen = "Annexe"
			plan, err := s.PlanMove(rules.Destination{Show: &to, Closed: []string{"A1", "A2"}})
			if err != nil {
				return err
			}
			return s.Move(plan)
		})
		if moved == before {
			t.Fatal("nothing moved")
		}
		testkit.Equal(t, "the seats afterwards", seats(stay), before)
		r.expectAnswers(r.submit(hold(r.Evening, "A1"), hold(r.Evening, "A2")), "seats-taken, A2")
	})
}
