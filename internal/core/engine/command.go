package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/salestore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Command is one decision, whose result is a T, and the streams that it needs.
//
// A decision may run more than once, so it gives its result by returning it.
// An error undoes all that it did, unless the error comes from [rules.CommitThenRefuse].
// One that comes upon an order with further streams is run again with those too.
type Command[T any] struct {
	// Show and Decide are the short form of Shows and DecideAll, for a command on one show.
	Show   catalog.ID
	Decide func(*rules.Show) (T, error)
	// Shows are given to DecideAll in this order, and may repeat. All of their changes are stored, or none.
	// The first show remembers the Request.
	Shows     []catalog.ID
	DecideAll func([]*rules.Show) (T, error)

	// Stream and DecideIn are for a command on an order, whose stream may be a cinema's.
	// Shows may then name more that it is known to need.
	Stream   catalog.ID
	DecideIn func(*rules.Stream) (T, error)

	// Request is the caller's idempotency key, if it gave one.
	Request rules.Request
	// Replay answers a request that was carried out before, given the booking, party or order that it was about.
	// By default the answer is that booking as it now stands. A request that was about none is decided again.
	Replay func(*rules.Stream, booking.ID) (T, error)
	// ReadOnly has the decision's changes undone once it has returned, which is how a quote or a preview is made.
	ReadOnly bool
	// Urgent commands go first: they finish sales, and the public cannot issue them at will.
	Urgent bool
}

// NoResult adapts a decision that has no result.
func NoResult(decide func(*rules.Show) error) func(*rules.Show) (struct{}, error) {
	return func(show *rules.Show) (struct{}, error) { return struct{}{}, decide(show) }
}

// Do runs a command, and returns its result once that is committed. The caller must not change the result.
func Do[T any](ctx context.Context, e *Engine, c Command[T]) (T, error) {
	return Submit(ctx, e, c).Wait(ctx)
}

// Read is Do for a command that is to change nothing.
func Read[T any](ctx context.Context, e *Engine, c Command[T]) (T, error) {
	c.ReadOnly = true
	return Do(ctx, e, c)
}

// Submit is Do without the wait, so that a caller's commands can share a batch.
// Only those on one stream do: any other has run by the time that Submit returns.
func Submit[T any](ctx context.Context, e *Engine, c Command[T]) *Task[T] {
	t := newTask(e, c)
	if !t.onOneStream() {
		e.runAlone(ctx, &t.task)
	} else if err := e.queueOf(t.streams[0]).add(&t.task); err != nil {
		t.refuse(err)
	}
	return t
}

// DoIn runs a command as part of a transaction that the caller commits, or after an error rolls back.
// The engine never learns which, so it decides on copies of the streams and leaves its cache to catch up.
// After the commit, the caller passes the receivers that have new jobs to [Options.Wake].
func DoIn[T any](ctx context.Context, e *Engine, tx *salestore.Tx, c Command[T]) (result T, receivers []string, err error) {
	t := newTask(e, c)
	b := &batch{Engine: e, lock: salestore.Wait, tasks: []*task{&t.task}}
	now := e.Now()
	for more := true; more; more = t.widen() {
		b.undo()
		ids := sqldb.SortedIDs(t.streams)
		ids = slices.DeleteFunc(slices.Compact(ids), func(id int64) bool {
			_, loaded := b.find(catalog.ID(id))
			return loaded
		})
		if err := b.loadFrom(ctx, tx, ids); err != nil {
			return result, nil, err
		}
		b.records = cmp.Or(b.records, rules.NewRecords())
		b.decide(now)
		if err := b.fetchWanted(ctx, tx, now, b.lock); err != nil {
			return result, nil, err
		}
	}
	if t.err == nil && !c.ReadOnly && b.changed() {
		receivers, t.err = tx.Commit(ctx, salestore.Encode(b.streams), b.records)
	}
	result, err = t.outcome()
	return result, receivers, err
}
