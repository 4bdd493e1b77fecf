package main

import (
	"context"
	"errors"
	"time"
)

const (
	slowestStart, largestIdle = time.Second, 60 << 20
	// settling is long enough for the background work's first rounds.
	settling = 3 * time.Second
)

// starts times Usher's start on the large chain, and then puts a rush through it.
func (b *bout) starts(ctx context.Context) error {
	large, err := b.chain(ctx, b.database, largeDays)
	if err != nil {
		return err
	}
	var times []time.Duration
	var idle int64
	for round := range b.rounds {
		began := time.Now()
		server, err := b.serve(ctx, large.db, "")
		if err != nil {
			return err
		}
		if times = append(times, time.Since(began)); round == 0 {
			if err = pause(ctx, settling); err == nil {
				idle, err = server.rss(ctx)
			}
		}
		if err := errors.Join(err, server.stop()); err != nil {
			return err
		}
	}
	b.find("Start on the large chain", "ready in "+seconds(median(times)), "< 1 s", median(times) < slowestStart)
	b.find("Memory there when idle", megabytes(idle), "< "+megabytes(largestIdle), idle < largestIdle)

	c, err := b.startOnHistory(ctx, b.database, stock{shows: 1, terms: roomTerms}, b.profileName())
	if err != nil {
		return err
	}
	const enoughToSellOut = 1000
	buyers := max(b.scaled(roomBuyers), enoughToSellOut)
	rush, err := b.rushAt(ctx, c, b.database, buyers)
	if err != nil {
		return err
	}
	b.find("Memory there in a rush of "+thousands(float64(buyers))+" buyers", megabytes(rush.peakRSS), "< "+megabytes(largestRSS), rush.peakRSS < largestRSS)
	return nil
}
