// Package sqlite opens a SQLite file for the store: one connection that writes and several that read.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// lockWait bounds the wait for the one write lock, whether this process or another has it.
const lockWait = 5 * time.Second

var waitForLocks = fmt.Sprintf("busy_timeout(%d)", lockWait.Milliseconds())

var pragmas = []string{
	waitForLocks,
	"synchronous(FULL)", // NORMAL would let a power cut undo a sale
	"secure_delete(ON)", // or an erased buyer would stay in the file's free space
	"fullfsync(ON)",     // on macOS a plain fsync stops short of the disk
	"foreign_keys(ON)",
	// A rush rewrites the same few pages, so rarer checkpoints copy far less.
	"wal_autocheckpoint(12000)",
	"journal_size_limit(134217728)",
}

// DB is an open SQLite file.
type DB struct {
	path   string
	pool   *sql.DB
	writer chan *conn
	// Snapshots, which the engine takes, never wait behind searches.
	snapshots, readers chan *conn
	// followed is set while the checkpoints are ceded, and locked holds the lock of KeepLock.
	followed atomic.Bool
	locked   *os.File
}

// Open opens the file at path, creating it if need be.
func Open(ctx context.Context, path string) (*DB, error) {
	if err := create(path); err != nil {
		return nil, err
	}
	// It is as durable as fsync, and does not wait for the file's timestamps. Where there is none, fsync stays.
	_, _ = sqlite.Fdatasync(true)
	pool, err := sql.Open("sqlite", uri(path)+"?"+url.Values{"_pragma": pragmas}.Encode())
	if err != nil {
		return nil, err
	}
	db := &DB{
		path: path, pool: pool,
		writer: make(chan *conn, 1), snapshots: make(chan *conn, 4), readers: make(chan *conn, max(4, runtime.NumCPU())),
	}
	for _, conns := range []chan *conn{db.writer, db.snapshots, db.readers} {
		for range cap(conns) {
			conns <- &conn{pool: conns}
		}
	}
	if err := db.prepareWriter(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), db.Close())
	}
	return db, nil
}

func uri(path string) string {
	return "file:" + strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23").Replace(path)
}

var creating sync.Mutex

// create makes a missing file for its owner alone, as it will hold secrets and buyers' addresses.
// It never opens one that exists: closing it would drop the locks that SQLite has on it.
func create(path string) error {
	creating.Lock()
	defer creating.Unlock()
	if path == ":memory:" {
		return errors.New("a database in memory would lose every sale: name a file")
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	switch {
	case errors.Is(err, os.ErrExist):
		return nil
	case err != nil:
		return err
	}
	return file.Close()
}

func (db *DB) prepareWriter(ctx context.Context) error {
	c, err := db.acquire(ctx, db.writer)
	if err != nil {
		return err
	}
	defer c.release()
	// Changing the journal mode does not wait for a lock, so processes that start together take turns.
	var mode string
	for giveUp := time.Now().Add(lockWait); ; time.Sleep(10 * time.Millisecond) {
		_, err = sqldb.Get(ctx, c, []any{&mode}, "PRAGMA journal_mode = WAL")
		if !errors.Is(err, sqldb.ErrContended) || time.Now().After(giveUp) {
			break
		}
	}
	if err != nil {
		return err
	}
	if mode != "wal" {
		return fmt.Errorf("it cannot keep a write-ahead log (journal mode %q): use a file on a local disk", mode)
	}
	if _, err := c.Exec(ctx, "PRAGMA cache_size = -16000"); err != nil {
		return err
	}
	// A statement that updates many rows keeps a journal of its own, which would otherwise go to a temporary file.
	_, err = c.Exec(ctx, "PRAGMA temp_store = MEMORY")
	return err
}

// acquire waits for one of conns, and connects it on its first use.
func (db *DB) acquire(ctx context.Context, conns chan *conn) (*conn, error) {
	var c *conn
	select {
	case c = <-conns:
	default:
		select {
		case c = <-conns:
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(lockWait):
			return nil, sqldb.ErrContended
		}
	}
	if c.raw == nil {
		raw, err := db.pool.Conn(ctx)
		if err != nil {
			c.release()
			return nil, classify(err)
		}
		c.raw, c.statements = raw, map[string]*sql.Stmt{}
	}
	return c, nil
}

// Query implements [sqldb.Reader].
func (db *DB) Query(ctx context.Context, each func(sqldb.Row) error, query string, args ...any) error {
	c, err := db.acquire(ctx, db.readers)
	if err != nil {
		return err
	}
	defer c.release()
	return c.Query(ctx, each, query, args...)
}

// Begin implements [sqldb.DB]. A writing transaction locks the whole file at once,
// which is why FOR UPDATE can be dropped.
func (db *DB) Begin(ctx context.Context, mode sqldb.Mode) (sqldb.Tx, error) {
	conns, begin := db.snapshots, "BEGIN"
	switch mode {
	case sqldb.Write:
		conns, begin = db.writer, "BEGIN IMMEDIATE"
	case sqldb.Search, sqldb.Report:
		conns = db.readers
	}
	c, err := db.acquire(ctx, conns)
	if err != nil {
		return nil, err
	}
	if _, err := c.Exec(context.WithoutCancel(ctx), begin); err != nil {
		c.release()
		return nil, err
	}
	return &tx{conn: c}, nil
}

// Dialect implements [sqldb.DB].
func (*DB) Dialect() sqldb.Dialect {
	return sqldb.Dialect{
		Name:      "sqlite",
		Clustered: "WITHOUT ROWID",
		Text:      "TEXT",
		AppendOnly: func(table string) string {
			return fmt.Sprintf(`
				CREATE TRIGGER %[1]s_no_update BEFORE UPDATE ON %[1]s BEGIN SELECT RAISE(ABORT, '%[1]s is append-only'); END;
				CREATE TRIGGER %[1]s_no_delete BEFORE DELETE ON %[1]s BEGIN SELECT RAISE(ABORT, '%[1]s is append-only'); END;`, table)
		},
		LiftAppendOnly: func(table string) string {
			return fmt.Sprintf("DROP TRIGGER %[1]s_no_update; DROP TRIGGER %[1]s_no_delete;", table)
		},
	}
}

// Close waits for the connections in use and closes the file. Later calls fail.
func (db *DB) Close() error {
	var errs []error
	for _, conns := range []chan *conn{db.readers, db.snapshots, db.writer} {
		idle := make([]*conn, cap(conns))
		for i := range idle {
			idle[i] = <-conns
			if conns == db.writer && db.locked != nil {
				db.locked.Close() // or the last connection could not fold the log in
			}
			errs = append(errs, idle[i].close())
		}
		defer func() {
			for _, c := range idle {
				c.release()
			}
		}()
	}
	return errors.Join(append(errs, db.pool.Close())...)
}

func classify(err error) error {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		switch e.Code() & 0xff {
		case sqlite3.SQLITE_CONSTRAINT:
			return fmt.Errorf("%w: %w", sqldb.ErrConflict, err)
		case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED:
			return fmt.Errorf("%w: %w", sqldb.ErrContended, err)
		}
	}
	return err
}
