// Package sales is the operations on seats and bookings, written once for every interface.
package sales

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/core/throttle"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/text/names"
)

const maxReferenceLength = 255

// Service sells seats. The bookings that it returns are shared, and must not be changed.
type Service struct {
	engine *engine.Engine
	store  bookingstore.Queries

	// Limits is needed for callers with a Client, and Locks is optional.
	Limits *throttle.Limiter
	Locks  *Locks
	// Gate is needed for callers that queue.
	Gate Gate
	// CanSignIn reports whether buyers can prove an email address, as a reservation then needs. Callers with a Client need it.
	CanSignIn func() bool
}

// New returns the sales of an engine and its store.
func New(e *engine.Engine, st *store.Store) *Service {
	return &Service{engine: e, store: bookingstore.New(st)}
}

// Caller is who makes a request. The zero Caller is trusted with everything.
type Caller struct {
	// Name tells callers apart, so that one's idempotency keys mean nothing to another.
	Name string
	// Buyer, if set, owns new holds, and reaches no bookings but their own.
	Buyer string
	// Client stands for the network address of a member of the public, and is empty for a trusted caller.
	Client string
	// Queued binds a trusted caller by waiting rooms, as the public always is. So does giving a Pass.
	Queued bool
	Pass   string
	// Staff is the member of staff who calls from the office, if one does.
	Staff catalog.ID
	// Cinemas, if any, are the only ones reached.
	Cinemas []catalog.ID
	// Key is the request's idempotency key, if it has one.
	Key string
}

// CheckBuyer checks a reference by which a trusted caller names one of its own buyers.
func CheckBuyer(reference string) error {
	if reference == "" || strings.HasPrefix(reference, names.ReservedRefPrefix) {
		return fault.New(fault.Invalid, "a buyer's reference can neither be empty nor begin with %q", names.ReservedRefPrefix)
	}
	return names.CheckText("the buyer's reference", reference, maxReferenceLength)
}

func (c *Caller) holder() rules.Holder {
	return rules.Holder{Buyer: c.Buyer, Client: c.Client, Staff: c.Staff != 0}
}

// Reaches reports whether the caller may act at a cinema.
func (c *Caller) Reaches(cinema catalog.ID) bool {
	return len(c.Cinemas) == 0 || slices.Contains(c.Cinemas, cinema)
}

// Request digests the caller's idempotency key and what is asked under it. It is zero without a key.
func (c *Caller) Request(asked ...any) (r rules.Request, err error) {
	if c.Key == "" {
		return r, nil
	}
	if err := names.CheckText("the idempotency key", c.Key, maxReferenceLength); err != nil {
		return r, err
	}
	var buffer [128]byte
	scoped := buffer[:0]
	for _, part := range [...]string{c.Name, c.Buyer, c.Key} {
		scoped = append(append(scoped, part...), 0)
	}
	encoded, err := json.Marshal(asked)
	key, fingerprint := sha256.Sum256(scoped), sha256.Sum256(encoded)
	copy(r.Key[:], key[:])
	copy(r.Fingerprint[:], fingerprint[:])
	return r, err
}

// Act runs a decision about a show for a caller. Asked names the operation and its
// arguments, which a retry under the same idempotency key must repeat.
func (s *Service) Act(ctx context.Context, c Caller, command engine.Command, asked ...any) (*booking.Booking, error) {
	var err error
	if command.Request, err = c.Request(asked...); err != nil {
		return nil, err
	}
	b, err := s.engine.Do(ctx, command)
	if err != nil {
		return nil, err
	}
	return c.view(b), nil
}

// view keeps a member's address, which is in their reference, from whoever they have sent tickets to.
func (c *Caller) view(b *booking.Booking) *booking.Booking {
	if b == nil || c.Buyer == "" || b.Buyer == c.Buyer || names.MemberEmail(b.Buyer) == "" || !b.HadTickets() {
		return b
	}
	seen := *b
	seen.Buyer = ""
	return &seen
}

// Rule decides about one booking.
type Rule func(*rules.Show, *booking.Booking) (*booking.Booking, error)

// On is the command that applies a rule to a booking within the caller's reach.
// It is urgent only on Usher's own behalf, as when a provider reports a payment: if buyers'
// reads and changes were urgent too, they could crowd that out.
func (c Caller) On(id booking.ID, rule Rule) engine.Command {
	own := c.Name == "" && c.holder() == rules.Holder{}
	return engine.Command{Show: id.Show, Urgent: own, Decide: func(show *rules.Show) (*booking.Booking, error) {
		b, err := show.Booking(id)
		if err != nil {
			return nil, err
		}
		if !c.Reaches(show.Cinema.ID) || c.Buyer != "" && !b.BelongsTo(c.Buyer) {
			return nil, rules.NoBooking(id)
		}
		return rule(show, b)
	}}
}

// ErrOtherCinema refuses a caller that is limited to other cinemas.
var ErrOtherCinema = fault.New(fault.Forbidden, "you are limited to other cinemas")
