package waitroom

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
)

// rushWindow is the time in which Options.Rush buyers make a rush.
const rushWindow = 10 * time.Second

// Status tells an operator how a show's waiting room stands.
func (s *Service) Status(ctx context.Context, c access.Caller, show catalog.ID) (booking.WaitingRoom, error) {
	stored, err := s.store.WaitingRoom(ctx, show)
	if err != nil {
		return booking.WaitingRoom{}, err
	}
	state, err := s.readShow(ctx, c, show, stored)
	if err != nil {
		return booking.WaitingRoom{}, err
	}
	q, err := decodeQueue(stored.Queue, nil)
	if err != nil {
		return booking.WaitingRoom{}, err
	}
	return booking.WaitingRoom{Switch: stored.Switch, Open: state.show.WaitingRoom, Joined: q.Issued, Waiting: q.waiting()}, nil
}

// Switch turns a show's waiting room on or off, or leaves it to the catalog and the load. It binds every server's next hold.
func (s *Service) Switch(ctx context.Context, c access.Caller, show catalog.ID, to catalog.RoomSwitch) (booking.WaitingRoom, error) {
	positions := []catalog.RoomSwitch{catalog.RoomOn, catalog.RoomOff, catalog.RoomAuto}
	if !slices.Contains(positions, to) {
		return booking.WaitingRoom{}, fault.New(fault.Invalid, "switch must be on, off or auto, not %.40q", to)
	}
	if _, err := s.Status(ctx, c, show); err != nil {
		return booking.WaitingRoom{}, err
	}
	if err := s.store.MoveSwitch(ctx, show, to, append(positions, catalog.RoomRush)...); err != nil {
		return booking.WaitingRoom{}, unavailable(err)
	}
	room, err := s.Status(ctx, c, show)
	return room, engine.After("the switch was moved", err)
}

// Notice implements [sales.Gate].
func (s *Service) Notice(ctx context.Context, show catalog.ID, client string) {
	if !s.rushes.add(s.Rush, show, client, s.now()) {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stepTimeout)
	defer cancel()
	if err := s.store.MoveSwitch(ctx, show, catalog.RoomRush, catalog.RoomAuto); err != nil {
		s.engine.Logger.Error("could not open a waiting room in a rush", "show", show, "error", err)
	}
	s.use(show)
}

// rushDetector counts the clients that have asked for seats at each show since the window began.
// It counts them and not their requests, so that one impatient buyer queues nobody.
type rushDetector struct {
	mu      sync.Mutex
	since   time.Time
	clients map[catalog.ID]map[string]bool
}

// add counts a client, and reports whether that is the one who brings the show's count to size.
func (c *rushDetector) add(size int, show catalog.ID, client string, now time.Time) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now.Sub(c.since).Abs() >= rushWindow {
		c.since, c.clients = now, map[catalog.ID]map[string]bool{}
	}
	seen := c.clients[show]
	if len(seen) >= size || seen[client] {
		return false
	}
	if seen == nil {
		seen = map[string]bool{}
		c.clients[show] = seen
	}
	seen[client] = true
	return len(seen) == size
}

// StoredSwitch returns where a show's switch stands, for a caller that has been let in. It does not ask the engine.
func (s *Service) StoredSwitch(ctx context.Context, show catalog.ID) (catalog.RoomSwitch, error) {
	stored, err := s.store.WaitingRoom(ctx, show)
	return stored.Switch, err
}
