package testapp

import (
	"sync/atomic"
	"time"
)

// Epoch is where a Clock starts: Monday 20 January 2031, 11:30 in Pune.
var Epoch = time.Date(2031, time.January, 20, 6, 0, 0, 0, time.UTC)

// Clock stands still until it is moved. The zero Clock is at Epoch.
type Clock struct{ elapsed atomic.Int64 }

// Now returns the clock's time.
func (c *Clock) Now() time.Time { return Epoch.Add(time.Duration(c.elapsed.Load())) }

// Advance moves the clock on.
func (c *Clock) Advance(by time.Duration) { c.elapsed.Add(int64(by)) }

// Set moves the clock to an instant.
func (c *Clock) Set(to time.Time) { c.elapsed.Store(int64(to.Sub(Epoch))) }

// Wait moves the clock on, and does the background work that is then due.
func (a *App) Wait(d time.Duration) {
	a.Helper()
	a.Clock.Advance(d)
	a.Must(a.Engine.ExpireHolds(a.Context()))
	a.Work()
}

// Work runs the jobs that are due until none is.
func (a *App) Work() {
	a.Helper()
	a.Must(a.Outbox.Drain(a.Context()))
}
