package engine

import (
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
)

// meters are touched once for a batch, and never by a request's own goroutine.
type meters struct {
	events, refusals      *prometheus.CounterVec
	failures              prometheus.Counter
	size, commit, waiting prometheus.Histogram
}

func (e *Engine) addMeters() {
	with := promauto.With(e.Metrics)
	seconds := []float64{.0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10}
	e.meters = meters{
		events: with.NewCounterVec(prometheus.CounterOpts{
			Name: "usher_events_total", Help: "Events that this server committed. A hold is booking.held.",
		}, []string{"type"}),
		refusals: with.NewCounterVec(prometheus.CounterOpts{
			Name: "usher_refusals_total", Help: "Commands that the rules refused.",
		}, []string{"cause"}),
		failures: with.NewCounter(prometheus.CounterOpts{
			Name: "usher_batch_failures_total", Help: "Batches with a command that could not be stored.",
		}),
		size: with.NewHistogram(prometheus.HistogramOpts{
			Name: "usher_batch_commands", Help: "Commands answered together.", Buckets: prometheus.ExponentialBuckets(1, 2, 11),
		}),
		commit: with.NewHistogram(prometheus.HistogramOpts{
			Name: "usher_commit_seconds", Help: "Time to write and commit a batch.", Buckets: seconds,
		}),
		waiting: with.NewHistogram(prometheus.HistogramOpts{
			Name: "usher_batch_wait_seconds", Help: "Time from the arrival of a batch's oldest command to its answer.", Buckets: seconds,
		}),
	}
	// A series that appears with its first count hides that count from rate().
	for _, kind := range []booking.EventType{
		booking.EventHeld, booking.EventConfirmed, booking.EventPaymentFailed, booking.EventPaymentDisputed,
	} {
		e.meters.events.WithLabelValues(string(kind))
	}
	queued := prometheus.GaugeOpts{Name: "usher_queue_commands", Help: "Commands that wait for a lane."}
	with.NewGaugeFunc(queued, func() (depth float64) {
		for _, q := range e.queues {
			depth += float64(q.depth())
		}
		return depth
	})
}

func (q *queue) depth() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	depth := len(q.urgent) + len(q.normal)
	for _, waiting := range q.diverted {
		depth += len(waiting)
	}
	return depth
}

// measure counts a batch whose answers are final.
func (b *batch) measure() {
	if len(b.tasks) == 0 {
		return
	}
	events, refusals := streak{counters: b.meters.events}, streak{counters: b.meters.refusals}
	for _, stream := range b.streams {
		journal := stream.Journal()
		for i := range journal.Events {
			events.add(string(journal.Events[i].Type))
		}
	}
	oldest := b.tasks[0].queuedAt
	for _, t := range b.tasks {
		if refusal, ok := errors.AsType[*fault.Error](t.err); ok {
			refusals.add(string(refusal.Code))
		}
		if t.queuedAt.Before(oldest) {
			oldest = t.queuedAt
		}
	}
	events.end()
	refusals.end()
	b.meters.size.Observe(float64(len(b.tasks)))
	b.meters.waiting.Observe(time.Since(oldest).Seconds())
}

// streak looks a label up once for a run of equal ones, which is what a rush consists of.
type streak struct {
	counters *prometheus.CounterVec
	label    string
	length   int
}

func (s *streak) add(label string) {
	if label != s.label {
		s.end()
	}
	s.label = label
	s.length++
}

func (s *streak) end() {
	if s.length > 0 {
		s.counters.WithLabelValues(s.label).Add(float64(s.length))
	}
	s.length = 0
}
