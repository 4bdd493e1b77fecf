package sales_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
)

// A scheduler runs buyers, each on a connection of its own to one real database, through every order of
// their storage steps. One buyer runs at a time, and stops before each step until it is picked.
//
// All of them are about the same shows, so there is one lock: SQLite's file, or the shows' heads on PostgreSQL.
// A buyer whose step would wait for that lock cannot be picked, which is why no call ever blocks.
type scheduler struct {
	t *testing.T
	// dbs has each buyer's database.
	dbs   []*testengine.DB
	grain grain
	// shared is set if the buyers are at different shows, and have only a row of this table in common.
	// Its lock is then the one, and calls that leave the table alone are no steps.
	shared string
	// omit plants a fault: the calls that it matches are not made.
	omit func(testengine.Call) bool
}

// grain is which calls are merged into the step before them, where there would be too many orders.
// Those calls commute with every step of the other buyers, so no outcome is lost.
type grain int

const (
	everyCall grain = iota
	// wholeSnapshots merges a snapshot's later queries: they see what its first one fixed, and others cannot notice them.
	wholeSnapshots
	// wholeLocks also merges the calls between taking the lock and giving it up: they
	// read what nobody else can change, and write what nobody else can see.
	wholeLocks
)

// buyer is the state of one buyer during one order.
type buyer struct {
	// stops gets the call that the buyer has stopped before, and is closed once it has its answer.
	stops chan testengine.Call
	goOn  chan struct{}
	next  testengine.Call
	done  bool
	// wasStale is set once a commit's condition has failed, which changes nothing, and so is merged with the next try.
	wasStale bool
	// skipped is set if its last try for the lock found that taken.
	skipped bool
}

// order is one run of the buyers.
type order struct {
	*scheduler
	buyers []*buyer
	// holder has the lock, if anybody has.
	holder *buyer
	steps  []string
}

// choice is a point at which one of several buyers was picked.
type choice struct {
	ready  []int
	picked int // an index into ready
}

// explore calls play once for every order, and returns how many there are. Play sets a scene,
// passes what each buyer does to run, which returns the steps as they were taken, and checks the result.
func (s *scheduler) explore(play func(run func(acts ...func()) string)) (orders int) {
	for path := []choice{}; ; {
		play(func(acts ...func()) string {
			o := &order{scheduler: s}
			path = o.run(acts, path)
			return strings.Join(o.steps, ", ")
		})
		orders++
		for len(path) > 0 && path[len(path)-1].picked == len(path[len(path)-1].ready)-1 {
			path = path[:len(path)-1]
		}
		if len(path) == 0 {
			return orders
		}
		path[len(path)-1].picked++
	}
}

// run follows path, then picks the first buyer that is ready, and returns the whole path.
func (o *order) run(acts []func(), path []choice) []choice {
	defer o.release()
	for i, act := range acts {
		b := &buyer{stops: make(chan testengine.Call), goOn: make(chan struct{})}
		o.buyers = append(o.buyers, b)
		o.dbs[i].Tap(o.tap(b))
		go func() {
			defer close(b.stops)
			act()
		}()
		o.await(b)
	}
	for depth := 0; slices.ContainsFunc(o.buyers, func(b *buyer) bool { return !b.done }); depth++ {
		ready := o.ready()
		if depth == len(path) {
			path = append(path, choice{ready: ready})
		}
		if len(ready) == 0 || !slices.Equal(ready, path[depth].ready) {
			o.t.Fatalf("after %v the buyers %v are ready, where %v were last time", o.steps, ready, path[depth].ready)
		}
		picked := ready[path[depth].picked]
		b := o.buyers[picked]
		o.steps = append(o.steps, fmt.Sprintf("%d:%s", picked, b.next.Kind))
		b.goOn <- struct{}{}
		o.await(b)
	}
	return path
}

func (o *order) ready() (ready []int) {
	for i, b := range o.buyers {
		waits := b.next.Lock == testengine.WaitsForLock && o.holder != nil && o.holder != b
		if !b.done && !waits {
			ready = append(ready, i)
		}
	}
	return ready
}

// await returns once the running buyer has stopped or finished.
func (o *order) await(b *buyer) {
	select {
	case next, stopped := <-b.stops:
		b.next, b.done = next, !stopped
	case <-time.After(time.Minute):
		o.t.Fatalf("a buyer is stuck after %v", o.steps)
	}
}

// release lets the buyers run freely, so that a test which has failed can still end.
func (o *order) release() {
	for i, b := range o.buyers {
		o.dbs[i].Tap(nil)
		close(b.goOn)
	}
}

func (o *order) tap(b *buyer) testengine.Tap {
	return func(call testengine.Call, proceed func() error) error {
		switch {
		case o.omit != nil && o.omit(call):
			return nil
		case call.Text != "" && !strings.Contains(call.Text, o.shared):
			return proceed()
		}
		if o.isStep(b, call) {
			b.stops <- call
			<-b.goOn
		}
		err := proceed()
		if call.Kind == testengine.Query {
			b.wasStale = errors.Is(err, sqldb.ErrStale)
		}
		if call.Lock != testengine.NoLock {
			b.skipped = o.holder != nil && o.holder != b
		}
		switch {
		case call.Lock != testengine.NoLock && o.holder == nil && err == nil:
			o.holder = b
		case ends(call) && o.holder == b:
			o.holder = nil
		}
		return err
	}
}

func ends(call testengine.Call) bool {
	return call.Mode == sqldb.Write && (call.Kind == testengine.Commit || call.Kind == testengine.Rollback)
}

// isStep reports whether a buyer stops before a call. It never does before the beginning
// or the end of a transaction that has no lock, since those neither read nor change anything.
func (o *order) isStep(b *buyer, call testengine.Call) bool {
	switch {
	case call.Kind != testengine.Query && call.Kind != testengine.Write && call.Lock == testengine.NoLock:
		return ends(call) && o.holder == b
	case b.wasStale && call.Lock == testengine.TriesLock:
		return false
	case call.Later:
		return o.grain < wholeSnapshots
	case o.holder == b:
		return o.grain < wholeLocks
	case b.skipped && call.Lock == testengine.NoLock && call.Mode == sqldb.Write: // what it reads of a locked show is dropped
		return false
	}
	return true
}
