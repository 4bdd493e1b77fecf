package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/usher-cinema/usher/bench/load"
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/store"
)

// workGrowth bounds the time of ten times the work, and largestRSS its memory.
const workGrowth = 12

// grow judges what some work costs for the days of the small chain and of the large one.
// It repeats the work for each round, or until that has taken as long as a turn.
func (b *benchTrial) grow(title string, work func(days, round int) (cost, error)) error {
	var costs [2]cost
	for i, days := range []int{smallDays, largeDays} {
		var times []time.Duration
		for spent := time.Duration(0); len(times) < b.rounds && spent < b.duration; {
			c, err := work(days, len(times))
			if err != nil {
				return fmt.Errorf("%s: %w", title, err)
			}
			times, spent, costs[i].peakRSS = append(times, c.time), spent+c.time, max(costs[i].peakRSS, c.peakRSS)
		}
		costs[i].time = median(times)
	}
	small, large := costs[0], costs[1]
	ratio := float64(large.time) / float64(small.time)
	b.addFinding(title+", with ten times the data",
		fmt.Sprintf("%.1f× the time (%s against %s), in %s against %s",
			ratio, seconds(large.time), seconds(small.time), megabytes(large.peakRSS), megabytes(small.peakRSS)),
		fmt.Sprintf("≤ %d×, < %s", workGrowth, megabytes(largestRSS)), ratio <= workGrowth && large.peakRSS < largestRSS)
	return nil
}

func (b *benchTrial) growChains(ctx context.Context, title string, work func(*chain) (cost, error)) error {
	return b.grow(title, func(days, _ int) (cost, error) {
		c, err := b.chain(ctx, b.database, days)
		if err != nil {
			return cost{}, err
		}
		return work(c)
	})
}

// served gives work a new server, so that the peak of its memory is that work's.
func (b *benchTrial) served(
	ctx context.Context, c *chain, profileName string, work func(*browser) (time.Duration, error),
) (spent cost, err error) {
	server, err := b.browse(ctx, c, profileName)
	if err != nil {
		return spent, err
	}
	spent.time, err = work(server)
	if err != nil {
		return spent, err
	}
	spent.peakRSS, err = server.peakRSS()
	if err != nil {
		return spent, err
	}
	return spent, server.stop()
}

func (b *benchTrial) imports(ctx context.Context) error {
	return b.grow("Import", func(days, _ int) (_ cost, err error) {
		c := b.planChain(days)
		c.db, err = b.newDatabase(ctx, b.database)
		if err != nil {
			return cost{}, err
		}
		return b.importChain(ctx, c)
	})
}

func (b *benchTrial) audits(ctx context.Context) error {
	return b.growChains(ctx, "Audit", func(c *chain) (cost, error) {
		const staged = hallBookings + 2
		return b.command(ctx, fmt.Sprintf("All is in order: %d bookings", c.bookings()+staged), "audit", "--db", c.db)
	})
}

func (b *benchTrial) backups(ctx context.Context) error {
	return b.growChains(ctx, "Backup", func(c *chain) (cost, error) {
		file := filepath.Join(b.folder, "chain.backup")
		defer os.Remove(file)
		spent, err := b.command(ctx, "Backed up", "backup", "--db", c.db, file)
		if err != nil {
			return spent, err
		}
		info, err := os.Stat(file)
		if err == nil && info.Size() < int64(c.bookings()) {
			err = fmt.Errorf("%d bytes cannot hold %d bookings", info.Size(), c.bookings())
		}
		return spent, err
	})
}

// cancellations are of a full standard hall in the small chain, and of a full large hall in the large one.
func (b *benchTrial) cancellations(ctx context.Context) error {
	return b.grow("Cancelling a full show", func(days, round int) (cost, error) {
		c, err := b.chain(ctx, b.database, days)
		if err != nil {
			return cost{}, err
		}
		hall := map[int]load.Hall{smallDays: load.Standard, largeDays: load.Large}[days]
		show, err := c.eveningShow(ctx, hall, soldAhead+round)
		if err != nil {
			return cost{}, err
		}
		err = c.withApp(ctx, func(a *app.App, _ *store.Store) error { return sellPairs(ctx, a, show, hall, hall.Size()/2) })
		if err != nil {
			return cost{}, err
		}
		return b.served(ctx, c, b.profileName(),
			func(server *browser) (time.Duration, error) { return cancelShow(ctx, server, show, hall.Size()/2) })
	})
}

// cancelShow takes until every booking has its refund.
func cancelShow(ctx context.Context, server *browser, show catalog.ID, bookings int) (time.Duration, error) {
	start, path := time.Now(), "/v1/shows/"+show.String()
	_, err := server.fetch(ctx, http.MethodPost, path+"/cancel", "", bearer(server.key))
	var progress booking.ShowCancellation
	for ; err == nil && !progress.Done && time.Since(start) < processWait; time.Sleep(5 * time.Millisecond) {
		err = server.get(ctx, path+"/cancellation", server.key, &progress)
	}
	if err == nil && (!progress.Done || progress.ByHand != int64(bookings)) {
		err = fmt.Errorf("cancelling %d bookings came to %+v", bookings, progress)
	}
	return time.Since(start), err
}

func seconds(d time.Duration) string {
	if d < time.Second {
		return millis(d)
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

const (
	slowestStart, largestIdle = time.Second, 60 << 20
	// warmUp is long enough for the background work's first rounds.
	warmUp = 3 * time.Second
)

// starts times Usher's start on the large chain, and then puts a rush through it.
func (b *benchTrial) starts(ctx context.Context) error {
	large, err := b.chain(ctx, b.database, largeDays)
	if err != nil {
		return err
	}
	var times []time.Duration
	var idle int64
	for round := range b.rounds {
		began := time.Now()
		server, err := b.serve(ctx, b.usher, large.db, "")
		if err != nil {
			return err
		}
		times = append(times, time.Since(began))
		if round == 0 {
			err = pause(ctx, warmUp)
			if err == nil {
				idle, err = server.rss(ctx)
			}
		}
		if err := errors.Join(err, server.stop()); err != nil {
			return err
		}
	}
	b.addFinding("Start on the large chain", "ready in "+seconds(median(times)), "< 1 s", median(times) < slowestStart)
	b.addFinding("Memory there when idle", megabytes(idle), "< "+megabytes(largestIdle), idle < largestIdle)

	c, err := b.startOnHistory(ctx, b.database, testCinema{shows: 1, terms: roomTerms}, b.profileName())
	if err != nil {
		return err
	}
	const enoughToSellOut = 1000
	buyers := max(b.scaled(roomBuyers), enoughToSellOut)
	rush, err := b.rushAt(ctx, c, b.database, buyers)
	if err != nil {
		return err
	}
	b.addFinding("Memory there in a rush of "+thousands(float64(buyers))+" buyers",
		megabytes(rush.peakRSS), "< "+megabytes(largestRSS), rush.peakRSS < largestRSS)
	return nil
}
