package engine

import (
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/salestore"
)

const (
	// Side lanes in the first kind of slot wait as long as it takes for their locks, and in the second only for a moment.
	// Streams that stay locked can fill the first kind, but never the second.
	maxLongWaits, maxShortWaits = 6, 2
	// shortWaitPause is how long a stream that stayed locked leaves the short waits to others.
	shortWaitPause = 500 * time.Millisecond
)

// runSideLane waits its turn for the locks of one stream, so that no other has to.
func (e *Engine) runSideLane(q *queue, show catalog.ID) {
	for stuck := false; ; {
		slots, lock := e.takeSlot(stuck)
		tasks, open := q.takeDiverted(show, e.MaxBatch)
		left := (&batch{Engine: e, lock: lock, inSideLane: true}).run(tasks)[show]
		<-slots
		if !open {
			return
		}
		stuck = left != nil
		if stuck {
			q.divert(show, left)
		}
	}
}

// takeSlot prefers a long wait. It returns where to give the slot back, and how to lock in it.
func (e *Engine) takeSlot(stuck bool) (chan struct{}, salestore.Lock) {
	select {
	case e.longWaits <- struct{}{}:
		return e.longWaits, salestore.Wait
	default:
	}
	if stuck {
		select {
		case e.longWaits <- struct{}{}:
			return e.longWaits, salestore.Wait
		case <-time.After(shortWaitPause):
		}
	}
	select {
	case e.longWaits <- struct{}{}:
		return e.longWaits, salestore.Wait
	case e.shortWaits <- struct{}{}:
		return e.shortWaits, salestore.WaitBriefly
	}
}
