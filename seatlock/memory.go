package seatlock

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/usher-cinema/usher/catalog"
)

// Memory is a [Locker] for one process. The zero value is ready to use.
type Memory struct {
	mu    sync.Mutex
	locks map[seat]lock
	// sweepAt is the number of locks at which the lapsed ones are next removed.
	sweepAt int
}

type seat struct {
	show catalog.ID
	id   string
}

type lock struct {
	owner string
	until time.Time
}

// Lock implements [Locker].
func (m *Memory) Lock(_ context.Context, c Claim, ttl time.Duration) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	for _, id := range c.Seats {
		if l := m.locks[seat{c.Show, id}]; l.owner != c.Owner && l.until.After(now) {
			return false, nil
		}
	}
	if m.locks == nil {
		m.locks = map[seat]lock{}
	}
	if len(m.locks) > m.sweepAt {
		maps.DeleteFunc(m.locks, func(_ seat, l lock) bool { return !l.until.After(now) })
		m.sweepAt = 2*len(m.locks) + 1000
	}
	for _, id := range c.Seats {
		m.locks[seat{c.Show, id}] = lock{c.Owner, now.Add(ttl)}
	}
	return true, nil
}

// Unlock implements [Locker].
func (m *Memory) Unlock(_ context.Context, c Claim) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, id := range c.Seats {
		if key := (seat{c.Show, id}); m.locks[key].owner == c.Owner {
			delete(m.locks, key)
		}
	}
	return nil
}

// Validate implements [Locker].
func (m *Memory) Validate(_ context.Context, c Claim) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	return !slices.ContainsFunc(c.Seats, func(id string) bool {
		l := m.locks[seat{c.Show, id}]
		return l.owner != c.Owner || !l.until.After(now)
	}), nil
}
