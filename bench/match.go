package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/usher-cinema/usher/bench/load"
)

// longestMatch keeps a match well inside the five minutes of its first hold.
const longestMatch = 4 * time.Minute

// A match is one workload on one database.
type match struct {
	workload workload
	database string
	scores   []score
}

type score struct {
	contestant string
	turns      []load.Result
	// lost is the share of attempts that were refused.
	lost float64
}

// A contestant is a server in a process of its own, with shows on sale.
type contestant struct {
	*process
	// peers are the ports of further servers on the same database.
	peers []int
	// db and movie are set for Usher.
	db, movie string
	key       string
	shows     []string
	outside   *load.Outside
	// audit checks and counts what was stored. No request may follow it.
	audit func(context.Context) (load.Totals, error)
}

func (c *contestant) server() load.Server {
	return load.Server{Port: c.port, Peers: c.peers, Key: c.key, Meter: func() []time.Duration { return []time.Duration{processorTime(c.command.Process.Pid)} }}
}

// check audits the contestant, and compares what it has stored with what its buyers were told.
func (c *contestant) check(ctx context.Context, buyers driver) error {
	stored, err := c.audit(ctx)
	if err != nil {
		return err
	}
	return buyers.Check(stored)
}

// A driver is a workload's buyers at one contestant.
type driver interface {
	Run(context.Context, load.Limits) (load.Result, error)
	Lost() float64
	Check(stored load.Totals) error
}

func (h *harness) drive(ctx context.Context, w workload, name string, c *contestant) (driver, error) {
	switch {
	case w.drive != nil:
		return w.drive(c, w.crowd), nil
	case w.polls:
		visitors, err := h.waitingVisitors(ctx, name, c)
		return load.Polls{Server: c.server(), Show: c.shows[0], Visitors: visitors}, err
	case w.maps:
		return load.NewMaps(c.server(), c.shows), nil
	case name == shopForm:
		return load.NewShopSale(ctx, w.crowd, c.server(), c.shows)
	case name == byCount:
		return load.NewUnreservedSale(w.crowd, c.server(), c.shows), nil
	case name == withPass:
		return load.NewMemberSale(w.crowd, c.server(), c.shows, "pass"), grantPasses(ctx, c, w.crowd)
	case name == named:
		return load.NewMemberSale(w.crowd, c.server(), c.shows, "adult"), nil
	case name == bestSeats:
		return load.NewBestSale(w.crowd, c.server(), c.shows), nil
	}
	return load.NewSale(w.crowd, c.server(), c.shows), nil
}

// runMatch lets the contestants take turns at a workload, and then audits them.
func (h *harness) runMatch(ctx context.Context, w workload, database string, entrants []string) (m match, err error) {
	turn := load.Limits{Connections: w.connections, Duration: h.duration, Attempts: 1 + int(float64(w.supply)*h.duration.Seconds())}
	warmUp := load.Limits{Connections: w.connections, Duration: turn.Duration / 4, Attempts: 1 + turn.Attempts/4}
	shows := 1
	if w.maps {
		shows = load.ShowsForMaps(time.Duration(h.rounds+1) * h.duration)
	} else if !w.polls {
		shows = w.crowd.Shows(warmUp.Attempts + h.rounds*turn.Attempts)
	}

	m = match{workload: w, database: database}
	defer func() { err = errors.Join(err, h.clear()) }()
	var contestants []*contestant
	var sales []driver
	for _, name := range entrants {
		c, err := h.startContestant(ctx, name, m, shows)
		if err != nil {
			return m, fmt.Errorf("start %s: %w", name, err)
		}
		sale, err := h.drive(ctx, w, name, c)
		if err == nil {
			_, err = sale.Run(ctx, warmUp)
		}
		if err != nil {
			return m, fmt.Errorf("%s: %w", name, err)
		}
		contestants, sales, m.scores = append(contestants, c), append(sales, sale), append(m.scores, score{contestant: name})
	}

	for round := range h.rounds {
		for place := range sales {
			i := (round + place) % len(sales) // another goes first in each round
			s := &m.scores[i]
			result, err := sales[i].Run(ctx, turn)
			if err != nil {
				return m, fmt.Errorf("%s: %w", s.contestant, err)
			}
			s.turns, s.lost = append(s.turns, result), sales[i].Lost()
			log.Printf("%-8s  %-8s  round %d  %-8s  %7s/s  p50 %s  p99 %s",
				w.name, database, round+1, s.contestant, thousands(result.Rate), millis(result.P50), millis(result.P99))
		}
	}

	for i, s := range m.scores {
		if s.contestant == empty {
			continue // it sells every seat to everyone
		}
		if err := contestants[i].check(ctx, sales[i]); err != nil {
			return m, fmt.Errorf("%s failed its audit: %w", s.contestant, err)
		}
	}
	return m, nil
}

func (h *harness) startContestant(ctx context.Context, name string, m match, shows int) (c *contestant, err error) {
	var location string
	onSale, profileName := testCinema{shows: shows, hall: m.workload.crowd.Hall, terms: m.workload.terms}, m.workload.name+"-"+m.database
	onSale.unreserved = name == byCount
	if name != m.workload.contestants[0] {
		profileName += "-" + name
	}
	switch name {
	case history:
		return h.startOnHistory(ctx, m.database, onSale, profileName)
	case fleet, fleetRedis:
		return h.startFleet(ctx, name, m, shows)
	case usher, release, shopForm, bestSeats, byCount, withPass, named, textbook:
		location, err = h.newDatabase(ctx, m.database)
	case redisLock:
		location, err = service("USHER_TEST_REDIS")
	}
	if err != nil {
		return nil, err
	}
	if name == textbook || name == redisLock || name == empty {
		return h.startBaseline(ctx, name, location, shows)
	}
	binary, flags := h.usher, m.workload.flags
	if name == release {
		binary = h.release
	}
	if !m.workload.outside {
		return h.startBinary(ctx, binary, location, onSale, profileName, flags...)
	}
	outside, err := load.OpenOutside()
	if err != nil {
		return nil, err
	}
	h.afterMatch(outside.Close)
	c, err = h.startBinary(ctx, binary, location, onSale, profileName, outside.Flags()...)
	if err == nil {
		c.outside = outside
	}
	return c, err
}
