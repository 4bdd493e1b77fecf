package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/usher-cinema/usher/bench/load"
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/app"
)

// workGrowth bounds the time of ten times the work, and largestRSS its memory.
const workGrowth = 12

// grow judges what some work costs for the days of the small chain and of the large one.
// It repeats the work for each round, or until that has taken as long as a turn.
func (b *bout) grow(title string, work func(days, round int) (cost, error)) error {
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
	b.find(title+", with ten times the data",
		fmt.Sprintf("%.1f× the time (%s against %s), in %s against %s", ratio, seconds(large.time), seconds(small.time), megabytes(large.peakRSS), megabytes(small.peakRSS)),
		fmt.Sprintf("≤ %d×, < %s", workGrowth, megabytes(largestRSS)), ratio <= workGrowth && large.peakRSS < largestRSS)
	return nil
}

func (b *bout) growChains(ctx context.Context, title string, work func(*chain) (cost, error)) error {
	return b.grow(title, func(days, _ int) (cost, error) {
		c, err := b.chain(ctx, b.database, days)
		if err != nil {
			return cost{}, err
		}
		return work(c)
	})
}

// served gives work a new server, so that the peak of its memory is that work's.
func (b *bout) served(ctx context.Context, c *chain, profileName string, work func(*browser) (time.Duration, error)) (spent cost, err error) {
	server, err := b.browse(ctx, c, profileName)
	if err != nil {
		return spent, err
	}
	if spent.time, err = work(server); err != nil {
		return spent, err
	}
	if spent.peakRSS, err = server.peakRSS(); err != nil {
		return spent, err
	}
	return spent, server.stop()
}

func (b *bout) imports(ctx context.Context) error {
	return b.grow("Import", func(days, _ int) (_ cost, err error) {
		c := b.planChain(days)
		if c.db, err = b.newDatabase(ctx, b.database); err != nil {
			return cost{}, err
		}
		return b.importChain(ctx, c)
	})
}

func (b *bout) audits(ctx context.Context) error {
	return b.growChains(ctx, "Audit", func(c *chain) (cost, error) {
		const staged = hallBookings + 2
		return b.command(ctx, fmt.Sprintf("All is in order: %d bookings", c.bookings()+staged), "audit", "--db", c.db)
	})
}

func (b *bout) backups(ctx context.Context) error {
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
func (b *bout) cancellations(ctx context.Context) error {
	return b.grow("Cancelling a full show", func(days, round int) (cost, error) {
		c, err := b.chain(ctx, b.database, days)
		if err != nil {
			return cost{}, err
		}
		hall := map[int]load.Hall{smallDays: load.Standard, largeDays: load.Large}[days]
		var show catalog.ID
		err = c.operate(ctx, func(a *app.App) (err error) {
			if show, err = c.eveningShow(ctx, a, hall, soldAhead+round); err != nil {
				return err
			}
			return sellPairs(ctx, a, show, hall, hall.Size()/2)
		})
		if err != nil {
			return cost{}, err
		}
		return b.served(ctx, c, b.profileName(), func(server *browser) (time.Duration, error) { return cancelShow(ctx, server, show, hall.Size()/2) })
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
