package squeeze

import "sync"

// Cache holds values up to a number of bytes. When it is full it starts afresh, which costs less than keeping an order of use.
type Cache[K comparable, V any] struct {
	Limit int

	mu      sync.RWMutex
	entries map[K]entry[V]
	bytes   int
}

type entry[V any] struct {
	value V
	bytes int
}

// entryBytes is about what an entry takes besides its content.
const entryBytes = 256

// Get returns what was put under a key, if it is still there.
func (c *Cache[K, V]) Get(key K) (value V, found bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	e, found := c.entries[key]
	return e.value, found
}

// takes refuses a value that would be a large part of the limit.
func (c *Cache[K, V]) takes(bytes int) bool { return bytes <= c.Limit/8 }

// Put keeps a value of so many bytes, unless it is too large.
func (c *Cache[K, V]) Put(key K, value V, bytes int) {
	if !c.takes(bytes) {
		return
	}
	bytes += entryBytes
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bytes += bytes - c.entries[key].bytes
	if c.entries == nil || c.bytes > c.Limit {
		c.entries, c.bytes = map[K]entry[V]{}, bytes
	}
	c.entries[key] = entry[V]{value, bytes}
}
