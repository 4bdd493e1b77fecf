package throttle

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/usher-cinema/usher/fault"
)

// Permit is the most that a command may use. Only its decision knows how much it does use, and
// that can do no I/O. So the whole permit is taken beforehand, and what is left is given back afterwards.
// A repeated request, and one that the show refuses, thus cost nothing. The nil Permit allows anything.
type Permit struct {
	meter   *Meter
	client  string
	amount  int
	refusal error
	// used is atomic because a decision may outlast a caller who has given up.
	used atomic.Int64
}

// Acquire takes n uses, if the client has them. The caller must release the permit.
func (m *Meter) Acquire(ctx context.Context, client string, n int) *Permit {
	if client == "" || n <= 0 {
		return nil
	}
	return &Permit{meter: m, client: client, amount: n, refusal: m.take(ctx, client, m.rate, n)}
}

// Use is for the decision, and fails if the client was refused the permit. The last call counts.
func (p *Permit) Use(n int) error {
	if p == nil {
		return nil
	}
	p.used.Store(int64(max(n, 0)))
	if n <= 0 {
		return nil
	}
	return p.refusal
}

// ReleaseUnused gives back what a command with this outcome has not used.
func (p *Permit) ReleaseUnused(ctx context.Context, outcome error) {
	switch {
	case p == nil, p.refusal != nil, fault.CodeOf(outcome) == fault.OutcomeUnknown:
	case outcome == nil:
		p.release(ctx, p.amount-int(p.used.Load()))
	default:
		p.release(ctx, p.amount)
	}
}

// ReleaseAll gives back the whole permit, in place of ReleaseUnused.
func (p *Permit) ReleaseAll(ctx context.Context) {
	if p != nil && p.refusal == nil {
		p.release(ctx, p.amount)
	}
}

func (p *Permit) release(ctx context.Context, n int) {
	_ = p.meter.take(ctx, p.client, p.meter.rate, -max(n, 0)) // giving back is never refused
}

// LongerWait returns the permit's refusal in place of another limit's that ends sooner, so that waiting for it is enough.
func (p *Permit) LongerWait(err error) error {
	if p == nil || p.refusal == nil || fault.CodeOf(err) != fault.RateLimited {
		return err
	}
	own, _ := errors.AsType[*fault.Error](p.refusal)
	if other, _ := errors.AsType[*fault.Error](err); other.RetryAfter > own.RetryAfter {
		return err
	}
	return own
}
