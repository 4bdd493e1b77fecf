package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"time"
)

// A trial makes findings on one database, about what is not a ratio of rates.
type trial struct {
	name string
	run  func(*benchTrial, context.Context) error
}

// trials that only read the chains come before those that sell in them, so that the one stays ten times the other.
var trials = []trial{
	{"room", (*benchTrial).waitingRoom},
	{"live", (*benchTrial).liveViewers},
	{"search", (*benchTrial).searches},
	{"pages", (*benchTrial).pages},
	{"import", (*benchTrial).imports},
	{"export", (*benchTrial).exports},
	{"backup", (*benchTrial).backups},
	{"audit", (*benchTrial).audits},
	{"reports", (*benchTrial).reports},
	{"cancel", (*benchTrial).cancellations},
	{"start", (*benchTrial).starts},
	{historyWorkload.name, (*benchTrial).holdsOnHistory},
}

// A benchTrial is one trial on one database.
type benchTrial struct {
	*harness
	name, database string
	table          *results
}

func (b *benchTrial) addFinding(work, measured, floor string, met bool) {
	log.Printf("%-8s  %-8s  %s: %s", b.name, b.database, work, measured)
	b.table.findings = append(b.table.findings, finding{
		source: b.name, work: work, database: b.database, measured: measured, floor: floor, outcome: outcomeOf(met),
	})
}

func (b *benchTrial) profileName() string { return b.name + "-" + b.database }

// runTrials goes on after a trial that fails, since the others may have taken minutes.
func (h *harness) runTrials(ctx context.Context, table *results) (failed error) {
	for _, database := range h.databases {
		h.chains = map[int]*chain{}
		for _, t := range trials {
			if !slices.Contains(h.workloads, t.name) || !slices.Contains(h.contestants, usher.name) || ctx.Err() != nil {
				continue
			}
			b, began := &benchTrial{h, t.name, database, table}, time.Now()
			if err := errors.Join(t.run(b, ctx), h.clear()); err != nil {
				log.Printf("%-8s  %-8s  %v", t.name, database, err)
				b.addFinding("`"+t.name+"`", "**failed**", "", false)
				failed = errors.Join(failed, fmt.Errorf("%s on %s: %w", t.name, database, err))
			}
			log.Printf("%-8s  %-8s  took %s", t.name, database, seconds(time.Since(began)))
		}
		failed = errors.Join(failed, runCleanups(&h.dropChains))
	}
	return errors.Join(failed, ctx.Err())
}

func (b *benchTrial) holdsOnHistory(ctx context.Context) error {
	m, err := b.play(ctx, historyWorkload, b.database)
	if err == nil {
		b.table.addMatch(m)
	}
	return err
}

func percentile(times []time.Duration, percent int) time.Duration {
	slices.Sort(times)
	return times[len(times)*percent/100]
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
