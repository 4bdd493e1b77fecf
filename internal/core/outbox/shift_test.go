package outbox_test

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/outbox"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/store/paymentstore"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/payment"
)

func TestWebhooksAndTheirJobsShareCommitsAndThoseClaimedAheadAreHandedBack(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		const jobs, stalling = 100, 50
		st, db := testengine.Open(t, location)
		clock := new(testapp.Clock)
		a := testapp.On(t, st, clock, app.Config{})
		var commits atomic.Int64
		db.Tap(func(call testengine.Call, proceed func() error) error {
			if call.Kind == testengine.Commit {
				commits.Add(1)
			}
			return proceed()
		})
		var webhooks sync.WaitGroup
		payments := paymentstore.New(st)
		for i := range int64(2 * jobs) { // each comes twice
			webhooks.Go(func() {
				n, attempt := payment.Notice{ID: fmt.Sprint(i / 2)}, booking.EntryID{Number: 1 + i/2}
				if err := payments.AddNotice(t.Context(), "bank", n, attempt, a.Now()); err != nil {
					t.Error(err)
				}
			})
		}
		webhooks.Wait()
		if n := commits.Swap(0); n > jobs {
			t.Errorf("%d webhooks took %d commits", 2*jobs, n)
		}

		receiver, runs := rules.PaymentWorker("bank"), map[string]int{}
		box := outbox.New(st, a.Now, slog.New(slog.DiscardHandler))
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		a.Must(box.Register(ctx, outbox.Receiver{Name: receiver, Workers: 1, Handle: func(_ context.Context, job jobstore.Job) (time.Time, error) {
			if runs[job.Subject]++; len(runs) == stalling {
				stop()
			}
			return time.Time{}, nil
		}}))
		box.Run(ctx)
		if n := commits.Load(); len(runs) != stalling || n > stalling/2 {
			t.Errorf("%d jobs ran before the shutdown, in %d commits", len(runs), n)
		}
		rest, err := jobstore.New(st).ClaimJobs(t.Context(), receiver, a.Now(), a.Now().Add(time.Minute), jobs)
		a.Must(err)
		for _, job := range rest {
			runs[job.Subject]++
			if !job.WasDueAt.Equal(a.Now().Add(-jobstore.NoticeHeadStart)) {
				t.Fatalf("%s lost its place, and is due at %v", job.Subject, job.WasDueAt)
			}
		}
		a.Equal("jobs that ran or are due", len(runs), jobs)
		a.Equal("jobs that are due", len(rest), jobs-stalling)
	})
}

func TestANoticeHasTheShowAsAnotherServerHasChangedIt(t *testing.T) {
	each(t, func(open func(observers) server) {
		var last *catalog.Show
		s := open(observers{"last": single{func(_ context.Context, n notify.Notice) error {
			last = n.Show
			return nil
		}}})
		s.visit("A1")
		s.Work()
		last.Cinema.Name = "scribbled on"
		s.visit("A2")
		s.Work()
		s.Equal("the cinema", last.Cinema.Name, "Regal")
		open(nil).Regal(`address = "1 New Road"`)
		s.visit("A3")
		s.Work()
		s.Equal("the address", last.Cinema.Address, "1 New Road")
	})
}
