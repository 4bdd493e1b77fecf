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
	"slices"

	"github.com/usher-cinema/usher/bench/load"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

func (h *harness) enterUsher(ctx context.Context, e entry) (*contestant, error) {
	return h.enterBinary(ctx, h.usher, e)
}

func (h *harness) enterRelease(ctx context.Context, e entry) (*contestant, error) {
	return h.enterBinary(ctx, h.release, e)
}

func (h *harness) enterBinary(ctx context.Context, binary string, e entry) (*contestant, error) {
	db, err := h.newDatabase(ctx, e.database)
	if err != nil {
		return nil, err
	}
	s := setup{binary: binary, db: db, cinema: e.cinema(), profileName: e.profileName(), flags: e.workload.flags, servers: e.servers}
	s.reach, err = h.reach(ctx, e, db)
	if err != nil {
		return nil, err
	}
	var outside *load.Outside
	if e.workload.outside {
		outside, err = load.OpenOutside()
		if err != nil {
			return nil, err
		}
		h.afterMatch(outside.Close)
		s.flags = slices.Concat(s.flags, outside.Flags())
	}
	c, err := h.startServers(ctx, s)
	if err != nil {
		return nil, err
	}
	c.outside = outside
	if e.proxied {
		proxy, err := h.startProxy(ctx, c.ports)
		if err != nil {
			return nil, err
		}
		c.ports, c.meter.proxy = []int{proxy.port}, proxy.command.Process.Pid
	}
	return c, nil
}

// A setup says how Usher is run.
type setup struct {
	binary string
	// The servers find db at reach.
	db, reach   string
	cinema      testCinema
	profileName string
	flags       []string
	servers     int
}

// startUsher is startServers for one server with its defaults.
func (h *harness) startUsher(ctx context.Context, db string, cinema testCinema, profileName string) (*contestant, error) {
	return h.startServers(ctx, setup{binary: h.usher, db: db, reach: db, cinema: cinema, profileName: profileName})
}

// startServers sets Usher up as an operator would, and serves it. Only the first server is profiled.
func (h *harness) startServers(ctx context.Context, s setup) (*contestant, error) {
	venue, programme, err := s.cinema.write(h.folder)
	if err != nil {
		return nil, err
	}
	if _, err := output(ctx, s.binary, "import", "--db", s.db, venue, programme); err != nil {
		return nil, err
	}
	c := &contestant{db: s.db, movie: s.cinema.movie()}
	c.key, err = createKey(ctx, s.binary, s.db)
	if err != nil {
		return nil, err
	}
	var servers []*process
	for range max(1, s.servers) {
		server, err := h.serve(ctx, s.binary, s.reach, s.profileName, s.flags...)
		if err != nil {
			return nil, err
		}
		servers, s.profileName = append(servers, server), ""
		c.ports, c.meter.servers = append(c.ports, server.port), append(c.meter.servers, server.command.Process.Pid)
	}
	c.process = servers[0]
	c.audit = func(ctx context.Context) (load.Totals, error) {
		if err := errors.Join(each(servers, (*process).stop)...); err != nil {
			return load.Totals{}, err
		}
		return audit(ctx, s.binary, s.db)
	}
	c.shows, err = listShows(ctx, c.process, s.cinema.name())
	if err == nil && len(c.shows) != s.cinema.shows {
		err = fmt.Errorf("it lists %d of the %d shows that were imported", len(c.shows), s.cinema.shows)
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

func audit(ctx context.Context, binary, db string) (load.Totals, error) {
	if _, err := output(ctx, binary, "audit", "--db", db); err != nil {
		return load.Totals{}, err
	}
	return countSold(ctx, db)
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
