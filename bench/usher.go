package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/usher-cinema/usher/bench/load"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// startUsher sets Usher up as an operator would, and serves it.
func (h *harness) startUsher(ctx context.Context, db string, s testCinema, profileName string, flags ...string) (*contestant, error) {
	return h.startBinary(ctx, h.usher, db, s, profileName, flags...)
}

// startBinary is startUsher for any build.
func (h *harness) startBinary(ctx context.Context, binary, db string, s testCinema, profileName string, flags ...string) (*contestant, error) {
	venue, programme, err := s.write(h.folder)
	if err != nil {
		return nil, err
	}
	if _, err := output(ctx, binary, "import", "--db", db, venue, programme); err != nil {
		return nil, err
	}
	c := &contestant{db: db, movie: s.movie()}
	c.key, err = createKey(ctx, binary, db)
	if err != nil {
		return nil, err
	}
	c.process, err = h.serve(ctx, binary, db, profileName, flags...)
	if err != nil {
		return nil, err
	}
	c.audit = func(ctx context.Context) (load.Totals, error) {
		if err := c.stop(); err != nil {
			return load.Totals{}, err
		}
		if _, err := output(ctx, binary, "audit", "--db", db); err != nil {
			return load.Totals{}, err
		}
		return countSold(ctx, db)
	}
	c.shows, err = listShows(ctx, c.process, s.name())
	if err == nil && len(c.shows) != s.shows {
		err = fmt.Errorf("it lists %d of the %d shows that were imported", len(c.shows), s.shows)
	}
	return c, err
}

// serve runs Usher with its defaults, behind a proxy on this machine.
func (h *harness) serve(ctx context.Context, binary, db, profileName string, flags ...string) (*process, error) {
	return h.start(ctx, func(address string) *exec.Cmd {
		serve := exec.Command(binary, append([]string{"serve", "--db", db, "--listen", address, "--trusted-proxy", "127.0.0.1"}, flags...)...)
		if h.profile != "" && profileName != "" {
			serve.Env = append(os.Environ(), "USHER_CPU_PROFILE="+filepath.Join(h.profile, profileName+".prof"))
		}
		return serve
	})
}

func createKey(ctx context.Context, binary, db string) (string, error) {
	return output(ctx, binary, "key", "create", "--db", db, "bench-"+rand.Text())
}

func listShows(ctx context.Context, server *process, cinema string) (ids []string, err error) {
	first := "/v1/shows?cinema=" + url.QueryEscape(cinema)
	for path := first; ; {
		var page struct {
			Items []struct{ ID string }
			Next  string
		}
		if err := server.get(ctx, path, "", &page); err != nil {
			return nil, err
		}
		for _, show := range page.Items {
			ids = append(ids, show.ID)
		}
		if page.Next == "" {
			return ids, nil
		}
		path = first + "&cursor=" + url.QueryEscape(page.Next)
	}
}

// countSold counts in the database itself, where nothing that was only in memory can show.
func countSold(ctx context.Context, location string) (totals load.Totals, err error) {
	err = queryRow(ctx, location, []any{&totals.Seats, &totals.Payments},
		"SELECT (SELECT count(*) FROM show_seats), (SELECT count(*) FROM payments WHERE status = 'success')")
	return totals, err
}

func queryRow(ctx context.Context, location string, into []any, sql string, args ...any) error {
	db, err := store.Connect(ctx, location)
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = sqldb.Get(ctx, db, into, sql, args...)
	return err
}

const fleetSize = 3

// startFleet shares the connections out among its servers, so that each show is sold at all of them.
func (h *harness) startFleet(ctx context.Context, name string, m match, shows int) (*contestant, error) {
	db, err := h.newDatabase(ctx, postgres)
	if err != nil {
		return nil, err
	}
	var flags []string
	if name == fleetRedis {
		redis, err := service("USHER_TEST_REDIS")
		if err != nil {
			return nil, err
		}
		flags = []string{"--redis", redis}
	}
	c, err := h.startUsher(ctx, db, testCinema{shows: shows, hall: m.workload.crowd.Hall}, m.workload.name+"-"+name, flags...)
	if err != nil {
		return nil, err
	}
	for range fleetSize - 1 {
		peer, err := h.serve(ctx, h.usher, db, "", flags...)
		if err != nil {
			return nil, err
		}
		audit := c.audit
		c.peers, c.audit = append(c.peers, peer.port), func(ctx context.Context) (load.Totals, error) {
			stopped := peer.stop()
			totals, err := audit(ctx)
			return totals, errors.Join(stopped, err)
		}
	}
	return c, nil
}
