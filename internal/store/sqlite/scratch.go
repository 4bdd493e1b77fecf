package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"os"
)

// OpenScratch opens an empty file for one writing transaction, and removes its name where the system allows that,
// so that nothing of it outlives the process. It has no journal: after a failure it is only fit to be thrown away.
func OpenScratch(ctx context.Context, path string) (*DB, error) {
	const pragmas = "_pragma=journal_mode(OFF)&_pragma=synchronous(OFF)&_pragma=foreign_keys(ON)&_pragma=cache_size(-16000)"
	pool, err := sql.Open("sqlite", uri(path)+"?"+pragmas)
	if err != nil {
		return nil, err
	}
	db := &DB{pool: pool, writer: make(chan *conn, 1)}
	db.writer <- &conn{pool: db.writer}
	c, err := db.acquire(ctx, db.writer)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	c.release()
	os.Remove(path)
	return db, nil
}
