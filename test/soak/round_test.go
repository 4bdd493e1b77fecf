//go:build linux

package soak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

var errSlowRecovery = errors.New("selling did not resume in time")

// round is one show's traffic, with one fault.
type round struct {
	*crowd
	random *rand.Rand
	// limit is how long selling may take to resume, and recovery the longest that it took.
	limit, recovery time.Duration
	failure         error
	lags            []time.Duration
}

// play strikes while the clients are busy, and lets them go on until the round has at least so many operations.
func (s *site) play(f failure, random *rand.Rand, operations int, limit time.Duration) (*round, *history) {
	if f.prepare != nil {
		f.prepare(s)
	}
	if f.tidy != nil {
		defer f.tidy(s)
	}
	r := &round{crowd: s.gather(takeShow(&s.contested), random), random: random, limit: limit}
	shopping, stopShopping := context.WithCancel(s.t.Context())
	defer stopShopping()
	roomy := takeShow(&s.roomy)
	earlier := cmp.Or(s.shopped, roomy)
	s.shopped = roomy
	r.gone.Go(func() { s.shop(shopping, roomy, earlier) })

	warm := 20 + random.IntN(1+operations/2)
	await(s.t, "the clients were served", func() bool { return r.seen(answered) >= warm })
	f.strike(r)
	r.expectSales(time.Now(), s.servers)
	if r.failure == nil {
		// The history must say something about the time after the fault, too.
		operations = max(operations, r.seen(answered)+leastInARound[answered]/2)
		r.failure = r.awaitTraffic(operations, patience)
	}
	stopShopping()
	return r, r.leave()
}

func (r *round) awaitTraffic(operations int, limit time.Duration) (err error) {
	within(limit, func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		err = errors.Join(r.traffic.reaches(leastInARound), r.traffic.reaches(traffic{answered: operations}))
		return err == nil
	})
	return err
}

// expectSales waits until each of some servers has granted a new hold at the round's show.
func (r *round) expectSales(since time.Time, servers []*server) {
	recovered := within(r.limit, func() bool { return r.sells(since, servers) })
	r.recovery = max(r.recovery, time.Since(since))
	if !recovered {
		r.failure = fmt.Errorf("%w: not within %s", errSlowRecovery, r.limit)
	}
}

func (r *round) anyServer() *server { return r.servers[r.random.IntN(len(r.servers))] }

// awaitMore waits until the clients have met more of something.
func (r *round) awaitMore(more int, of ...string) {
	r.t.Helper()
	count := func() (n int) {
		for _, what := range of {
			n += r.seen(what)
		}
		return n
	}
	before := count()
	await(r.t, fmt.Sprintf("the clients met %q", of), func() bool { return count() >= before+more })
}
