package live

import (
	"context"
	"maps"
	"time"

	"github.com/usher-cinema/usher/catalog"
)

const (
	tick = 100 * time.Millisecond
	// roundTimeout keeps a database that does not answer from stopping every map for good.
	roundTimeout = 5 * time.Second
)

func (h *Hub) poll() {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case <-h.ctx.Done():
			return
		case <-ticker.C:
			h.refresh()
		}
	}
}

// refresh gives a new frame to each feed whose show has changed. What fails is tried again at the next tick.
func (h *Hub) refresh() {
	h.mu.Lock()
	feeds := maps.Clone(h.feeds)
	h.mu.Unlock()
	if len(feeds) == 0 {
		return
	}
	versions := make(map[catalog.ID]int64, len(feeds))
	for id, f := range feeds {
		versions[id] = f.latest.Load().Version
	}
	ctx, cancel := context.WithTimeout(h.ctx, roundTimeout)
	defer cancel()
	changed, _ := h.store.ShowsChanged(ctx, versions, h.now())
	for _, id := range changed {
		// Each is read by itself, so that a show which is slow to read holds up no other.
		if f := feeds[id]; f.reading.CompareAndSwap(false, true) {
			h.polls.Go(func() { h.read(f) })
		}
	}
}

func (h *Hub) read(f *feed) {
	defer f.reading.Store(false)
	last := f.latest.Load()
	if next, err := h.sales.Seats(h.ctx, last.Show.ID); err == nil && next.Version != last.Version {
		f.latest.Store(newFrame(last.Snapshot, next))
		close(last.superseded)
	}
}
