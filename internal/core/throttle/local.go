package throttle

import (
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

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
