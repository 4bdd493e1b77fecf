package throttle

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/limit"
)

// Meter limits one thing. Each use puts a client in debt for a share of the rate's period, and a
// use that would put it further behind than the whole period is refused. So one instant is all
// that is kept for a client: when its debt runs out.
type Meter struct {
	name, message string
	rate          limit.Rate
	now           func() time.Time
	local         *local
	shared        *Shared
	// credited is set where any server may Credit what this one has counted, so that only the shared count is sure.
	credited  bool
	crediting sync.WaitGroup
}

// charge is in microseconds, which Lua's numbers hold exactly. A negative cost gives something back.
type charge struct {
	client             string
	now, cost, ceiling int64
}

func (m *Meter) charge(client string, rate limit.Rate, n int) charge {
	// More than the whole count costs only that, or it could never be had.
	n, period := max(-rate.Count, min(n, rate.Count)), rate.Per.Microseconds()
	return charge{client, m.now().UnixMicro(), int64(n) * (period / int64(rate.Count)), period}
}

// Take counts one use, or fails with [fault.RateLimited].
func (m *Meter) Take(ctx context.Context, client string) error { return m.take(ctx, client, m.rate, 1) }

// take asks this server's own count first, so a flood never reaches Redis, and the count is ready if Redis fails.
func (m *Meter) take(ctx context.Context, client string, rate limit.Rate, n int) error {
	if client == "" || n == 0 || !rate.IsSet() {
		return nil
	}
	c := m.charge(client, rate, n)
	wait := m.local.add(c)
	if m.shared != nil && (wait == 0 || m.credited) {
		sharedWait, answered := m.shared.add(ctx, m.name, c)
		if wait == 0 && sharedWait > 0 {
			m.local.add(m.charge(client, rate, -n))
		}
		if answered {
			wait = sharedWait
		}
	}
	if wait > 0 {
		return refusal(m.message, wait)
	}
	return nil
}

// Credit gives back uses that have turned out well. It does not wait for Redis, so a commit can call it.
func (m *Meter) Credit(client string, n int) {
	if n <= 0 || !m.rate.IsSet() {
		return
	}
	c := m.charge(client, m.rate, -n)
	m.local.add(c)
	if m.shared != nil {
		m.crediting.Go(func() { m.shared.add(context.Background(), m.name, c) })
	}
}

// Permit is the most that a command may use. Only its decision knows how much it does use, and
// that can do no I/O. So the deposit is taken beforehand, and what is left is given back afterwards.
// A repeated request, and one that the show refuses, thus cost nothing. The nil Deposit allows anything.
type Permit struct {
	meter   *Meter
	client  string
	amount  int
	refusal error
	// used is atomic because a decision may outlast a caller who has given up.
	used atomic.Int64
}

// Acquire takes n uses, if the client has them. The caller must Settle.
func (m *Meter) Acquire(ctx context.Context, client string, n int) *Permit {
	if client == "" || n <= 0 {
		return nil
	}
	return &Permit{meter: m, client: client, amount: n, refusal: m.take(ctx, client, m.rate, n)}
}

// Use is for the decision, and fails if the client could not pay the deposit. The last call counts.
func (d *Permit) Use(n int) error {
	if d == nil {
		return nil
	}
	if d.used.Store(int64(max(n, 0))); n <= 0 {
		return nil
	}
	return d.refusal
}

// ReleaseUnused gives back what a command with this outcome has not used.
func (d *Permit) ReleaseUnused(ctx context.Context, outcome error) {
	switch {
	case d == nil, d.refusal != nil, fault.CodeOf(outcome) == fault.OutcomeUnknown:
	case outcome == nil:
		d.release(ctx, d.amount-int(d.used.Load()))
	default:
		d.release(ctx, d.amount)
	}
}

// ReleaseAll gives back the whole deposit, in place of Settle.
func (d *Permit) ReleaseAll(ctx context.Context) {
	if d != nil && d.refusal == nil {
		d.release(ctx, d.amount)
	}
}

func (d *Permit) release(ctx context.Context, n int) {
	_ = d.meter.take(ctx, d.client, d.meter.rate, -max(n, 0)) // giving back is never refused
}

// LongerWait returns the deposit's refusal in place of another limit's that ends sooner, so that waiting for it is enough.
func (d *Permit) LongerWait(err error) error {
	if d == nil || d.refusal == nil || fault.CodeOf(err) != fault.RateLimited {
		return err
	}
	own, _ := errors.AsType[*fault.Error](d.refusal)
	if other, _ := errors.AsType[*fault.Error](err); other.RetryAfter > own.RetryAfter {
		return err
	}
	return own
}
