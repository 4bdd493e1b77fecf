package jobstore

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/notify"
)

// subscription is the events that an observer wants. It is stored, so that a process
// which does not run that observer, such as another server, still leaves it its jobs.
type subscription struct {
	notify.Interest
	// Until is when it lapses unless renewed, so that a removed observer does not gather jobs for ever.
	Until    int64     `json:"until"`
	Disabled *Disabled `json:"disabled,omitempty"`
}

// Disabled records that an observer's endpoint has asked for no more events.
type Disabled struct {
	Endpoint string    `json:"endpoint"`
	At       time.Time `json:"at"`
}

// subscriptions is the stored set, by receiver, at one version.
type subscriptions struct {
	version int64
	stored  map[string]subscription
	// own are the receivers that this process runs, which never lapse for it.
	own map[string]notify.Interest
}

// Subscribe stores or renews the interests of the observers that this process runs.
// While the outside services are paused, it also renews the others, whose work is to wait for them.
func (q Queries) Subscribe(ctx context.Context, interests map[string]notify.Interest, until time.Time, paused bool) error {
	return q.editSubscriptions(ctx, func(tx sqldb.Tx, set *subscriptions) error {
		for name, sub := range set.stored {
			if paused && sub.Until != 0 {
				set.stored[name] = subscription{sub.Interest, until.UnixMicro(), sub.Disabled}
			}
		}
		for name, interest := range interests {
			set.stored[name] = subscription{interest, until.UnixMicro(), set.stored[name].Disabled}
		}
		q.subscriptions.Store(&subscriptions{version: -1, own: maps.Clone(interests)})
		return set.write(ctx, tx)
	})
}

// Unsubscribe lets an observer's subscription lapse, so that it gathers no more jobs and those that it has are pruned.
func (q Queries) Unsubscribe(ctx context.Context, name string) error {
	return q.editSubscriptions(ctx, func(tx sqldb.Tx, set *subscriptions) error {
		set.stored[name] = subscription{Interest: set.stored[name].Interest}
		return set.write(ctx, tx)
	})
}

// SetDisabled stops the jobs for an observer, or with nil lets it gather them again.
func (q Queries) SetDisabled(ctx context.Context, name string, disabled *Disabled) error {
	return q.editSubscriptions(ctx, func(tx sqldb.Tx, set *subscriptions) error {
		sub, subscribed := set.stored[name]
		if !subscribed || sub.Disabled == nil && disabled == nil {
			return nil
		}
		sub.Disabled = disabled
		set.stored[name] = sub
		return set.write(ctx, tx)
	})
}

// DisabledObservers returns those that are disabled, by name.
func (q Queries) DisabledObservers(ctx context.Context) (map[string]*Disabled, error) {
	set, err := readSubscriptions(ctx, q.db, "")
	if err != nil {
		return nil, err
	}
	disabled := map[string]*Disabled{}
	for name, sub := range set.stored {
		if sub.Disabled != nil {
			disabled[name] = sub.Disabled
		}
	}
	return disabled, nil
}

func (q Queries) editSubscriptions(ctx context.Context, edit func(sqldb.Tx, *subscriptions) error) error {
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		set, err := readSubscriptions(ctx, tx, "FOR UPDATE")
		if err != nil {
			return err
		}
		return edit(tx, set)
	})
}

func (set *subscriptions) write(ctx context.Context, tx sqldb.Tx) error {
	return sqldb.RunIn(ctx, tx,
		"UPDATE installation SET subscribed = subscribed + 1, subscriptions = $1 WHERE id = 1", sqldb.JSON(set.stored))
}

func readSubscriptions(ctx context.Context, r sqldb.Reader, lock string) (*subscriptions, error) {
	var set subscriptions
	_, err := sqldb.Get(ctx, r, []any{&set.version, sqldb.FromJSON{Into: &set.stored}},
		"SELECT subscribed, subscriptions FROM installation WHERE id = 1 "+lock)
	return &set, err
}

// Subscribed is the version of the subscriptions in memory.
func (q Queries) Subscribed() int64 { return q.subscriptions.Load().version }

// subscriptionsAt reads the subscriptions only if those in memory are of another version.
func (q Queries) subscriptionsAt(ctx context.Context, r sqldb.Reader, version int64) (*subscriptions, error) {
	known := q.subscriptions.Load()
	if known.version == version {
		return known, nil
	}
	set, err := readSubscriptions(ctx, r, "")
	if err == nil {
		set.own = known.own
		q.subscriptions.CompareAndSwap(known, set)
	}
	return set, err
}

func (set *subscriptions) wants(receiver string, e *rules.Event) bool {
	sub := set.stored[receiver]
	if _, own := set.own[receiver]; e.Type == rules.EventNoted || !own && sub.Until < e.At.UnixMicro() {
		return false
	}
	if sub.Disabled != nil || e.Of != nil && !sub.Orders || len(sub.Types) > 0 && !slices.Contains(sub.Types, e.Type) {
		return false
	}
	if b := e.After; sub.Channel != "" && b != nil && b.Channel != sub.Channel { // which spares most jobs; delivery sorts out the rest
		return false
	}
	switch b := e.After; sub.With {
	case notify.WithEmail:
		return e.Contact().Email != ""
	case notify.WithPhone:
		return e.Contact().Phone != ""
	case notify.WithPoints:
		return b != nil && b.Loyalty > 0
	}
	return true
}

// Subscribers lists the receivers that have a subscription.
func Subscribers(ctx context.Context, r sqldb.Reader) ([]string, error) {
	set, err := readSubscriptions(ctx, r, "")
	if err != nil {
		return nil, err
	}
	return slices.Collect(maps.Keys(set.stored)), nil
}

// ExpiredObservers lists the observers that this process does not run, and whose subscription lapsed before an instant.
func (q Queries) ExpiredObservers(ctx context.Context, before time.Time) ([]string, error) {
	set, err := readSubscriptions(ctx, q.db, "")
	own := q.subscriptions.Load().own
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(set.stored)), func(name string) bool {
		_, runs := own[name]
		return runs || set.stored[name].Until >= before.UnixMicro()
	}), nil
}

// PruneObserver removes up to limit jobs of one of the ExpiredObservers, unless it has come
// back meanwhile, and with the last of them its subscription. It returns how many.
func (q Queries) PruneObserver(ctx context.Context, name string, before time.Time, limit int) (removed int64, err error) {
	err = q.editSubscriptions(ctx, func(tx sqldb.Tx, set *subscriptions) (err error) {
		if set.stored[name].Until >= before.UnixMicro() {
			return nil
		}
		removed, err = tx.Exec(ctx, `DELETE FROM jobs WHERE (receiver, subject, number) IN
			(SELECT receiver, subject, number FROM jobs WHERE receiver = $1 ORDER BY subject, number LIMIT $2)`, name, int64(limit))
		if err != nil || removed == int64(limit) {
			return err
		}
		delete(set.stored, name)
		return set.write(ctx, tx)
	})
	return removed, err
}
