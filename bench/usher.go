package main

import (
	"context"
	"crypto/rand"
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
func (a *arena) startUsher(ctx context.Context, db string, s stock, profileName string, flags ...string) (*contestant, error) {
	venue, programme, err := s.write(a.folder)
	if err != nil {
		return nil, err
	}
	if _, err := output(ctx, a.usher, "import", "--db", db, venue, programme); err != nil {
		return nil, err
	}
	c := &contestant{db: db, movie: s.movie()}
	if c.key, err = a.createKey(ctx, db); err != nil {
		return nil, err
	}
	if c.process, err = a.serve(ctx, db, profileName, flags...); err != nil {
		return nil, err
	}
	c.audit = func(ctx context.Context) (load.Totals, error) {
		if err := c.stop(); err != nil {
			return load.Totals{}, err
		}
		if _, err := output(ctx, a.usher, "audit", "--db", db); err != nil {
			return load.Totals{}, err
		}
		return countSold(ctx, db)
	}
	if c.shows, err = listShows(ctx, c.process, s.name()); err == nil && len(c.shows) != s.shows {
		err = fmt.Errorf("it lists %d of the %d shows that were imported", len(c.shows), s.shows)
	}
	return c, err
}

// serve runs Usher with its defaults, behind a proxy on this machine.
func (a *arena) serve(ctx context.Context, db, profileName string, flags ...string) (*process, error) {
	return a.start(ctx, func(address string) *exec.Cmd {
		serve := exec.Command(a.usher, append([]string{"serve", "--db", db, "--listen", address, "--trusted-proxy", "127.0.0.1"}, flags...)...)
		if a.profile != "" && profileName != "" {
			serve.Env = append(os.Environ(), "USHER_CPU_PROFILE="+filepath.Join(a.profile, profileName+".prof"))
		}
		return serve
	})
}

func (a *arena) createKey(ctx context.Context, db string) (string, error) {
	return output(ctx, a.usher, "key", "create", "--db", db, "bench-"+rand.Text())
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

func queryRow(ctx context.Context, location string, into []any, sql string) error {
	db, err := store.Connect(ctx, location)
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = sqldb.Get(ctx, db, into, sql)
	return err
}
