package outbox

import (
	"context"
	"errors"
	"fmt"

	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/notify"
)

var errDisabled = fmt.Errorf("%w: it was not sent, because the endpoint is disabled", notify.ErrUndeliverable)

// untilGone calls a remote observer unless it is disabled, and disables it when its endpoint asks.
func (o *Outbox) untilGone(name string, remote notify.Remote) notify.ObserverFunc {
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
