// Package engine runs decisions about shows and orders, and answers only once the database agrees.
//
// Commands that arrive while a commit is in flight share the next one. A batch is decided
// on the streams in memory, and then verified in one round trip: by a read of the stored heads if it
// changed nothing, and otherwise by a commit that depends on them. If memory was behind, or a decision
// needs more records, the batch is undone, caught up under the heads' locks and decided again.
//
// A command names the streams that it needs: those of shows, and for an order without a show that of its cinema.
// Their heads are always locked in the order of their ids.
package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/salestore"
)

// Options configure an engine. A zero field takes its default.
type Options struct {
	Policies rules.Policies
	// Clock replaces the default, which is the database's clock if it has one.
	Clock  func() time.Time
	Logger *slog.Logger
	// Metrics is where the engine's meters are registered, if anywhere.
	Metrics prometheus.Registerer
	// Wake is told, after a commit, of each receiver that it left jobs for. It must not block.
	Wake func(receiver string)
	// Committed is told of the changes to each show's bookings, before their commands are answered.
	// It must neither block nor keep them.
	Committed func([]rules.Change)
	// Lanes is how many commits may be in flight, each for its share of the streams, so that one lane's
	// wait for the database is another's time to work. More lanes make smaller batches, which cost the database more.
	// Default: 1 on SQLite, otherwise one for every two cores, up to 4.
	Lanes int
	// MaxBatch is the most commands in one commit. Default: 1,024.
	MaxBatch int
	// MaxQueue is the most commands that may wait for a lane; urgent ones may go to twice that. Default: 8,192.
	MaxQueue int
	// CacheBytes roughly bounds the streams kept in memory, and below zero keeps none.
	// Those that are not busy get a quarter of it. Default: 64 MB.
	CacheBytes int
}

// Engine is safe for concurrent use. Any number of engines may share a database.
type Engine struct {
	Options
	store    salestore.Queries
	rowLocks bool
	clock    clock
	// queues has one for each main lane.
	queues []*queue
	cache  cache
	meters meters
	lanes  sync.WaitGroup
	// longWaits and shortWaits bound the connections that wait for other servers' locks.
	longWaits, shortWaits chan struct{}

	// Keys made up for commands are keyPrefix and then a count.
	keyPrefix [8]byte
	keyCount  atomic.Uint64
}

// Start returns a running engine, which the caller must Close.
func Start(ctx context.Context, st *store.Store, o Options) (*Engine, error) {
	o.Policies = o.Policies.WithDefaults()
	o.Logger = cmp.Or(o.Logger, slog.Default())
	o.MaxBatch = cmp.Or(o.MaxBatch, 1024)
	o.MaxQueue = cmp.Or(o.MaxQueue, 8192)
	o.CacheBytes = cmp.Or(o.CacheBytes, 64<<20)
	rowLocks := st.DB().Dialect().ManyWriters
	if o.Lanes == 0 && rowLocks {
		o.Lanes = min(runtime.GOMAXPROCS(0)/2, 4)
	}
	o.Lanes = max(o.Lanes, 1)
	if o.Wake == nil {
		o.Wake = func(string) {}
	}
	stored, err := st.Clock(ctx)
	if err != nil {
		return nil, err
	}
	e := &Engine{Options: o, store: salestore.New(st), rowLocks: rowLocks}
	e.longWaits, e.shortWaits = make(chan struct{}, maxLongWaits), make(chan struct{}, maxShortWaits)
	e.clock.injected = o.Clock
	e.clock.sync(stored)
	e.cache.init(o.CacheBytes)
	e.addMeters()
	_, _ = rand.Read(e.keyPrefix[:]) // never fails
	for range o.Lanes {
		q := newQueue(o.MaxQueue)
		e.queues = append(e.queues, q)
		e.lanes.Go(func() { e.runMainLane(q) })
	}
	return e, nil
}

// Close refuses new commands, and returns once those accepted are answered.
func (e *Engine) Close() {
	for _, q := range e.queues {
		q.close()
	}
	e.lanes.Wait()
}

// Now is the time that decisions go by.
func (e *Engine) Now() time.Time { return e.clock.now() }

// queueOf is the same on every server, so that two lanes contend for a stream only if they have the same number.
func (e *Engine) queueOf(show catalog.ID) *queue {
	return e.queues[uint64(show)%uint64(len(e.queues))]
}

// runMainLane serves a queue's streams, and leaves to side lanes those that stay locked.
func (e *Engine) runMainLane(q *queue) {
	var contendedAt, stalledAt time.Time
	for {
		tasks, open := q.take(e.MaxBatch)
		if !open {
			return
		}
		// While other servers sell many of the same shows, taking turns with them costs less than a commit for each.
		lock := salestore.SkipLocked
		if time.Since(contendedAt) < time.Second {
			lock = salestore.WaitBriefly
		}
		// An allowance that stays locked may delay the other shows by a moment each second, and no more.
		avoiding := time.Since(stalledAt) < time.Second
		b := &batch{Engine: e, lock: lock, avoidsClaims: avoiding, trustsIndex: !avoiding}
		locked := b.run(tasks)
		if b.avoidsClaims && !avoiding {
			stalledAt = time.Now()
		}
		if (b.contended || len(locked) > 1) && e.rowLocks && !b.avoidsClaims {
			contendedAt = time.Now()
		}
		for show, waiting := range locked {
			q.divert(show, waiting)
			e.lanes.Go(func() { e.runSideLane(q, show) })
		}
	}
}
