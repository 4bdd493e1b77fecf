package engine

import (
	"sync/atomic"
	"time"
)

// clock follows the database's clock, so that it does not matter what each server's says.
type clock struct {
	injected func() time.Time
	// offset is taken once a reply has arrived, so now never runs ahead of the database.
	offset atomic.Int64
}

func (c *clock) now() time.Time {
	if c.injected != nil {
		return c.injected()
	}
	return time.Now().Round(0).Add(time.Duration(c.offset.Load()))
}

// sync takes the time that the database has just given, which is zero if it has no clock, and returns the present.
func (c *clock) sync(stored time.Time) time.Time {
	if c.injected != nil || stored.IsZero() {
		return c.now()
	}
	c.offset.Store(int64(time.Until(stored)))
	return stored
}
