package app

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/logs"
	"github.com/usher-cinema/usher/internal/store/jobstore"
)

// addMonitoring comes first, since everything else takes the logger that it guards.
func (a *App) addMonitoring(c *Config) {
	a.Metrics = prometheus.NewRegistry()
	a.Metrics.MustRegister(collectors.NewGoCollector(), backlog{a})
	a.Metrics.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(a.Metrics)
	lines := with.NewCounterVec(prometheus.CounterOpts{Name: "usher_log_lines_total", Help: "Lines logged."}, []string{"level"})
	failures := with.NewCounterVec(prometheus.CounterOpts{
		Name: "usher_request_failures_total", Help: "Requests answered with status 429, or 500 and above.",
	}, []string{"cause"})
	// A series that appears with its first count hides that count from rate().
	lines.WithLabelValues("warn")
	lines.WithLabelValues("error")
	causes := []fault.Code{"internal-error", fault.Unavailable, fault.OutcomeUnknown, fault.ProviderFailed, fault.RateLimited}
	for _, cause := range causes {
		failures.WithLabelValues(string(cause))
	}
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "usher_live_streams", Help: "Seat maps that are being watched."},
		func() float64 { return float64(a.Live.Viewers()) })

	a.Logger = logs.Guard(a.Logger, func(level slog.Level) { lines.WithLabelValues(strings.ToLower(level.String())).Inc() })
	a.Requests = logs.NewRequests(a.Logger, func(cause fault.Code) { failures.WithLabelValues(string(cause)).Inc() })
	c.Engine.Logger, c.Engine.Metrics = a.Logger, a.Metrics
}

// backlog reads, at each scrape, the work that is waiting in the database. Every server reports the same.
type backlog struct{ *App }

var (
	byReceiver, byStatus = []string{"receiver"}, []string{"status"}

	databaseUp  = prometheus.NewDesc("usher_database_up", "Whether the database answered this scrape.", nil, nil)
	jobsDue     = prometheus.NewDesc("usher_jobs_waiting", "Jobs that are due and not yet done.", byReceiver, nil)
	jobsGivenUp = prometheus.NewDesc("usher_jobs_given_up", "Deliveries that are no longer tried.", byReceiver, nil)
	oldestJob   = prometheus.NewDesc("usher_oldest_job_age_seconds", "How long the oldest waiting job has waited.", byReceiver, nil)
	refundsOwed = prometheus.NewDesc("usher_refunds_owed", "Refunds that are due by hand, or that Usher is sending.", byStatus, nil)
)

func (backlog) Describe(into chan<- *prometheus.Desc) {
	for _, d := range []*prometheus.Desc{databaseUp, jobsDue, jobsGivenUp, oldestJob, refundsOwed} {
		into <- d
	}
}

func (b backlog) Collect(into chan<- prometheus.Metric) {
	gauge := func(d *prometheus.Desc, value float64, labels ...string) {
		into <- prometheus.MustNewConstMetric(d, prometheus.GaugeValue, value, labels...)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	waiting, err := jobstore.New(b.store).Backlog(ctx, b.Now())
	if err != nil {
		b.Logger.Warn("the waiting work could not be counted", "error", err)
		gauge(databaseUp, 0)
		return
	}
	gauge(databaseUp, 1)
	for receiver, jobs := range waiting.Jobs {
		gauge(jobsDue, float64(jobs.Waiting), receiver)
		gauge(jobsGivenUp, float64(jobs.GivenUp), receiver)
		gauge(oldestJob, jobs.Oldest.Seconds(), receiver)
	}
	gauge(refundsOwed, float64(waiting.RefundsByHand), "due")
	gauge(refundsOwed, float64(waiting.RefundsSending), "sending")
}
