package outbox_test

import (
	"context"
	"log/slog"
	"sync"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/outbox"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/store/paymentstore"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
	"github.com/usher-cinema/usher/payment"
)

func TestAJobThatRunsLongKeepsItsLease(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		st, db := testengine.Open(t, location)
		clock := new(testapp.Clock)
		a := testapp.On(t, st, clock, app.Config{})
		receiver, running := rules.PaymentWorker("bank"), make(chan struct{})
		box := outbox.New(st, a.Now, slog.New(slog.DiscardHandler))
		hired := box.Register(t.Context(), outbox.Receiver{Name: receiver, Workers: 1, Handle: func(ctx context.Context, _ jobstore.Job) (time.Time, error) {
			close(running)
			<-ctx.Done()
			return time.Time{}, nil
		}})
		if hired != nil {
			t.Fatal(hired)
		}
		if err := paymentstore.New(st).AddNotice(t.Context(), "bank", payment.Notice{}, booking.EntryID{}, a.Now()); err != nil {
			t.Fatal(err)
		}
		ctx, stop := context.WithCancel(t.Context())
		var loop sync.WaitGroup
		loop.Go(func() { box.Run(ctx) })
		defer loop.Wait()
		defer stop()
		<-running

		renewed := make(chan struct{}, 10)
		db.Tap(func(call testengine.Call, proceed func() error) error {
			err := proceed()
			if call.Kind == testengine.Commit {
				renewed <- struct{}{}
			}
			return err
		})
		for range 3 {
			clock.Advance(4 * time.Second)
			box.Wake(receiver)
			<-renewed
		}
		if jobs, err := jobstore.New(st).ClaimJobs(t.Context(), receiver, a.Now(), a.Now().Add(time.Minute), 1); len(jobs) > 0 || err != nil {
			t.Errorf("another server claimed %v, %v", jobs, err)
		}
	})
}

func TestJobsThatNoServerTakesUpAreListedAsFailing(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		clock := new(testapp.Clock)
		a := testapp.Open(t, location, clock, app.Config{})
		if err := paymentstore.New(a.Store).AddNotice(t.Context(), "removed", payment.Notice{}, booking.EntryID{}, a.Now()); err != nil {
			t.Fatal(err)
		}
		for want := range 2 {
			clock.Advance(10 * time.Minute)
			if page, err := a.Outbox.Failures(t.Context(), "failing", ""); len(page.Items) != want || err != nil {
				t.Errorf("the list is %+v, %v; want %d jobs", page, err, want)
			}
		}
	})
}
