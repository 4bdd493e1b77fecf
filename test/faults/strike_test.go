package faults

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
)

var errPlanted = errors.New("a planted failure of storage")

// strike says which call fails, and how. The zero strike fails none.
type strike struct {
	// n counts from 1.
	n int
	// made has the database carry the call out, so that only its reply is lost.
	made bool
	// lasting fails every later call too.
	lasting bool
}

func (s strike) String() string {
	return fmt.Sprintf("call %d (made: %t, lasting: %t)", s.n, s.made, s.lasting)
}

// strikesAt lists the ways in which the nth call can fail.
func strikesAt(n int, call testengine.Call) []strike {
	strikes := []strike{{n, false, false}, {n, false, true}}
	if call.Kind != testengine.Begin { // whoever opens a transaction and then fails must end it, and here that is the test
		strikes = append(strikes, strike{n, true, false}, strike{n, true, true})
	}
	return strikes
}

func commitsWrites(call testengine.Call) bool {
	return call.Kind == testengine.Commit && call.Mode == sqldb.Write
}

// saboteur deals a strike, and notes what it sees.
type saboteur struct {
	strike
	// committed, if set, is called after each commit of writes.
	committed func()

	mu    sync.Mutex
	calls []testengine.Call
	// inDoubt is set once a commit of writes has failed.
	inDoubt, relented bool
	open              int
}

func (s *saboteur) tap(call testengine.Call, proceed func() error) error {
	fails, made := s.judge(call)
	var err error
	if made {
		err = proceed()
		s.track(call, err)
	}
	switch {
	case fails && call.Kind == testengine.Commit:
		// Neither database can tell a COMMIT that was lost from one whose reply was.
		return fmt.Errorf("%w: %w", sqldb.ErrUnknownCommit, errPlanted)
	case fails:
		return errPlanted
	case commitsWrites(call) && s.committed != nil:
		s.committed()
	}
	return err
}

func (s *saboteur) judge(call testengine.Call) (fails, made bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if call.Kind == testengine.Rollback || s.relented {
		return false, true
	}
	s.calls = append(s.calls, call)
	n := len(s.calls)
	fails = s.n > 0 && (n == s.n || n > s.n && s.lasting)
	s.inDoubt = s.inDoubt || fails && commitsWrites(call)
	return fails, !fails || n == s.n && s.made && call.Kind != testengine.Begin
}

func (s *saboteur) track(call testengine.Call, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case call.Kind == testengine.Begin && err == nil:
		s.open++
	case call.Kind == testengine.Commit, call.Kind == testengine.Rollback:
		s.open--
	}
}

// relent ends the failures, and reports whether a transaction is left open.
// The engine may answer before it rolls back, so that gets a while.
func (s *saboteur) relent(patience time.Duration) (leaked bool) {
	for deadline := time.Now().Add(patience); ; time.Sleep(time.Millisecond) {
		s.mu.Lock()
		s.relented, leaked = true, s.open > 0
		s.mu.Unlock()
		if !leaked || time.Now().After(deadline) {
			return leaked
		}
	}
}
