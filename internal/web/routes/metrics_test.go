package routes_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/notify"
)

func (s *server) scrape() string {
	page := httptest.NewRecorder()
	promhttp.HandlerFor(s.Metrics, promhttp.HandlerOpts{}).ServeHTTP(page, httptest.NewRequest("GET", "/", nil))
	return page.Body.String()
}

func (s *server) measured(lines ...string) {
	s.Helper()
	page := s.scrape()
	for _, line := range lines {
		if !strings.Contains(page, "\n"+line+"\n") {
			s.Fatalf("the metrics lack %s:\n%s", line, page)
		}
	}
}

func TestMetricsCountSalesRefusalsAndMoneyOwed(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newServer(t, db, app.Config{})
		paid := s.hold(201, "A1")
		s.hold(201, "A2")
		s.hold(409, "A2")
		s.hold(422, "Z9")
		s.measured(`usher_events_total{type="booking.held"} 2`, `usher_refusals_total{cause="seats-taken"} 1`,
			`usher_refusals_total{cause="unknown-seat"} 1`, "usher_batch_commands_sum 4", "usher_commit_seconds_count 2",
			"usher_batch_wait_seconds_count 4", "usher_database_up 1", `usher_refunds_owed{status="due"} 0`)
		s.confirm(paid)
		s.do(200, "POST", paid+"/cancel", "")
		s.measured(`usher_events_total{type="booking.confirmed"} 1`, `usher_refunds_owed{status="due"} 1`)

		// A batch is decided again for each try, and none of that is counted.
		s.exec("ALTER TABLE show_seats RENAME TO lost")
		s.hold(503, "A3")
		s.exec("ALTER TABLE jobs RENAME TO gone")
		s.measured(`usher_events_total{type="booking.held"} 2`, "usher_batch_failures_total 1", "usher_database_up 0")
	})
}

func TestAJobGoesOnAgeingThroughItsRetries(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		var mended atomic.Bool
		crm := notify.ObserverFunc(func(_ context.Context, n notify.Notice) error {
			switch {
			case !mended.Load():
				return errors.New("down")
			case n.Event.Type == booking.EventConfirmed:
				return notify.ErrUndeliverable
			}
			return nil
		})
		s := newServer(t, db, app.Config{Observers: map[string]notify.Observer{"crm": crm}})
		s.confirm(s.hold(201, "A1"))
		for range 3 {
			s.Work()
			s.Clock.Advance(time.Minute)
		}
		s.measured(`usher_oldest_job_age_seconds{receiver="crm"} 180`, `usher_jobs_waiting{receiver="crm"} 2`, `usher_jobs_given_up{receiver="crm"} 0`)
		mended.Store(true)
		s.Work()
		s.measured(`usher_oldest_job_age_seconds{receiver="crm"} 0`, `usher_jobs_waiting{receiver="crm"} 0`, `usher_jobs_given_up{receiver="crm"} 1`)
	})
}
