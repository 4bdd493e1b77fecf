package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/usher-cinema/usher/bench/load"
)

// longestMatch keeps a match well inside the five minutes of its first hold.
const longestMatch = 4 * time.Minute

// A match is one workload, at which all its entrants take turns on each database.
type match struct {
	workload
	scores []score
}

// An entry is an entrant on a database, which is empty for one that is storeless.
type entry struct {
	*entrant
	database string
	workload *workload
	shows    int
}

type score struct {
	entry
	turns []load.Result
	// lost is the share of attempts that were refused.
	lost float64
}

// A contestant has shows on sale.
type contestant struct {
	// process is the server, unless hold sells in this one.
	*process
	hold holdFunc
	// ports are where buyers connect.
	ports []int
	// db and movie are set for Usher.
	db, movie string
	key       string
	shows     []string
	outside   *load.Outside
	meter     meter
	// audit checks and counts what was stored. No request may follow it.
	audit func(context.Context) (load.Totals, error)
}

func (c *contestant) server() load.Server {
	return load.Server{Ports: c.ports, Key: c.key, Meter: c.meter.read}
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

// entries are those of a workload that the flags have chosen.
func (o options) entries(w *workload, databases []string) (entries []entry) {
	databases = slices.DeleteFunc(slices.Clone(databases), func(name string) bool { return w.database != "" && name != w.database })
	for _, e := range w.entrants {
		for i, database := range databases {
			if !slices.Contains(o.contestants, e.name) || i > 0 && (e.storeless || w.once) {
				break
			}
			if e.storeless {
				database = ""
			}
			entries = append(entries, entry{entrant: e, database: database, workload: w})
		}
	}
	return entries
}

func (e entry) cinema() testCinema {
	w := e.workload
	return testCinema{shows: e.shows, hall: w.crowd.Hall, terms: w.terms, offers: w.offers, unreserved: e.unreserved}
}

func (e entry) profileName() string {
	name := e.workload.name + "-" + e.database
	if e.name != e.workload.entrants[0].name {
		name += "-" + e.name
	}
	return name
}

// playAll goes on after a match that fails, since the others may have taken minutes.
func (h *harness) playAll(ctx context.Context, r *results) (failed error) {
	for _, w := range workloads {
		if !slices.Contains(h.workloads, w.name) || len(h.entries(&w, h.databases)) == 0 || ctx.Err() != nil {
			continue
		}
		began := time.Now()
		m, err := h.play(ctx, w, h.databases...)
		if err != nil {
			log.Printf("%-8s  %v", w.name, err)
			failed = errors.Join(failed, fmt.Errorf("%s: %w", w.name, err))
			continue
		}
		r.addMatch(m)
		log.Printf("%-8s  took %s", w.name, seconds(time.Since(began)))
	}
	return failed
}

// play lets the contestants take turns at a workload, and then audits them.
func (h *harness) play(ctx context.Context, w workload, databases ...string) (m match, err error) {
	defer func() { err = errors.Join(err, h.clear()) }()
	limits := load.Limits{Connections: w.connections, Duration: h.duration * time.Duration(max(1, w.stretch))}
	limits.Attempts = 1 + int(float64(w.supply)*limits.Duration.Seconds())
	warmUp := load.Limits{Connections: w.connections, Duration: limits.Duration / 2, Attempts: 1 + limits.Attempts/2}
	entries, turns := h.entries(&w, databases), time.Duration(h.rounds+1)*limits.Duration
	if time.Duration(len(entries))*turns > longestMatch {
		return m, fmt.Errorf("its turns would take over %v, and holds would expire: lower -rounds or -duration", longestMatch)
	}

	m.workload = w
	contestants, drivers := make([]*contestant, len(entries)), make([]driver, len(entries))
	for i, e := range entries {
		if w.shows != nil {
			e.shows = w.shows(turns)
		} else {
			e.shows = w.crowd.Shows(warmUp.Attempts + h.rounds*limits.Attempts)
		}
		contestants[i], drivers[i], err = h.enter(ctx, e)
		if err == nil {
			_, err = drivers[i].Run(ctx, warmUp)
		}
		if err != nil {
			return m, fmt.Errorf("%s: %w", e, err)
		}
		m.scores = append(m.scores, score{entry: e})
	}

	for round := range h.rounds {
		for place := range drivers {
			i := (round + place) % len(drivers) // another goes first in each round
			s := &m.scores[i]
			result, err := drivers[i].Run(ctx, limits)
			if err != nil {
				return m, fmt.Errorf("%s: %w", s.entry, err)
			}
			s.turns, s.lost = append(s.turns, result), drivers[i].Lost()
			log.Printf("%-8s  round %d  %-24s  %7s/s  p50 %s  p99 %s",
				w.name, round+1, s.entry, thousands(result.Rate), millis(result.P50), millis(result.P99))
		}
	}

	var audits errgroup.Group
	audits.SetLimit(runtime.NumCPU())
	for i, e := range entries {
		if e.name == empty.name {
			continue // it sells every seat to everyone
		}
		audits.Go(func() error {
			if err := contestants[i].check(ctx, drivers[i]); err != nil {
				return fmt.Errorf("%s failed its audit: %w", e, err)
			}
			return nil
		})
	}
	return m, audits.Wait()
}

func (h *harness) enter(ctx context.Context, e entry) (*contestant, driver, error) {
	c, err := e.start(h, ctx, e)
	if err != nil {
		return nil, nil, err
	}
	c.meter.store, err = storeProcess(ctx, e)
	if err != nil {
		return nil, nil, err
	}
	buyers := simply(load.NewSale)
	if e.buyers != nil {
		buyers = e.buyers
	} else if e.workload.buyers != nil {
		buyers = e.workload.buyers
	}
	d, err := buyers(ctx, c, e.workload.crowd)
	return c, d, err
}

func (e entry) String() string {
	if e.database == "" {
		return e.name
	}
	return e.name + " on " + e.database
}
