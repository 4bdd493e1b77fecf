package throttle

import (
	"context"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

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

// maxClients is how many each meter remembers, in about 5 MB. The one that has been quiet longest starts afresh.
const maxClients = 1 << 15

// local has, for each client, when its debt at this server runs out.
type local struct {
	mu    sync.Mutex
	debts *simplelru.LRU[string, int64]
}

func newLocal() *local {
	debts, _ := simplelru.NewLRU[string, int64](maxClients, nil) // fails only for a size below 1
	return &local{debts: debts}
}

// add makes a charge, or returns how long it is until it can be made.
func (l *local) add(c charge) time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	until, _ := l.debts.Get(c.client)
	until = max(until, c.now) + c.cost
	if over := until - c.now - c.ceiling; over > 0 && c.cost > 0 {
		return time.Duration(over) * time.Microsecond
	}
	l.debts.Add(c.client, until)
	return 0
}
