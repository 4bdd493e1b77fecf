package engine

import (
	"context"
	"errors"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/salestore"
)

// errMustLock ends a transaction that began without locks, and then found something to write.
var errMustLock = errors.New("the batch needs its locks")

// sharedFor is how long after a stream was found behind it is expected to be so again.
const sharedFor = time.Second

// shared lists the streams that other servers sell from too, so that deciding on memory alone would be wasted.
func (b *batch) shared(now time.Time) (streams []*rules.Stream) {
	for _, stream := range b.streams {
		if stream.BehindAt.Add(sharedFor).After(now) {
			streams = append(streams, stream)
		}
	}
	return streams
}

// transact reads the heads, and perhaps locks them, before it decides. What earlier decisions have wanted is fetched with them.
func (b *batch) transact(ctx context.Context, lock salestore.Lock) error {
	tx, err := b.store.Begin(ctx, lock)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	b.undo()
	b.boundClaims(tx, lock)

	var heads map[catalog.ID]rules.Head
	var stored time.Time
	shared := b.shared(b.Now())
	b.contended = b.contended || len(shared) > 1
	err = tx.Pipeline(ctx,
		func() (err error) {
			heads, stored, err = tx.Heads(ctx, b.ids())
			return err
		},
		func() error { return tx.ReadAhead(ctx, shared) },
		func() error { return tx.Fetch(ctx, b.streams, b.records) })
	if err != nil {
		return err
	}
	if b.records.Wanted.Allowances == nil { // or the answer may have waited for their locks since it read the time
		b.clock.sync(stored)
	}
	now := b.clock.at(stored)
	if err := b.catchUp(ctx, tx, heads, lock, now); err != nil {
		return err
	}
	b.decide(now)
	if err := b.fetchWanted(ctx, tx, now, lock); err != nil || !b.changed() {
		return err
	}
	if lock == salestore.NoLock {
		return errMustLock
	}
	return b.commit(ctx, tx, salestore.Encode(b.streams))
}

// wantsRecords reports whether the decisions wait for something to be looked up.
func (b *batch) wantsRecords() bool {
	wanted := &b.records.Wanted
	leftToIndex := b.trustsIndex && b.records.ReportedWillBeStored()
	return wanted.Blocking() || wanted.Reported != nil && !leftToIndex
}

// fetchWanted fetches the records that decisions want, and decides again, until none is wanted.
// Every round fetches something new, and a rule wants only so much, so it ends.
func (b *batch) fetchWanted(ctx context.Context, tx *salestore.Tx, now time.Time, lock salestore.Lock) error {
	for b.wantsRecords() {
		known, err := tx.FetchReported(ctx, b.records)
		if err != nil || !known && !b.records.Wanted.Blocking() {
			return err
		}
		b.undo()
		b.boundClaims(tx, lock)
		if err := tx.Fetch(ctx, b.streams, b.records); err != nil {
			return err
		}
		b.decide(now)
	}
	return nil
}
