// Package live tells viewers of a seat map about its changes.
//
// One query a tick finds the watched shows that have changed, on whichever server, and each is read once for all.
// A viewer takes the latest frame whenever it is ready, so a stalled one delays nobody and piles nothing up.
package live

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
)

const (
	maxViewers = 20_000
	// maxReplay is how many missed events are looked through before a snapshot is the cheaper answer.
	maxReplay         = 200
	keepAliveInterval = 15 * time.Second
)

// Hub is the watched shows.
type Hub struct {
	sales *sales.Service
	store bookingstore.Queries
	now   func() time.Time
	ctx   context.Context
	end   context.CancelFunc
	polls sync.WaitGroup

	mu      sync.Mutex
	feeds   map[catalog.ID]*feed
	viewers int
}

type feed struct {
	viewers int
	latest  atomic.Pointer[frame]
	reading atomic.Bool
}

// frame is one version of a show, encoded once for all of its viewers.
type frame struct {
	*rules.Snapshot
	// change leads here from the version since. It is nil if no seat differs.
	since  int64
	change []byte
	// rewound is set if the version has fallen, as it does when a database is restored.
	rewound bool
	// superseded is closed when there is a later frame.
	superseded chan struct{}
}

// New returns a hub, which the caller must Close.
func New(s *sales.Service, st *store.Store, now func() time.Time) *Hub {
	h := &Hub{sales: s, store: bookingstore.New(st), now: now, feeds: map[catalog.ID]*feed{}}
	h.ctx, h.end = context.WithCancel(context.Background())
	h.polls.Go(h.poll)
	return h
}

// Close ends every viewer's stream.
func (h *Hub) Close() {
	h.mu.Lock()
	h.end()
	h.mu.Unlock()
	h.polls.Wait()
}

// Viewers counts the open streams.
func (h *Hub) Viewers() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.viewers
}

// Viewer is one stream of server-sent events.
type Viewer struct {
	hub       *Hub
	feed      *feed
	show      catalog.ID
	channel   string
	version   int64
	keepAlive *time.Timer
	// First brings the viewer up to date, and may be empty.
	First []byte
}

// Watch starts a viewer that has seen a show at some version, or with 0 not at all. The caller must Close it.
// Its channel may have seats kept for it.
func (h *Hub) Watch(ctx context.Context, channel string, show catalog.ID, seen int64) (*Viewer, error) {
	now, err := h.sales.Seats(ctx, show)
	if err != nil {
		return nil, err
	}
	return h.WatchFrom(ctx, channel, now, seen)
}

// WatchFrom is Watch for a caller who has just read the seats.
func (h *Hub) WatchFrom(ctx context.Context, channel string, now *rules.Snapshot, seen int64) (_ *Viewer, err error) {
	show := now.Show.ID
	v := &Viewer{hub: h, show: show, channel: channel, version: now.Version, keepAlive: time.NewTimer(keepAliveInterval)}
	v.First, err = h.catchUp(ctx, now.For(channel), seen)
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.viewers >= maxViewers || h.ctx.Err() != nil {
		return nil, fault.New(fault.Unavailable, "this server takes no more live viewers; read the seat map instead")
	}
	v.feed = h.feeds[show]
	if v.feed == nil {
		v.feed = &feed{}
		v.feed.latest.Store(newFrame(nil, now))
		h.feeds[show] = v.feed
	}
	h.viewers++
	v.feed.viewers++
	return v, nil
}

func (h *Hub) catchUp(ctx context.Context, now *rules.Snapshot, seen int64) ([]byte, error) {
	if seen == now.Version && seen != 0 && !now.Show.Unreserved() {
		return nil, nil
	}
	if seen >= now.Revised {
		seats, known, err := h.store.SeatsChangedSince(ctx, now.Show.ID, seen, now.Version, maxReplay)
		if err != nil || known {
			return encodeSeats(now, seats), err
		}
	}
	return encodeSnapshot(now), nil
}

func newFrame(before, after *rules.Snapshot) *frame {
	f := &frame{Snapshot: after, superseded: make(chan struct{})}
	f.rewound = before != nil && after.Version < before.Version
	if before != nil && !f.rewound && before.Revised == after.Revised {
		f.since, f.change = before.Version, encodeDifference(before, after)
	}
	return f
}

// Next waits for something to send, which after keepAliveInterval is a comment that keeps
// proxies from cutting the stream. It returns nil when the stream is to end.
func (v *Viewer) Next(ctx context.Context) []byte {
	v.First = nil // it has been sent, and a stream lasts long
	v.keepAlive.Reset(keepAliveInterval)
	for {
		f := v.feed.latest.Load()
		if f.Version > v.version || f.rewound && f.Version != v.version {
			event := f.change
			if own := f.For(v.channel); f.since != v.version || own != f.Snapshot {
				event = encodeSnapshot(own)
			}
			v.version = f.Version
			if event != nil {
				return event
			}
		}
		select {
		case <-f.superseded:
		case <-v.keepAlive.C:
			return []byte(":\n\n")
		case <-ctx.Done():
			return nil
		case <-v.hub.ctx.Done():
			return nil
		}
	}
}

// Close stops reading the show if this was its last viewer.
func (v *Viewer) Close() {
	v.hub.mu.Lock()
	defer v.hub.mu.Unlock()
	v.hub.viewers--
	v.feed.viewers--
	if v.feed.viewers == 0 {
		delete(v.hub.feeds, v.show)
	}
}
