package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/usher-cinema/usher/bench/load"
)

const (
	roomBuyers = 50_000
	// The buyers come over roomArrivals, and the sale opens at the first whole second after roomOpening.
	roomArrivals, roomOpening = 5 * time.Second, 3 * time.Second
	// roomTerms lets abandoned holds lapse within the run.
	roomTerms = "hold = \"2s\"\n"

	slowestP99, largestRSS = 100 * time.Millisecond, 300 << 20
)

type roomResult struct {
	load.Outcome
	peakRSS int64
}

// waitingRoom puts a crowd through the waiting room of one show, and audits the sale.
func (b *benchTrial) waitingRoom(ctx context.Context) error {
	db, err := b.newDatabase(ctx, b.database)
	if err != nil {
		return err
	}
	c, err := b.startUsher(ctx, db, testCinema{shows: 1, terms: roomTerms}, b.profileName())
	if err != nil {
		return err
	}
	r, err := b.rushAt(ctx, c, b.database, roomBuyers)
	if err != nil {
		return err
	}
	crowd, p99 := " in a waiting room of "+thousands(roomBuyers), percentile(r.Waits, 99)
	b.addFinding("Admitted buyers' requests"+crowd,
		fmt.Sprintf("p99 %s, p50 %s", millis(p99), millis(percentile(r.Waits, 50))), "p99 < "+millis(slowestP99), p99 < slowestP99)
	b.addFinding("Memory"+crowd, megabytes(r.peakRSS), "< "+megabytes(largestRSS), r.peakRSS < largestRSS)
	return nil
}

func (h *harness) rushAt(ctx context.Context, c *contestant, database string, buyers int) (r roomResult, err error) {
	rush := load.Rush{Server: c.server(), Show: c.shows[0], Arrivals: roomArrivals}
	rush.Visitors, err = load.Guests(ctx, rush.Server, buyers)
	if err != nil {
		return r, err
	}
	if err := openRoom(ctx, c, time.Now().Add(roomOpening+time.Second)); err != nil {
		return r, err
	}
	r.Outcome, err = rush.Run(ctx)
	if err != nil {
		return r, err
	}
	log.Printf("%-8s  %-8s  sold out after %s: %d came early, %d polls, %d admitted, %d holds abandoned",
		"room", database, seconds(r.SoldOutAfter), r.Early, r.Polls, r.Admitted, r.Abandoned)
	r.peakRSS, err = c.peakRSS()
	if err != nil {
		return r, err
	}
	stored, err := c.audit(ctx)
	if err == nil && (stored != r.Sold || stored.Seats != load.SeatsPerShow) {
		err = fmt.Errorf("of %d seats, buyers were told of %+v, and the server has stored %+v", load.SeatsPerShow, r.Sold, stored)
	}
	return r, err
}

// openRoom gives Usher's shows a waiting room and an on-sale time.
func openRoom(ctx context.Context, c *contestant, onSale time.Time) error {
	file, err := os.CreateTemp("", "movie-*.toml")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = fmt.Fprintf(file, "[[movie]]\ntitle = %q\non_sale = %q\nwaiting_room = true\n", c.movie, onSale.Format(time.RFC3339))
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	_, err = output(ctx, c.command.Path, "import", "--db", c.db, file.Name())
	return err
}

// pollers wait in a queue. The empty handler has none, and takes its API key for their tokens.
func pollers(ctx context.Context, c *contestant, _ load.Crowd) (_ driver, err error) {
	const count = 3000
	polls := load.Polls{Server: c.server(), Show: c.shows[0]}
	if c.db != "" {
		if err := openRoom(ctx, c, time.Now()); err != nil {
			return nil, err
		}
		polls.Visitors, err = load.Queue(ctx, polls.Server, polls.Show, count)
		return polls, err
	}
	polls.Visitors = load.AnonymousVisitors(count)
	for i := range polls.Visitors {
		polls.Visitors[i].Token, polls.Visitors[i].Place = c.key, fmt.Sprintf("%d.%024d", i, i)
	}
	return polls, nil
}
