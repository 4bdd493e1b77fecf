// Package throttle counts what each client asks for, against the rates of package limit.
// Its memory is bounded, however many clients there are.
//
// An empty client is a trusted caller, and is neither counted nor refused.
package throttle

import (
	"context"
	"sync"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/walltime"
	"github.com/usher-cinema/usher/limit"
)

// Limiter has a Meter for each of the rates in [limit.Limits].
type Limiter struct {
	Reads, Requests, Seats, Messages, Payments, Coupons *Meter
	keys                                                *Meter

	mu         sync.Mutex
	streams    map[string]int
	maxStreams int
}

// New returns a limiter that counts by itself and, unless shared is nil, together with other servers.
func New(l limit.Limits, shared *Shared, now func() time.Time) *Limiter {
	l = l.WithDefaults()
	meter := func(name string, rate limit.Rate, message string) *Meter {
		return &Meter{name: name, rate: rate, message: message, now: now, local: newLocal(), shared: shared}
	}
	limiter := &Limiter{
		Reads:    meter("reads", l.Reads, "there have been too many requests from your network: try again in %s"),
		Requests: meter("requests", l.Requests, "there have been too many requests from your network: try again in %s"),
		Seats:    meter("seats", l.Seats, "too many seats have been held from your network: try again in %s"),
		Messages: meter("messages", l.Messages, "too many messages have been asked for from your network: try again in %s"),
		Payments: meter("payments", l.Payments, "too many payments have been started from your network: try again in %s"),
		Coupons:  meter("coupons", l.Coupons, "too many wrong codes have been tried from your network: try again in %s"),
		keys:     meter("keys", limit.Off, "this key has made too many requests: try again in %s"),
		streams:  map[string]int{}, maxStreams: l.Streams,
	}
	limiter.Seats.credited, limiter.Payments.credited = true, true
	return limiter
}

// Key counts a request by an API key, which has a rate of its own.
func (l *Limiter) Key(ctx context.Context, name string, rate limit.Rate) error {
	return l.keys.take(ctx, name, rate, 1)
}

// Stream counts a live stream until end is called.
func (l *Limiter) Stream(client string) (end func(), err error) {
	if client == "" || l.maxStreams < 0 {
		return func() {}, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.streams[client] >= l.maxStreams {
		return nil, fault.New(fault.RateLimited, "too many live seat maps are open from your network: close one first")
	}
	l.streams[client]++
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.streams[client]--
		if l.streams[client] == 0 {
			delete(l.streams, client)
		}
	}, nil
}

// refusal words a meter's message, whose argument is the wait.
func refusal(format string, wait time.Duration) error {
	err := fault.New(fault.RateLimited, format, walltime.Wait(wait))
	err.RetryAfter = wait
	return err
}

// Wait returns once the credits that are on their way to Redis have arrived or failed.
func (l *Limiter) Wait() {
	l.Seats.crediting.Wait()
	l.Payments.crediting.Wait()
}
