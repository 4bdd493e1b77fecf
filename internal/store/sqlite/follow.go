package sqlite

import (
	"context"
	"errors"
	"fmt"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Path is the file's name.
func (db *DB) Path() string { return db.path }

// CedeCheckpoints leaves the write-ahead log to a follower in this process, which must copy each frame before a checkpoint
// drops it. Call reclaim once the follower has closed the file.
func (db *DB) CedeCheckpoints(ctx context.Context) (reclaim func() error, err error) {
	if err := db.KeepLock(); err != nil {
		return nil, err
	}
	pages, err := db.swapAutocheckpoint(ctx, 0)
	if err != nil {
		return nil, err
	}
	db.followed.Store(true)
	return func() error {
		db.followed.Store(false)
		for { // giving up would let the log grow for ever
			_, err := db.swapAutocheckpoint(context.WithoutCancel(ctx), pages)
			if !errors.Is(err, sqldb.ErrContended) {
				return err
			}
		}
	}, nil
}

func (db *DB) swapAutocheckpoint(ctx context.Context, pages int) (old int, err error) {
	c, err := db.acquire(ctx, db.writer)
	if err != nil {
		return 0, err
	}
	defer c.release()
	// These take effect as they are prepared, so they bypass the cache of statements.
	ctx = context.WithoutCancel(ctx)
	if err := c.raw.QueryRowContext(ctx, "PRAGMA wal_autocheckpoint").Scan(&old); err != nil {
		return 0, err
	}
	_, err = c.raw.ExecContext(ctx, fmt.Sprintf("PRAGMA wal_autocheckpoint(%d)", pages))
	return old, err
}

// BetweenWrites runs work while this DB writes nothing. Another connection then gets the write lock at once,
// where by SQLite's own sleeping and retrying it would rarely find a gap in a rush.
func (db *DB) BetweenWrites(ctx context.Context, work func() error) error {
	c, err := db.acquire(ctx, db.writer)
	if err != nil {
		return err
	}
	defer c.release()
	return work()
}
