package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/usher-cinema/usher/bench/load"
)

const (
	viewers = 5000
	// longestViewing leaves seats in the large hall to the end.
	longestViewing = 8 * time.Second

	slowestLag, largestViewer = 250 * time.Millisecond, 50_000
)

// liveViewers has a crowd watch one show while a steady sale takes its seats.
func (b *benchTrial) liveViewers(ctx context.Context) error {
	db, err := b.newDatabase(ctx, b.database)
	if err != nil {
		return err
	}
	c, err := b.startUsher(ctx, db, testCinema{shows: 1, hall: load.Large}, b.profileName())
	if err != nil {
		return err
	}
	var seats struct{ Version int64 }
	readVersion := func() error { return c.get(ctx, "/v1/shows/"+c.shows[0]+"/seats", c.key, &seats) }
	if err := readVersion(); err != nil {
		return err
	}
	before, err := c.rss(ctx)
	if err != nil {
		return err
	}
	audience, err := load.Watch(ctx, c.server(), c.shows[0], seats.Version, viewers)
	if err != nil {
		return err
	}
	defer audience.Close()

	sale := load.NewSale(load.Crowd{ShowsAtOnce: 1, Rivals: 1, Hall: load.Large}, c.server(), c.shows)
	due, viewing := make([]time.Time, load.Large.Size()/2), min(time.Duration(b.rounds)*b.duration, longestViewing)
	err = sale.Steadily(ctx, func(pair int, at time.Time) { due[pair] = at }, func() error { return pause(ctx, viewing) })
	if err := errors.Join(err, readVersion()); err != nil {
		return err
	}
	if err := audience.Await(ctx, seats.Version); err != nil {
		return err
	}
	audience.Close()
	peak, err := c.peakRSS()
	if err != nil {
		return err
	}
	lags, err := audience.Lags(load.Large, due)
	if err := errors.Join(err, c.check(ctx, sale)); err != nil {
		return err
	}

	p99, apiece, rate := percentile(lags, 99), (peak-before)/viewers, float64(len(lags)/viewers)/viewing.Seconds()
	b.addFinding(fmt.Sprintf("Lag of %s live viewers, beside a stalled one", thousands(viewers)),
		fmt.Sprintf("p99 %s, p50 %s, at %.0f changes a second", millis(p99), millis(percentile(lags, 50)), rate),
		"p99 < "+millis(slowestLag), p99 < slowestLag && rate > 0.95*load.SteadyRate)
	b.addFinding("Memory for each viewer",
		fmt.Sprintf("%d kB", apiece/1000), fmt.Sprintf("< %d kB", largestViewer/1000), apiece < largestViewer)
	return nil
}
