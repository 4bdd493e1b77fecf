package engine

import (
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/salestore"
)

const (
	// patientLanes may wait as long as it takes for their locks, and briefLanes only for a moment.
	// Shows that stay locked can fill the first kind, but never the second.
	patientLanes, briefLanes = 6, 2
	// briefRest is how long a show that stayed locked leaves the brief lanes to others.
	briefRest = 500 * time.Millisecond
)

// runSideLane waits its turn for the locks of one show, so that no other show has to.
func (e *Engine) runSideLane(q *queue, show catalog.ID) {
	for stuck := false; ; {
		slots, lock := e.takeSlot(stuck)
		tasks, open := q.takeDiverted(show, e.MaxBatch)
		left := (&batch{Engine: e, lock: lock, aside: true}).run(tasks)[show]
		<-slots
		if !open {
			return
		}
		if stuck = left != nil; stuck {
			q.divert(show, left)
		}
	}
}

// takeSlot prefers a patient lane. It returns where to give the slot back, and how to lock in it.
func (e *Engine) takeSlot(stuck bool) (chan struct{}, salestore.Lock) {
	select {
	case e.laneSlots <- struct{}{}:
		return e.laneSlots, salestore.Wait
	default:
	}
	if stuck {
		select {
		case e.laneSlots <- struct{}{}:
			return e.laneSlots, salestore.Wait
		case <-time.After(briefRest):
		}
	}
	select {
	case e.laneSlots <- struct{}{}:
		return e.laneSlots, salestore.Wait
	case e.briefSlots <- struct{}{}:
		return e.briefSlots, salestore.WaitBriefly
	}
}
