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
	key   string
	shows []string
	// audit checks and counts what was stored. No request may follow it.
	audit func(context.Context) (load.Totals, error)
}

// play lets the contestants take turns at a workload, and then audits them.
func (a *arena) play(ctx context.Context, w workload, database string) (m match, err error) {
	turn := load.Limits{Connections: w.connections, Duration: a.duration, Attempts: 1 + int(float64(w.supply)*a.duration.Seconds())}
	warmUp := load.Limits{Connections: w.connections, Duration: turn.Duration / 4, Attempts: 1 + turn.Attempts/4}
	shows := w.crowd.Shows(warmUp.Attempts + a.rounds*turn.Attempts)

	m = match{workload: w, database: database}
	defer func() { err = errors.Join(err, a.clear()) }()
	var contestants []*contestant
	var sales []*load.Sale
	for _, name := range w.entrants(a.contestants) {
		c, err := a.enter(ctx, name, m, shows)
		if err != nil {
			return m, fmt.Errorf("start %s: %w", name, err)
		}
		sale := load.NewSale(w.crowd, load.Server{Port: c.port, Key: c.key}, c.shows)
		if _, err := sale.Run(ctx, warmUp); err != nil {
			return m, fmt.Errorf("%s: %w", name, err)
		}
		contestants, sales, m.scores = append(contestants, c), append(sales, sale), append(m.scores, score{contestant: name})
	}

	for round := range a.rounds {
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
		stored, err := contestants[i].audit(ctx)
		if err == nil {
			err = sales[i].Check(stored)
		}
		if err != nil {
			return m, fmt.Errorf("%s failed its audit: %w", s.contestant, err)
		}
	}
	return m, nil
}

func (a *arena) enter(ctx context.Context, name string, m match, shows int) (c *contestant, err error) {
	var location string
	switch name {
	case usher, textbook:
		location, err = a.newDatabase(ctx, m.database)
	case redisLock:
		location, err = service("USHER_TEST_REDIS")
	}
	if err != nil {
		return nil, err
	}
	if name == usher {
		return a.startUsher(ctx, location, shows, m.workload.name+"-"+m.database)
	}
	return a.startBaseline(ctx, name, location, shows)
}
