package sales

import (
	"context"
	"crypto/rand"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/throttle"
	"github.com/usher-cinema/usher/seatlock"
)

const (
	lockTTL = 2 * time.Second
	// lockWait is about one commit, after which the rival who came first has usually had its answer.
	lockWait = 10 * time.Millisecond
	// A request beyond these bounds is left for the engine to judge.
	maxLockedSeats, maxSeatIDLength = 100, 40
)

// Locks lets the first of several rivals for a seat go ahead. It refuses nobody, since
// the owner of a lock may well fail to take the seat. A nil Locks does nothing.
type Locks struct {
	locker  seatlock.Locker
	breaker *throttle.Breaker
}

// NewLocks returns nil for a nil locker.
func NewLocks(locker seatlock.Locker, logger *slog.Logger) *Locks {
	if locker == nil {
		return nil
	}
	return &Locks{locker, throttle.NewBreaker("the seat locker", logger)}
}

// take returns the claim to release, which is nil if nothing was locked.
func (l *Locks) take(ctx context.Context, show catalog.ID, seats []string) *seatlock.Claim {
	tooLong := func(id string) bool { return len(id) > maxSeatIDLength }
	if l == nil || len(seats) == 0 || len(seats) > maxLockedSeats || slices.ContainsFunc(seats, tooLong) {
		return nil
	}
	claim := &seatlock.Claim{Show: show, Seats: make([]string, len(seats)), Owner: rand.Text()}
	for i, id := range seats {
		claim.Seats[i] = strings.ToUpper(id)
	}
	var locked bool
	answered := l.breaker.Try(ctx, func(ctx context.Context) (err error) {
		locked, err = l.locker.Lock(ctx, *claim, lockTTL)
		return err
	})
	switch {
	case answered && locked:
		return claim
	case answered:
		select {
		case <-time.After(lockWait):
		case <-ctx.Done():
		}
	}
	return nil
}

func (l *Locks) release(ctx context.Context, claim *seatlock.Claim) {
	if claim != nil {
		l.breaker.Try(ctx, func(ctx context.Context) error { return l.locker.Unlock(ctx, *claim) })
	}
}
