package load

import (
	"slices"
	"testing"
	"time"
)

func TestLagRunsUntilAHoldIsFirstSeenByEachViewer(t *testing.T) {
	start := time.Unix(1, 0)
	after := func(seconds time.Duration) time.Time { return start.Add(seconds * time.Second) }
	const change, snapshot = 1, 2
	a := &Audience{viewers: make([]viewer, 2)}
	a.events.Store(uint64(change), []byte(`{"seats":[{"id":"A1","status":"held"},{"id":"A2","status":"held"}]}`))
	a.events.Store(uint64(snapshot), []byte(`{"seats":[{"id":"A1","status":"held"},{"id":"A2","status":"held"},
		{"id":"A3","status":"held"},{"id":"A4","status":"held"},{"id":"A5","status":"available"}]}`))
	a.viewers[0].arrivals = []arrival{{change, after(1)}, {snapshot, after(5)}}
	a.viewers[1].arrivals = []arrival{{snapshot, after(9)}}
	due := make([]time.Time, Small.Size()/2)
	due[0], due[1] = start, after(2)

	lags, err := a.Lags(Small, due)
	if want := []time.Duration{time.Second, 3 * time.Second, 7 * time.Second, 9 * time.Second}; err != nil || !slices.Equal(lags, want) {
		t.Errorf("got %v and %v, want %v", lags, err, want)
	}
	a.viewers[1].arrivals = []arrival{{change, after(1)}}
	if _, err := a.Lags(Small, due); err == nil {
		t.Error("a viewer who missed a hold went unnoticed")
	}
}
