// Package waitroom queues the public for a show that more people want than it can serve at once.
//
// A room is one row, which says how many numbers were drawn and how many turns admitted. Any server
// may advance it under its lock. Each keeps a copy of the rooms that its buyers are in, and buyers
// keep their own signed numbers, so a poll is a signature check and some arithmetic.
package waitroom

import (
	"cmp"
	"context"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/waitroomstore"
)

const (
	// TickEvery is how often Tick should be called.
	TickEvery = 500 * time.Millisecond
	// idleAfter is longer than anybody is told to wait between polls.
	idleAfter = 4 * time.Minute
)

// Options configure the rooms. Package usher documents the fields.
type Options struct{ Pace, Rush int }

// Service is every show's waiting room.
type Service struct {
	Options
	engine       *engine.Engine
	store        waitroomstore.Queries
	key          access.SigningKey
	providerPace func(*catalog.Cinema) float64

	// rooms maps the catalog.ID of each show whose room is in use to a *room.
	rooms  sync.Map
	rushes rushDetector
}

// New returns the rooms of an engine and its store. providerPace is how many buyers
// a second a cinema's payment providers can serve, and 0 if it has none.
func New(e *engine.Engine, st *store.Store, key access.SigningKey, providerPace func(*catalog.Cinema) float64, o Options) *Service {
	o.Rush = cmp.Or(o.Rush, 200)
	return &Service{Options: o, engine: e, store: waitroomstore.New(st), key: key, providerPace: providerPace}
}

var (
	errNoBuyer = fault.New(fault.Invalid, "a place in the queue belongs to one buyer, so name the buyer")
	errNoPlace = fault.New(fault.NotFound, "this is not your place in this show's queue; join the queue to get it")
)

// Join gives the caller's buyer a place in a show's queue, or the place that they have already.
func (s *Service) Join(ctx context.Context, c access.Caller, show catalog.ID) (booking.Place, error) {
	if c.Buyer == "" {
		return booking.Place{}, errNoBuyer
	}
	if err := s.checkCinema(ctx, c, show); err != nil {
		return booking.Place{}, err
	}
	buyer := s.key.Digest(purpose("buyer", show), c.Buyer)
	b, err := s.step(ctx, s.use(show), joiner{buyer, c.Client})
	if err != nil {
		return booking.Place{}, err
	}
	mine, drew := b.results[buyer]
	switch {
	case !drew:
		return booking.Place{Status: b.view.sharedStatus()}, nil
	case mine.refusal != nil:
		return booking.Place{}, mine.refusal
	}
	return s.answer(b.view, mine.number, s.key.Seal(purpose("place", show)+c.Buyer, strconv.Itoa(mine.number)), c.Buyer), nil
}

// Poll says where a buyer's place stands, and which show it is for. It reads
// the database only if it is the first in some minutes to ask this server about the show.
func (s *Service) Poll(ctx context.Context, buyer string, show catalog.ID, token string) (booking.Place, *catalog.Show, error) {
	text, genuine := s.key.Open(purpose("place", show)+buyer, token)
	number, err := strconv.Atoi(text)
	if !genuine || err != nil {
		return booking.Place{}, nil, errNoPlace
	}
	r := s.use(show)
	v := r.view.Load()
	if v == nil {
		b, err := s.step(ctx, r)
		if err != nil {
			return booking.Place{}, nil, err
		}
		v = b.view
	}
	return s.answer(v, number, token, buyer), v.show, nil
}

func (s *Service) answer(v *view, number int, token, buyer string) booking.Place {
	place := v.place(number, s.engine.Now())
	place.Token = token
	if place.Status == booking.PlaceAdmitted {
		place.Pass = s.key.Seal(purpose("pass", v.show.ID)+buyer, strconv.FormatInt(place.PassExpiresAt.UnixMilli(), 10))
	}
	return place
}

var (
	errNoPass    = fault.New(fault.QueueRequired, "there is a queue for this show: join it, and wait for your turn")
	errWrongPass = fault.New(fault.QueueRequired, "this pass is not yours, or not for this show")
	errOldPass   = fault.New(fault.QueueRequired, "your turn has ended: join the queue again")
)

// CheckPass implements [sales.Gate].
func (s *Service) CheckPass(show catalog.ID, buyer, pass string, now time.Time) error {
	if pass == "" {
		return errNoPass
	}
	text, genuine := s.key.Open(purpose("pass", show)+buyer, pass)
	switch ends, err := strconv.ParseInt(text, 10, 64); {
	case !genuine || err != nil:
		return errWrongPass
	case now.UnixMilli() >= ends:
		return errOldPass
	}
	return nil
}

func purpose(kind string, show catalog.ID) string { return kind + " " + show.String() + " " }

func (s *Service) checkCinema(ctx context.Context, c access.Caller, id catalog.ID) error {
	if c.Cinemas.All() {
		return nil
	}
	_, err := s.readShow(ctx, c, id, waitroomstore.RoomRecord{})
	return err
}

// use returns a show's room, which Tick then keeps up to date for a while.
func (s *Service) use(show catalog.ID) *room {
	now := s.engine.Now().Unix()
	known, ok := s.rooms.Load(show)
	if !ok {
		fresh := &room{show: show}
		fresh.usedAt.Store(now)
		known, _ = s.rooms.LoadOrStore(show, fresh)
	}
	r := known.(*room)
	if r.usedAt.Load() != now { // a write by every poll would bounce between the cores
		r.usedAt.Store(now)
	}
	return r
}

func (s *Service) inUse() (rooms []*room) {
	for _, r := range s.rooms.Range {
		rooms = append(rooms, r.(*room))
	}
	return rooms
}

// Tick advances the rooms that are in use on this server. With none, it does nothing.
func (s *Service) Tick(ctx context.Context) error {
	var group errgroup.Group
	group.SetLimit(8)
	for _, r := range s.inUse() {
		group.Go(func() error { return s.tick(ctx, r) })
	}
	return group.Wait()
}

func (s *Service) tick(ctx context.Context, r *room) error {
	// The room of a rush stays in use until it has been closed.
	last, now := r.view.Load(), s.now()
	if elapsed(time.Unix(r.usedAt.Load(), 0), now) >= idleAfter && (last == nil || !last.rush || last.early()) {
		s.rooms.CompareAndDelete(r.show, r)
		return nil
	}
	b, err := s.step(ctx, r)
	switch {
	case fault.CodeOf(err) == fault.NotFound, err == nil && !b.view.show.WaitingRoom && b.view.Lapsed == b.view.Issued:
		s.rooms.CompareAndDelete(r.show, r)
		return nil
	case err == nil && elapsed(b.view.CalmSince, now) >= waitLimit:
		return s.store.MoveSwitch(ctx, r.show, catalog.RoomAuto, catalog.RoomRush)
	}
	return err
}

// Prune removes what is stored about the queues of shows that are long over.
func (s *Service) Prune(ctx context.Context) error {
	return s.store.DeleteOldRooms(ctx, s.now().AddDate(0, 0, -2))
}

// EraseBuyers removes the record of which numbers some buyers drew. A place that a browser holds stays good.
func (s *Service) EraseBuyers(ctx context.Context, buyers []string) error {
	if len(buyers) == 0 {
		return nil
	}
	return s.store.DeletePlaces(ctx, func(show catalog.ID) (digests []string) {
		for _, buyer := range buyers {
			digests = append(digests, s.key.Digest(purpose("buyer", show), buyer))
		}
		return digests
	})
}
