package engine

import (
	"container/list"
	"sync"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/rules"
)

// cache keeps the shows that were used last. A lane takes a show out while it works on it.
type cache struct {
	mu            sync.Mutex
	byID          map[catalog.ID]*list.Element
	byUse         list.List // of *rules.Show, the latest first
	weight, limit int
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
	c.byID[show.ID], c.weight = c.byUse.PushFront(show), c.weight+show.Weight()
	// The latest stays whatever its size, or a huge show would be loaded for every batch.
	for c.weight > c.limit && c.byUse.Len() > 1 {
		c.remove(c.byUse.Back())
	}
}

func (c *cache) remove(element *list.Element) *rules.Show {
	show := c.byUse.Remove(element).(*rules.Show)
	delete(c.byID, show.ID)
	c.weight -= show.Weight()
	return show
}
