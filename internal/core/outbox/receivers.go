package outbox

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/usher-cinema/usher/notify"
)

// loop is the work for one name. Its receiver can be replaced while it runs.
type loop struct {
	name     string
	receiver atomic.Pointer[Receiver]
	wake     chan struct{}
}

// Register makes these the receivers, before or during Run, and subscribes to what they want. Running jobs are not disturbed.
// Calls must not overlap.
func (o *Outbox) Register(ctx context.Context, receivers ...Receiver) error {
	loops := map[string]*loop{}
	for _, r := range receivers {
		if loops[r.Name] != nil {
			return fmt.Errorf("the observer name %q is Usher's own", r.Name)
		}
		l := o.registered()[r.Name]
		if l == nil {
			l = &loop{name: r.Name, wake: make(chan struct{}, 1)}
		}
		l.receiver.Store(&r)
		loops[r.Name] = l
	}
	o.loops.Store(&loops)
	signal(o.changed)
	if err := o.enableMoved(ctx); err != nil {
		return err
	}
	return o.Subscribe(ctx)
}

func (o *Outbox) registered() map[string]*loop { return *o.loops.Load() }

// Has reports whether there is a receiver of this name.
func (o *Outbox) Has(name string) bool { return o.registered()[name] != nil }

// Wake tells a receiver that it has new jobs. It never blocks.
func (o *Outbox) Wake(receiver string) {
	if l := o.registered()[receiver]; l != nil {
		signal(l.wake)
	}
}

func signal(to chan struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}

// Subscribe has every process on the database leave jobs for the observers during the next week. Call it from time to time.
func (o *Outbox) Subscribe(ctx context.Context) error {
	interests := map[string]notify.Interest{}
	for name, l := range o.registered() {
		if interest := l.receiver.Load().interest; interest != nil {
			interests[name] = *interest
		}
	}
	return o.jobStore.Subscribe(ctx, interests, o.now().Add(7*24*time.Hour), o.Paused.Load())
}

// Run works until ctx ends, and then stops the running jobs and leaves them due.
func (o *Outbox) Run(ctx context.Context) {
	var loops sync.WaitGroup
	defer loops.Wait()
	running := map[*loop]context.CancelFunc{}
	for ctx.Err() == nil {
		registered := o.registered()
		for l, stop := range running {
			if registered[l.name] != l {
				stop()
				delete(running, l)
			}
		}
		for _, l := range registered {
			if running[l] == nil {
				own, stop := context.WithCancel(ctx)
				running[l] = stop
				loops.Go(func() { o.run(own, l) })
			}
		}
		select {
		case <-ctx.Done():
		case <-o.changed:
		}
	}
}
