package engine

import (
	"container/list"
	"sync"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// busyFor is how long after its last use a show counts as busy. Only busy shows may fill the
// cache: a large heap slows every request, and a show that has gone quiet is cheap to load again.
const busyFor = 250 * time.Millisecond

// cache keeps the shows that were used last. A lane takes a show out while it works on it.
type cache struct {
	mu            sync.Mutex
	byID          map[catalog.ID]*list.Element
	byUse         list.List // of cached, the latest first
	weight, limit int
}

type cached struct {
	show   *rules.Show
	usedAt time.Time
}

func (c *cache) init(limit int) { c.byID, c.limit = map[catalog.ID]*list.Element{}, limit }

// take returns nil for a show that is not in memory.
func (c *cache) take(id catalog.ID) *rules.Show {
	c.mu.Lock()
	defer c.mu.Unlock()
	if element := c.byID[id]; element != nil {
		return c.remove(element)
	}
	return nil
}

func (c *cache) put(show *rules.Show) {
	if c.limit < 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if other := c.byID[show.ID]; other != nil { // loaded while this one was out, and either may be the older
		c.remove(other)
	}
	now := time.Now()
	c.byID[show.ID] = c.byUse.PushFront(cached{show, now})
	c.weight += show.Weight()
	// The latest stays whatever its size, or a huge show would be loaded for every batch.
	for c.weight > c.limit/4 && c.byUse.Len() > 1 {
		oldest := c.byUse.Back()
		if c.weight <= c.limit && now.Sub(oldest.Value.(cached).usedAt) < busyFor {
			return
		}
		c.remove(oldest)
	}
}

func (c *cache) remove(element *list.Element) *rules.Show {
	show := c.byUse.Remove(element).(cached).show
	delete(c.byID, show.ID)
	c.weight -= show.Weight()
	return show
}
