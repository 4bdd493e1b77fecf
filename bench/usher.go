package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/usher-cinema/usher/bench/load"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// startUsher sets Usher up as an operator would, and serves it with its defaults behind a proxy on this machine.
func (a *arena) startUsher(ctx context.Context, db string, shows int, terms, profileName string, flags ...string) (*contestant, error) {
	venue, programme, err := writeCatalog(a.folder, shows, terms)
	if err != nil {
		return nil, err
	}
	if _, err := output(ctx, a.usher, "import", "--db", db, venue, programme); err != nil {
		return nil, err
	}
	c := &contestant{db: db}
	if c.key, err = a.createKey(ctx, db); err != nil {
		return nil, err
	}
	c.process, err = a.start(ctx, func(address string) *exec.Cmd {
		serve := exec.Command(a.usher, append([]string{"serve", "--db", db, "--listen", address, "--trusted-proxy", "127.0.0.1"}, flags...)...)
		if a.profile != "" {
			serve.Env = append(os.Environ(), "USHER_CPU_PROFILE="+filepath.Join(a.profile, profileName+".prof"))
		}
		return serve
	})
	if err != nil {
		return nil, err
	}
	c.audit = func(ctx context.Context) (load.Totals, error) {
		if err := c.stop(); err != nil {
			return load.Totals{}, err
		}
		return a.auditUsher(ctx, db)
	}
	if c.shows, err = listShows(ctx, c.process); err == nil && len(c.shows) != shows {
		err = fmt.Errorf("it lists %d of the %d shows that were imported", len(c.shows), shows)
	}
	return c, err
}

func (a *arena) createKey(ctx context.Context, db string) (string, error) {
	return output(ctx, a.usher, "key", "create", "--db", db, "bench")
}

func listShows(ctx context.Context, server *process) (ids []string, err error) {
	for path := "/v1/shows"; ; {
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
		path = "/v1/shows?cursor=" + url.QueryEscape(page.Next)
	}
}

// auditUsher counts in the database itself, where nothing that was only in memory can show.
func (a *arena) auditUsher(ctx context.Context, location string) (totals load.Totals, err error) {
	if _, err := output(ctx, a.usher, "audit", "--db", location); err != nil {
		return totals, err
	}
	db, err := store.Connect(ctx, location)
	if err != nil {
		return totals, err
	}
	defer db.Close()
	_, err = sqldb.Get(ctx, db, []any{&totals.Seats, &totals.Payments},
		"SELECT (SELECT count(*) FROM show_seats), (SELECT count(*) FROM payments WHERE status = 'success')")
	return totals, err
}
