//go:build linux

package soak

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
)

var (
	seed       = flag.Uint64("seed", 1, "fixes the series of faults and what each client tries, though not their timing")
	faults     = flag.Int("faults", 0, "the least number of faults on both databases together; each kind strikes once in any case")
	operations = flag.Int("operations", 0, "the least number of answered operations on both databases together")
	recovery   = flag.Duration("recovery", 30*time.Second, "how long selling may take to resume")
)

// backlog is how long a refund or a message may wait after the last fault. It outlasts a job's first four retries.
const backlog = 4 * time.Minute

// The databases share the faults equally. PostgreSQL has a quarter of the operations, as its servers take turns for each.
func TestThePromisesHoldWhileThingsBreak(t *testing.T) {
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		plan := deal(sqliteFailures, *faults/2)
		t.Log(soak(onSQLite(t, t.TempDir(), 2*len(plan)), plan, *operations-*operations/4))
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		plan := deal(postgresFailures, *faults-*faults/2)
		t.Log(soak(onPostgres(t, 2*len(plan)), plan, *operations/4))
	})
}

// deal gives one of each kind, and then more by their weights until there are enough faults.
func deal(kinds []failure, count int) (plan []failure) {
	random := rand.New(rand.NewPCG(*seed, 0))
	kinds = append(slices.Clone(kinds), calm)
	for deck := slices.Clone(kinds); plan == nil || count > 0; {
		random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		whole := plan == nil
		for _, f := range deck {
			if whole || count > 0 {
				plan = append(plan, f)
				if f.name != calm.name {
					count--
				}
			}
		}
		deck = nil
		for _, f := range kinds {
			deck = append(deck, slices.Repeat([]failure{f}, f.weight)...)
		}
	}
	return plan
}

// soak plays a round for each fault of a plan, and then checks what they have left.
func soak(s *site, plan []failure, operations int) *report {
	t, random, figures := s.t, rand.New(rand.NewPCG(*seed, 1)), newReport()
	t.Helper()
	spare := takeShow(&s.roomy)
	s.purchase(spare, true)
	s.shareCard(spare, spare)
	for i, f := range plan {
		began := time.Now()
		r, h := s.play(f, random, max(0, operations-figures.traffic[answered])/(len(plan)-i)+1, *recovery)
		if r.failure != nil {
			t.Fatalf("round %d (%s), seed %d: %v", i, f.name, *seed, r.failure)
		}
		if err := h.check(patience); err != nil {
			t.Fatalf("round %d (%s), seed %d: %v; %s", i, f.name, *seed, err, h.draw())
		}
		if figures.add(f, r, time.Since(began)); (i+1)%50 == 0 {
			t.Logf("%d of %d rounds, %d operations", i+1, len(plan), figures.traffic[answered])
		}
	}

	ended := time.Now()
	last := request{method: "POST", path: fmt.Sprintf("/v1/shows/%s/bookings", spare), body: &booking.Request{Seats: []string{"A1"}}}
	await(t, "the servers found Redis again", func() bool {
		_ = s.insist(last, new(booking.Booking)) // won or refused, the seat is locked first
		return s.usesRedis()
	})
	var err error
	figures.traffic[refundsSent], err = s.checkMoney(backlog)
	must(t, err)
	must(t, s.checkCards(figures.traffic))
	figures.traffic[messages], err = s.checkMessages(backlog)
	must(t, err)
	figures.settled = time.Since(ended)
	must(t, s.checkSales())
	figures.audit, err = s.usher("audit")
	must(t, err)
	must(t, figures.traffic.reaches(leastInARun))
	return figures
}
