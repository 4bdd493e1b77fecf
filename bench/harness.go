package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// A harness holds what the matches of a run share, and clears up after each.
type harness struct {
	options
	folder string
	// usher is the binary that is built from this source.
	usher    string
	cleanups []func() error
	// profiling is set while this process is being profiled.
	profiling bool
	// chains are those of the database in hand, by their days. They outlast a match.
	chains     map[int]*chain
	dropChains []func() error
}

func newHarness(ctx context.Context, o options) (*harness, error) {
	if o.profile != "" {
		if err := os.MkdirAll(o.profile, 0o755); err != nil {
			return nil, err
		}
	}
	folder, err := os.MkdirTemp("", "usher-bench-")
	if err != nil {
		return nil, err
	}
	h := &harness{options: o, folder: folder, usher: filepath.Join(folder, "usher")}
	if o.binary != "" {
		h.usher = o.binary
		return h, nil
	}
	if _, err := output(ctx, "go", "build", "-o", h.usher, "github.com/usher-cinema/usher/cmd/usher"); err != nil {
		return nil, errors.Join(err, h.close())
	}
	return h, nil
}

func (h *harness) close() error { return os.RemoveAll(h.folder) }

func (h *harness) afterMatch(cleanup func() error) { h.cleanups = append(h.cleanups, cleanup) }

func (h *harness) clear() error { return runCleanups(&h.cleanups) }

func runCleanups(cleanups *[]func() error) (err error) {
	for _, cleanup := range slices.Backward(*cleanups) {
		err = errors.Join(err, cleanup())
	}
	*cleanups = nil
	return err
}

// newDatabase returns the location of an empty database that lasts for the match.
func (h *harness) newDatabase(ctx context.Context, kind string) (string, error) {
	if kind == sqlite {
		folder, err := os.MkdirTemp(h.folder, "")
		h.afterMatch(func() error { return os.RemoveAll(folder) })
		return filepath.Join(folder, "bench.db"), err
	}
	server, err := service("USHER_TEST_POSTGRES")
	if err != nil {
		return "", err
	}
	location, err := url.Parse(server)
	if err != nil {
		return "", err
	}
	schema := "bench_" + strings.ToLower(rand.Text())
	if err := execute(ctx, server, "CREATE SCHEMA "+schema); err != nil {
		return "", err
	}
	h.afterMatch(func() error { return execute(context.WithoutCancel(ctx), server, "DROP SCHEMA "+schema+" CASCADE") })
	query := location.Query()
	query.Set("search_path", schema)
	location.RawQuery = query.Encode()
	return location.String(), nil
}

func execute(ctx context.Context, server, sql string) error {
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, sql)
	return err
}

func service(variable string) (string, error) {
	if location := os.Getenv(variable); location != "" {
		return location, nil
	}
	return "", fmt.Errorf("set %s, or run make bench", variable)
}
