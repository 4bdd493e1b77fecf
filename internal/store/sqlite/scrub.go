package sqlite

import (
	"context"
	"errors"
	"time"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Scrub implements [sqldb.DB]. It checkpoints and truncates the write-ahead log, which cannot be done while anybody reads from it.
func (db *DB) Scrub(ctx context.Context) (err error) {
	if db.followed.Load() {
		return sqldb.ErrContended
	}
	for range 10 {
		err = db.truncateLog(ctx)
		if !errors.Is(err, sqldb.ErrContended) {
			break
		}
		time.Sleep(100 * time.Millisecond) // for the sales that have waited
	}
	return err
}

// truncateLog waits for readers only briefly, since it has the write lock meanwhile.
func (db *DB) truncateLog(ctx context.Context) error {
	c, err := db.acquire(ctx, db.writer)
	if err != nil {
		return err
	}
	defer c.release()
	ctx = context.WithoutCancel(ctx)
	var busy bool
	_, err = c.raw.ExecContext(ctx, "PRAGMA busy_timeout(50)")
	if err == nil {
		err = classify(c.raw.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, new(int64), new(int64)))
	}
	if busy {
		err = sqldb.ErrContended
	}
	_, restoring := c.raw.ExecContext(ctx, "PRAGMA "+waitForLocks)
	return errors.Join(err, restoring)
}
