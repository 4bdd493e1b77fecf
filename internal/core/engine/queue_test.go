package engine_test

import (
	"context"
	"testing"

	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/testkit"
)

func TestAFullQueueRefusesAtOnceButHasRoomForUrgentCommands(t *testing.T) {
	onBoth(t, engine.Options{MaxQueue: 2}, func(_ *testing.T, r *rig) {
		resume := r.stall()
		queued := r.submit(hold(r.Evening, "A1"), hold(r.Evening, "A2"))
		r.expectAnswer(hold(r.Evening, "A3"), "unavailable")
		queued = append(queued, r.submit(urgent(hold(r.Evening, "B1")), urgent(hold(r.Evening, "B2")))...)
		r.expectAnswer(urgent(hold(r.Evening, "B3")), "unavailable")
		resume()

		r.expectAnswers(queued, "A1, A2, B1, B2")
		r.expectAnswers(r.together(hold(r.Evening, "A3"), hold(r.Evening, "B3")), "A3, B3")
	})
}

func TestUrgentCommandsGoFirst(t *testing.T) {
	onBoth(t, engine.Options{MaxBatch: 1}, func(_ *testing.T, r *rig) {
		tasks := r.together(hold(r.Evening, "A1"), urgent(hold(r.Evening, "A1")), urgent(hold(r.Evening, "A1")))
		r.expectAnswers(tasks, "seats-taken, A1, seats-taken")
	})
}

func TestACommandThatWaitedTooLongIsRefusedAndHasNoEffect(t *testing.T) {
	onBoth(t, engine.Options{}, func(_ *testing.T, r *rig) {
		resume := r.stall()
		tasks := r.submit(hold(r.Evening, "A1"), hold(r.Evening, "A2"))
		tasks[0].Overstay()
		resume()
		r.expectAnswers(tasks, "unavailable, A2")
		r.expectStored("A2")
	})
}

func hungUp() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

func TestACallerThatHangsUpInTheQueueHasNoEffectAndGivesUpItsPlace(t *testing.T) {
	onBoth(t, engine.Options{MaxQueue: 2}, func(t *testing.T, r *rig) {
		resume := r.stall()
		tasks := r.submit(hold(r.Evening, "A1"), hold(r.Evening, "A2"))
		testkit.Equal(t, "the answer", describe(tasks[0].Wait(hungUp())), "unavailable")
		resume()

		r.expectAnswers(tasks[1:], "A2")
		r.expectAnswers(r.together(hold(r.Evening, "A1"), hold(r.Evening, "A3")), "A1, A3")
	})
}

func TestACallerThatHangsUpDuringTheCommitDoesNotCancelIt(t *testing.T) {
	onBoth(t, engine.Options{}, func(t *testing.T, r *rig) {
		reached, resume := r.pauseCommit()
		tasks := r.together(hold(r.Evening, "A1"), hold(r.Evening, "A2"))
		<-reached
		testkit.Equal(t, "the answer", describe(tasks[0].Wait(hungUp())), "outcome-unknown")
		resume()

		r.expectAnswers(tasks[1:], "A2")
		r.expectStored("A1 A2")
	})
}

func TestACallerThatHangsUpStillGetsAnAnswerThatIsReady(t *testing.T) {
	onBoth(t, engine.Options{}, func(t *testing.T, r *rig) {
		tasks := r.submit(hold(r.Evening, "A1"))
		r.expectAnswers(tasks, "A1")
		for range 50 {
			testkit.Equal(t, "the answer", describe(tasks[0].Wait(hungUp())), "A1")
		}
	})
}

func TestCloseFinishesAcceptedWorkAndRefusesTheRest(t *testing.T) {
	onBoth(t, engine.Options{MaxBatch: 1}, func(t *testing.T, r *rig) {
		resume := r.stall()
		accepted := r.submit(hold(r.Evening, "A1"), hold(r.Evening, "A2"))
		closed := make(chan struct{})
		go func() {
			defer close(closed)
			r.Engine.Close()
		}()
		r.Engine.AwaitClosing()
		r.expectAnswer(hold(r.Evening, "A3"), "unavailable")
		resume()

		<-closed
		testkit.Equal(t, "whether the last command was answered by then", accepted[1].Answered(), true)
		r.expectAnswers(accepted, "A1, A2")
		r.expectStored("A1 A2")
	})
}
