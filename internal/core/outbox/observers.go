package outbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/notify"
)

const observerWorkers = 16

// Observing returns a receiver that hands each event, with its show and booking, to an observer.
// The decorate function adds what the store does not know.
func (o *Outbox) Observing(name string, observer notify.Observer, decorate func(context.Context, *notify.Notice)) Receiver {
	var interest notify.Interest
	if selective, ok := observer.(notify.Selective); ok {
		interest = selective.Interest()
	}
	workers := observerWorkers
	if limited, ok := observer.(notify.Limited); ok {
		workers = max(1, limited.AtOnce())
	}
	writesToBuyers := interest.With == notify.WithEmail || interest.With == notify.WithPhone
	var endpoint string
	if remote, ok := observer.(notify.Remote); ok {
		endpoint, observer = remote.Endpoint(), o.unlessDisabled(name, remote)
	}
	handle := func(ctx context.Context, job jobstore.Job) (time.Time, error) {
		var payload jobstore.Payload
		if err := json.Unmarshal([]byte(job.Payload), &payload); err != nil {
			return time.Time{}, err
		}
		notice, err := o.notice(ctx, payload.Event)
		if err == nil && notice.Concerns(interest.Channel) {
			decorate(ctx, &notice)
			err = observe(ctx, observer, notice, payload.Client)
		}
		if err != nil && writesToBuyers {
			return latestRetry(notice, o.now()), err
		}
		return time.Time{}, err
	}
	return Receiver{Name: name, Workers: workers, interest: &interest, endpoint: endpoint, Handle: handle}
}

// metered is an observer that counts its messages by the network that caused them.
type metered interface {
	ObserveFrom(ctx context.Context, n notify.Notice, client string) error
}

func observe(ctx context.Context, observer notify.Observer, n notify.Notice, client string) error {
	if counting, ok := observer.(metered); ok {
		return counting.ObserveFrom(ctx, n, client)
	}
	return observer.Observe(ctx, n)
}

// latestRetry leaves a buyer's message many more tries before its hold ends or its show begins. It is zero once that is past.
func latestRetry(n notify.Notice, now time.Time) time.Time {
	var needed time.Time
	for _, show := range append([]*catalog.Show{n.Show}, n.Shows...) {
		if show != nil && show.Start.After(now) && (needed.IsZero() || show.Start.Before(needed)) {
			needed = show.Start
		}
	}
	if n.Booking != nil && n.Booking.Status == booking.Pending {
		needed = n.Booking.ExpiresAt
	}
	if !now.Before(needed) {
		return time.Time{}
	}
	return now.Add(max(needed.Sub(now)/8, time.Minute))
}

func (o *Outbox) notice(ctx context.Context, event booking.Event) (n notify.Notice, err error) {
	n.Event = event
	if n.Event.Order != (booking.ID{}) {
		if err := o.addOrder(ctx, &n, n.Event.Order); err != nil || n.Event.Booking == (booking.ID{}) {
			return n, err
		}
	}
	n.Show, n.ShowCancelled, err = o.show(ctx, n.Event.Show)
	if err != nil {
		return n, err
	}
	n.Cinema, n.Event.At = n.Show.Cinema, n.Event.At.In(n.Show.Cinema.Zone)
	switch {
	case n.Event.Booking != booking.ID{}:
		n.Booking, err = o.bookingStore.Booking(ctx, n.Show, n.Event.Booking.Number)
	case n.Event.Party != booking.ID{}:
		n.Party, err = o.bookingStore.Party(ctx, n.Show, n.Event.Party.Number)
	}
	if err != nil {
		return n, err
	}
	switch b := n.Booking; {
	case b == nil, n.Order != nil:
	case private.Of(b).InOrder: // it was not yet at the time of the event
		if err := o.addOrder(ctx, &n, b.Order); err != nil {
			return n, err
		}
	default:
		n.Order, n.Shows = rules.OrderOfOne(b, n.Cinema.ID), []*catalog.Show{n.Show}
	}
	return n, nil
}

var errDisabled = fmt.Errorf("%w: it was not sent, because the endpoint is disabled", notify.ErrUndeliverable)

// unlessDisabled calls a remote observer unless it is disabled, and disables it when its endpoint asks.
func (o *Outbox) unlessDisabled(name string, remote notify.Remote) notify.ObserverFunc {
	return func(ctx context.Context, n notify.Notice) error {
		disabled, err := o.jobStore.DisabledObservers(ctx)
		if err != nil {
			return err
		}
		if disabled[name] != nil {
			return errDisabled
		}
		err = remote.Observe(ctx, n)
		if errors.Is(err, notify.ErrGone) {
			return errors.Join(err, o.jobStore.SetDisabled(ctx, name, &jobstore.Disabled{Endpoint: remote.Endpoint(), At: o.now()}))
		}
		return err
	}
}

// Enable has a disabled observer hear of events again. It does nothing to any other.
func (o *Outbox) Enable(ctx context.Context, name string) error {
	return o.jobStore.SetDisabled(ctx, name, nil)
}

// enableMoved enables the observers that have another endpoint than the one that was gone.
func (o *Outbox) enableMoved(ctx context.Context) error {
	disabled, err := o.jobStore.DisabledObservers(ctx)
	for name, gone := range disabled {
		if l := o.registered()[name]; l != nil && l.receiver.Load().endpoint != gone.Endpoint {
			err = errors.Join(err, o.Enable(ctx, name))
		}
	}
	return err
}

// addOrder adds an order that is more than one booking.
func (o *Outbox) addOrder(ctx context.Context, n *notify.Notice, id booking.ID) (err error) {
	n.Cinema, err = o.showStore.CinemaOfStream(ctx, id.Show)
	if err != nil {
		return err
	}
	n.Event.At = n.Event.At.In(n.Cinema.Zone)
	n.Order, err = o.bookingStore.Order(ctx, n.Cinema, id)
	if n.Order == nil {
		return cmp.Or(err, fmt.Errorf("%w: the order %s is no longer stored", notify.ErrUndeliverable, id))
	}
	n.Shows = make([]*catalog.Show, len(n.Order.Bookings))
	for i, b := range n.Order.Bookings {
		var cancelled bool
		n.Shows[i], cancelled, err = o.show(ctx, b.Show)
		if err != nil {
			return err
		}
		if cancelled {
			n.CancelledShows = append(n.CancelledShows, b.Show)
		}
	}
	return nil
}
