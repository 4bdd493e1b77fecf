package engine

import (
	"sync/atomic"
	"time"
)

// SystemClock is the time on a database that has no clock. The soak gives it an offset, which must not matter on one that has.
var SystemClock = time.Now

// started is what the monotonic clock is read against.
var started = time.Now()

// clock follows the database's clock, so that it does not matter what each server's says, or whether it is reset.
type clock struct {
	injected func() time.Time
	// origin is the database's time at started, in Unix nanoseconds, and 0 if it has no clock.
	// It is taken once a reply has arrived, so now never runs ahead of the database.
	origin atomic.Int64
}

func (c *clock) now() time.Time {
	if c.injected != nil {
		return c.injected()
	}
	if origin := c.origin.Load(); origin != 0 {
		return time.Unix(0, origin+int64(time.Since(started)))
	}
	return SystemClock().Round(0)
}

// sync takes the time that the database has just given, which is zero if it has no clock.
func (c *clock) sync(stored time.Time) {
	if !stored.IsZero() {
		c.origin.Store(stored.UnixNano() - int64(time.Since(started)))
	}
}

// at is the time of a query in which the database has given this one.
func (c *clock) at(stored time.Time) time.Time {
	if c.injected != nil || stored.IsZero() {
		return c.now()
	}
	return stored
}
