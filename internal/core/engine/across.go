package engine

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/salestore"
)

// Across is one decision about two shows, which may be the same. Its answer, and its key, belong to Show.
type Across struct {
	Show, Other catalog.ID
	Decide      func(show, other *rules.Show) (*booking.Booking, error)
	Request     rules.Request
}

// DoAcross stores the changes to both shows, or to neither. They need not share a lane,
// so it commits by itself, as another server would, and the lanes catch up.
func (e *Engine) DoAcross(ctx context.Context, a Across) (*booking.Booking, error) {
	if a.Show == a.Other {
		return e.Do(ctx, Command{Show: a.Show, Request: a.Request, Decide: func(show *rules.Show) (*booking.Booking, error) {
			return a.Decide(show, show)
		}})
	}
	select {
	case e.laneSlots <- struct{}{}:
		defer func() { <-e.laneSlots }()
	case <-time.After(maxWait):
		return nil, notDone(errWaitOver)
	case <-ctx.Done():
		return nil, notDone(ctx.Err())
	}
	t := e.newTask(Command{Show: a.Show, Request: a.Request})
	t.across = &a
	(&batch{Engine: e, lock: salestore.Wait}).run([]*Task{t})
	return t.Wait(ctx)
}

// decision gives a task that is about two shows the second of them.
func (b *batch) decision(t *Task) rules.Decision {
	if t.across == nil {
		return t.Decide
	}
	i, _ := b.find(t.across.Other)
	return func(show *rules.Show) (*booking.Booking, error) {
		return b.shows[i].DecideAlongside(func() (*booking.Booking, error) { return t.across.Decide(show, b.shows[i]) })
	}
}

// shows yields the ids of the shows that a task is about.
func (t *Task) shows(yield func(catalog.ID) bool) {
	if yield(t.Show) && t.across != nil {
		yield(t.across.Other)
	}
}

func (t *Task) concerns(show catalog.ID) bool {
	return t.Show == show || t.across != nil && t.across.Other == show
}
