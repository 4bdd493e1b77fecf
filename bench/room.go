package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/usher-cinema/usher/bench/load"
)

// roomWorkload has no rival, so it is judged by bounds of its own and is not among the workloads.
const roomWorkload = "room"

const (
	roomBuyers = 50_000
	// The buyers come over roomArrivals, and the sale opens at the first whole second after roomOpening.
	roomArrivals, roomOpening = 5 * time.Second, 3 * time.Second
	// roomTerms lets abandoned holds lapse within the run.
	roomTerms = "hold = \"2s\"\n"

	slowestP99, largestRSS = 100 * time.Millisecond, 300 << 20
)

// roomResult is one rush on one database.
type roomResult struct {
	database string
	load.Outcome
	peakRSS int64
}

// rush puts a crowd through the waiting room of one show, and audits the sale.
func (h *harness) rush(ctx context.Context, database string) (r roomResult, err error) {
	defer func() { err = errors.Join(err, h.clear()) }()
	db, err := h.newDatabase(ctx, database)
	if err != nil {
		return r, err
	}
	c, err := h.startUsher(ctx, db, testCinema{shows: 1, terms: roomTerms}, roomWorkload+"-"+database)
	if err != nil {
		return r, err
	}
	return h.rushAt(ctx, c, database, roomBuyers)
}

func (h *harness) rushAt(ctx context.Context, c *contestant, database string, buyers int) (r roomResult, err error) {
	r.database = database
	rush := load.Rush{Server: c.server(), Show: c.shows[0], Arrivals: roomArrivals}
	rush.Visitors, err = load.Guests(ctx, rush.Server, buyers)
	if err != nil {
		return r, err
	}
	if err := h.openRoom(ctx, c, time.Now().Add(roomOpening+time.Second)); err != nil {
		return r, err
	}
	r.Outcome, err = rush.Run(ctx)
	if err != nil {
		return r, err
	}
	log.Printf("%-8s  %-8s  sold out after %.1f s", roomWorkload, database, r.SoldOutAfter.Seconds())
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
func (h *harness) openRoom(ctx context.Context, c *contestant, onSale time.Time) error {
	file := filepath.Join(h.folder, "movie.toml")
	text := fmt.Appendf(nil, "[[movie]]\ntitle = %q\non_sale = %q\nwaiting_room = true\n", c.movie, onSale.Format(time.RFC3339))
	if err := os.WriteFile(file, text, 0o644); err != nil {
		return err
	}
	_, err := output(ctx, h.usher, "import", "--db", c.db, file)
	return err
}

// waitingVisitors returns those who poll a contestant. The empty handler takes its API key for their tokens.
func (h *harness) waitingVisitors(ctx context.Context, name string, c *contestant) ([]load.Visitor, error) {
	const count = 3000
	if name == usher {
		if err := h.openRoom(ctx, c, time.Now()); err != nil {
			return nil, err
		}
		return load.Queue(ctx, c.server(), c.shows[0], count)
	}
	visitors := load.AnonymousVisitors(count)
	for i := range visitors {
		visitors[i].Token, visitors[i].Place = c.key, fmt.Sprintf("%d.%024d", i, i)
	}
	return visitors, nil
}

// printRooms fails if any rush is beyond a bound.
func printRooms(w io.Writer, results []roomResult) (missed error) {
	if len(results) == 0 {
		return nil
	}
	fmt.Fprintf(w, "\n| Waiting room, %s buyers | Came early | Polls | Admitted | Abandoned holds | Sold out after "+
		"| Admitted buyers' requests | p50 | p99 | Server's peak memory | Result |\n"+
		"|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|---|\n", thousands(roomBuyers))
	for _, r := range results {
		p50, p99, result := percentile(r.Waits, 50), percentile(r.Waits, 99), "bounds met"
		if p99 >= slowestP99 || r.peakRSS >= largestRSS {
			result = "**bound missed**"
			missed = errors.Join(missed, fmt.Errorf("%s on %s is not under %v and %d MB", roomWorkload, r.database, slowestP99, largestRSS>>20))
		}
		fmt.Fprintf(w, "| %s | %s | %s | %d | %d | %.1f s | %d | %s | %s | %d MB | %s |\n",
			titles[r.database], thousands(float64(r.Early)), thousands(float64(r.Polls)), r.Admitted, r.Abandoned,
			r.SoldOutAfter.Seconds(), len(r.Waits), millis(p50), millis(p99), r.peakRSS>>20, result)
	}
	return missed
}
