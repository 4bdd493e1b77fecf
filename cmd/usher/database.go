package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/usher-cinema/usher/internal/store"
)

// database is the flag of every command that touches data.
type database struct {
	DB string `name:"db" default:"usher.db" placeholder:"FILE|URL" help:"A SQLite file or a postgres:// URL. Default: ${default}."`
}

// AfterApply is called by the parser, before any command runs. The variable is the container image's.
func (d database) AfterApply() error {
	if os.Getenv("USHER_REQUIRE_VOLUME") == "true" && !store.IsPostgres(d.DB) {
		return checkVolume(d.DB)
	}
	return nil
}

// missing reports whether the database is a file that does not exist. Opening it names any other obstacle.
func (d database) missing() bool {
	_, err := os.Stat(d.DB)
	return errors.Is(err, fs.ErrNotExist) && !strings.Contains(d.DB, "://")
}

func (d database) mustExist() error {
	if d.missing() {
		return fmt.Errorf("there is no database at %s", d.DB)
	}
	return nil
}

// with creates the database if need be, and keeps it open for work.
func (d database) with(ctx context.Context, work func(*store.Store) error) error {
	st, err := store.Open(ctx, d.DB)
	if err != nil {
		return err
	}
	defer st.Close()
	return work(st)
}

// withExisting is for commands whose answer about a mistyped, and so empty, database would mislead.
func (d database) withExisting(ctx context.Context, work func(*store.Store) error) error {
	if err := d.mustExist(); err != nil {
		return err
	}
	return d.with(ctx, work)
}

// checkVolume refuses a file that would be lost with its container.
func checkVolume(file string) error {
	mounts, err := os.ReadFile("/proc/self/mountinfo")
	if err != nil {
		return fmt.Errorf("USHER_REQUIRE_VOLUME needs Linux: %w", err)
	}
	path, err := filepath.Abs(file)
	if err != nil || onVolume(path, string(mounts)) {
		return err
	}
	return fmt.Errorf("%s is on no volume, so every sale would be lost with the container: "+
		"mount one, as with docker run --volume usher:/data", path)
}

// onVolume reports whether a path is in a mount other than the root. The fifth field of a line is its mount point.
func onVolume(path, mountinfo string) bool {
	for line := range strings.Lines(mountinfo) {
		if fields := strings.Fields(line); len(fields) > 4 && strings.HasPrefix(path, strings.ReplaceAll(fields[4], `\040`, " ")+"/") {
			return true
		}
	}
	return false
}
