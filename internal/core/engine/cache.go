package engine

import (
	"container/list"
	"sync"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// busyFor is how long after its last use a stream counts as busy. Only busy streams may fill the
// cache: a large heap slows every request, and a stream that has gone quiet is cheap to load again.
const busyFor = 250 * time.Millisecond

// cache keeps the streams that were used last. A lane takes a stream out while it works on it.
type cache struct {
	mu            sync.Mutex
	byID          map[catalog.ID]*list.Element
	byUse         list.List // of cached, the latest first
	weight, limit int
}

type cached struct {
	stream *rules.Stream
	usedAt time.Time
}

func (c *cache) init(limit int) { c.byID, c.limit = map[catalog.ID]*list.Element{}, limit }

// take returns nil for a stream that is not in memory.
func (c *cache) take(id catalog.ID) *rules.Stream {
	c.mu.Lock()
	defer c.mu.Unlock()
	if element := c.byID[id]; element != nil {
		return c.remove(element)
	}
	return nil
}

func (c *cache) put(stream *rules.Stream) {
	if c.limit < 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if other := c.byID[stream.StreamID]; other != nil { // loaded while this one was out, and either may be the older
		c.remove(other)
	}
	now := time.Now()
	c.byID[stream.StreamID] = c.byUse.PushFront(cached{stream, now})
	c.weight += stream.Weight()
	// The latest stays whatever its size, or a huge show would be loaded for every batch.
	for c.weight > c.limit/4 && c.byUse.Len() > 1 {
		oldest := c.byUse.Back()
		if c.weight <= c.limit && now.Sub(oldest.Value.(cached).usedAt) < busyFor {
			return
		}
		c.remove(oldest)
	}
}

func (c *cache) remove(element *list.Element) *rules.Stream {
	stream := c.byUse.Remove(element).(cached).stream
	delete(c.byID, stream.StreamID)
	c.weight -= stream.Weight()
	return stream
}
