package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	library "github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/bench/load"
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
)

const libraryCallers, holdsInTurn = 256, 12_000

// libraryHolds calls the Go package in this process, for named seats and for the best, in each size of hall.
func (b *benchTrial) libraryHolds(ctx context.Context) error {
	for _, hall := range []load.Hall{load.Small, load.Standard, load.Large} {
		rates, err := b.sellInProcess(ctx, hall)
		if err != nil {
			return err
		}
		named, best := median(rates[0]), median(rates[1])
		b.addFinding(fmt.Sprintf("Best-available holds through the Go package, %s seats", thousands(float64(hall.Size()))),
			fmt.Sprintf("%.2f× named seats (%s/s against %s/s)", best/named, thousands(best), thousands(named)), "≥ 0.8×", best/named >= 0.8)
	}
	return nil
}

// sellInProcess returns the rates of the turns for named seats, and of those for the best.
func (b *benchTrial) sellInProcess(ctx context.Context, hall load.Hall) (rates [2][]float64, err error) {
	pairs := hall.Size() * 3 / 10 // which leaves the best available a choice to the end
	perTurn := (b.scaled(holdsInTurn) + pairs - 1) / pairs
	db, err := b.newDatabase(ctx, b.database)
	if err != nil {
		return rates, err
	}
	u, err := library.Open(ctx, db, library.Options{})
	if err != nil {
		return rates, err
	}
	defer func() { err = errors.Join(err, u.Close()) }()
	venue, programme, err := testCinema{shows: 2 * b.rounds * perTurn, hall: hall}.write(b.folder)
	if err != nil {
		return rates, err
	}
	report, err := u.Import(ctx, library.ImportOptions{}, venue, programme)
	if err != nil {
		return rates, err
	}
	seats := hall.Seats()
	requests := [2]func(pair int) booking.Request{
		func(pair int) booking.Request { return booking.Request{Seats: seats[2*pair : 2*pair+2]} },
		func(int) booking.Request { return booking.Request{Count: 2} },
	}
	for turn, shows := range slices.Collect(slices.Chunk(report.ShowIDs, perTurn)) {
		way, start := (turn+turn/2)%2, time.Now() // another goes first in each round
		if err := holdPairs(ctx, u, shows, pairs, requests[way]); err != nil {
			return rates, err
		}
		rates[way] = append(rates[way], float64(len(shows)*pairs)/time.Since(start).Seconds())
	}
	stored, err := countSold(ctx, db)
	if want := 2 * pairs * len(report.ShowIDs); err == nil && stored.Seats != want {
		err = fmt.Errorf("%d seats are stored, and %d were held", stored.Seats, want)
	}
	return rates, err
}

// holdPairs holds so many pairs at each show, at up to 50 shows at a time.
func holdPairs(ctx context.Context, u *library.Usher, shows []catalog.ID, pairs int, request func(pair int) booking.Request) error {
	var next atomic.Int64
	callers, ctx := errgroup.WithContext(ctx)
	for range libraryCallers {
		callers.Go(func() error {
			for n := int(next.Add(1) - 1); n < len(shows)*pairs; n = int(next.Add(1) - 1) {
				wave := shows[n/(screens*pairs)*screens:]
				wave, inWave := wave[:min(len(wave), screens)], n%(screens*pairs)
				if _, err := u.CreateBooking(ctx, wave[inWave%len(wave)], request(inWave/len(wave))); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return callers.Wait()
}
