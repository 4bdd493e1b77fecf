package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"sync/atomic"

	library "github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/bench/baseline"
	"github.com/usher-cinema/usher/bench/load"
	"github.com/usher-cinema/usher/booking"
)

// A holdFunc holds seats at the nth show, by a call in this process.
type holdFunc func(ctx context.Context, show int, r booking.Request) error

func namedSeats(pair []string) booking.Request { return booking.Request{Seats: pair} }

func bestTwo([]string) booking.Request { return booking.Request{Count: 2} }

// callers are goroutines in place of connections.
func callers(request func(pair []string) booking.Request) buyers {
	return func(ctx context.Context, c *contestant, crowd load.Crowd) (driver, error) {
		return load.NewCalls(crowd, c.server(), c.shows, func(show int, pair []string) error { return c.hold(ctx, show, request(pair)) }), nil
	}
}

// inProcess gives this process all the cores until the match ends, as it is now the server too.
func (h *harness) inProcess() *contestant {
	before := runtime.GOMAXPROCS(runtime.NumCPU())
	h.afterMatch(func() error {
		runtime.GOMAXPROCS(before)
		return nil
	})
	return &contestant{meter: meter{servers: []int{os.Getpid()}}}
}

func (h *harness) enterPackage(ctx context.Context, e entry) (_ *contestant, err error) {
	c := h.inProcess()
	c.db, err = h.newDatabase(ctx, e.database)
	if err != nil {
		return nil, err
	}
	u, err := library.Open(ctx, c.db, library.Options{})
	if err != nil {
		return nil, err
	}
	h.afterMatch(u.Close)
	venue, programme, err := e.cinema().write(h.folder)
	if err != nil {
		return nil, err
	}
	report, err := u.Import(ctx, library.ImportOptions{}, venue, programme)
	if err != nil {
		return nil, err
	}
	for _, id := range report.ShowIDs {
		c.shows = append(c.shows, id.String())
	}
	c.hold = func(ctx context.Context, show int, r booking.Request) error {
		_, err := u.CreateBooking(ctx, report.ShowIDs[show], r)
		return err
	}
	c.audit = func(ctx context.Context) (load.Totals, error) { return audit(ctx, h.usher, c.db) }
	return c, h.profileSelf(e.profileName())
}

// profileSelf profiles this process for the rest of the match, unless an earlier contestant has begun to.
func (h *harness) profileSelf(name string) error {
	if h.profile == "" || h.profiling {
		return nil
	}
	file, err := os.Create(filepath.Join(h.profile, name+".prof"))
	if err != nil {
		return err
	}
	h.profiling = true
	h.afterMatch(func() error {
		pprof.StopCPUProfile()
		h.profiling = false
		return file.Close()
	})
	return pprof.StartCPUProfile(file)
}

func (h *harness) enterRedisClient(ctx context.Context, e entry) (*contestant, error) {
	location, err := service("USHER_TEST_REDIS")
	if err != nil {
		return nil, err
	}
	lock, err := baseline.OpenRedisLock(ctx, location)
	if err != nil {
		return nil, err
	}
	h.afterMatch(lock.Close)
	var lastID atomic.Int64
	c := h.inProcess()
	c.shows, c.audit = baseline.ShowIDs(e.shows), lock.Audit
	c.hold = func(ctx context.Context, show int, r booking.Request) error {
		taken, err := lock.Hold(ctx, &baseline.Booking{ID: lastID.Add(1), Show: int64(show), Seats: r.Seats})
		if len(taken) > 0 {
			return errors.Join(err, fmt.Errorf("%v are taken", taken))
		}
		return err
	}
	return c, nil
}
