// Package testengine lets a test come between an engine and its database, and decide what shares a batch.
package testengine

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Kind is the method that a Call is to.
type Kind string

// The kinds of call. Write stands for Exec, Apply and Lock.
const (
	Begin    Kind = "begin"
	Query    Kind = "query"
	Write    Kind = "write"
	Commit   Kind = "commit"
	Rollback Kind = "rollback"
)

// Call is one use of the database.
type Call struct {
	Kind Kind
	// Mode is that of the call's transaction. A query outside of one is a snapshot of its own.
	Mode sqldb.Mode
	// Lock is what the call does about the lock that writers of a show take.
	Lock Lock
	// Later is set on a snapshot's queries after its first, which fixed what they see.
	Later bool
	// Text is the call's SQL, or else the tables that it has rows for.
	Text string
}

// Lock is how a call goes about a lock that its transaction may not have yet.
type Lock int

// On SQLite the lock is the file's, and on PostgreSQL that of the show's head.
const (
	NoLock Lock = iota
	TriesLock
	WaitsForLock
)

// Tap stands in for a call, and makes it by calling proceed.
type Tap func(call Call, proceed func() error) error

// DB is a real database whose calls go through a tap.
// It embeds nothing, so that a new method of the interfaces cannot slip past the tests.
type DB struct {
	// Real is the database itself, for going round the tap.
	Real     sqldb.DB
	rowLocks bool
	tap      atomic.Pointer[Tap]
}

// Open opens and migrates a database from package testdb. Whoever is given the store closes it.
func Open(t testing.TB, location string) (*store.Store, *DB) {
	t.Helper()
	migrated, err := store.Open(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	db := &DB{Real: migrated.DB(), rowLocks: store.IsPostgres(location)}
	return store.New(db), db
}

// Tap sends the calls from now on through tap, or with nil straight to the database.
func (db *DB) Tap(tap Tap) { db.tap.Store(&tap) }

func (db *DB) call(call Call, proceed func() error) error {
	if tap := db.tap.Load(); tap != nil && *tap != nil {
		return (*tap)(call, proceed)
	}
	return proceed()
}

// Query implements [sqldb.Reader].
func (db *DB) Query(ctx context.Context, each func(sqldb.Row) error, sql string, args ...any) error {
	return db.call(Call{Kind: Query, Text: sql}, func() error { return db.Real.Query(ctx, each, sql, args...) })
}

// Begin implements [sqldb.DB].
func (db *DB) Begin(ctx context.Context, mode sqldb.Mode) (sqldb.Tx, error) {
	call, t := Call{Kind: Begin, Mode: mode}, &tx{db: db, mode: mode}
	if mode == sqldb.Write && !db.rowLocks {
		call.Lock = WaitsForLock
	}
	err := db.call(call, func() (err error) {
		t.real, err = db.Real.Begin(ctx, mode)
		return err
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Dialect implements [sqldb.DB].
func (db *DB) Dialect() sqldb.Dialect { return db.Real.Dialect() }

// Identity implements [sqldb.DB].
func (db *DB) Identity(ctx context.Context) (string, error) { return db.Real.Identity(ctx) }

// Scrub implements [sqldb.DB]. It changes no row, so it is no call to come between.
func (db *DB) Scrub(ctx context.Context) error { return db.Real.Scrub(ctx) }

// Close implements [sqldb.DB].
func (db *DB) Close() error { return db.Real.Close() }

type tx struct {
	db             *DB
	real           sqldb.Tx
	mode           sqldb.Mode
	queried, ended bool
	// lockErr is what the tap made of a Lock, for the next query to report.
	lockErr error
}

func (t *tx) Query(ctx context.Context, each func(sqldb.Row) error, sql string, args ...any) error {
	return t.query(sql, func() error { return t.real.Query(ctx, each, sql, args...) })
}

func (t *tx) QueryEach(ctx context.Context, each func(sqldb.Row) error, sql string, lists ...[]int64) error {
	return t.query(sql, func() error { return t.real.QueryEach(ctx, each, sql, lists...) })
}

// Pipeline runs the steps one after another, so that a test can come between any two calls.
func (t *tx) Pipeline(_ context.Context, steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// Expect is sent at once, so that its locks are taken when the tap sees it.
func (t *tx) Expect(ctx context.Context, condition string, args ...any) error {
	return t.query(condition, func() error {
		if err := t.real.Expect(ctx, condition, args...); err != nil {
			return err
		}
		return t.real.Apply(ctx)
	})
}

func (t *tx) query(sql string, proceed func() error) error {
	if t.lockErr != nil {
		return t.lockErr
	}
	call := Call{Kind: Query, Mode: t.mode, Later: t.mode == sqldb.Snapshot && t.queried, Text: sql}
	t.queried = true
	switch {
	case !t.db.rowLocks:
	case strings.Contains(sql, "SKIP LOCKED"):
		call.Lock = TriesLock
	case strings.Contains(sql, "FOR UPDATE"):
		call.Lock = WaitsForLock
	}
	return t.db.call(call, proceed)
}

func (t *tx) Exec(ctx context.Context, sql string, args ...any) (changed int64, err error) {
	err = t.write(sql, func() (err error) {
		changed, err = t.real.Exec(ctx, sql, args...)
		return err
	})
	return changed, err
}

func (t *tx) Apply(ctx context.Context, sets ...*sqldb.Rows) error {
	var tables []string
	for _, rows := range sets {
		if len(rows.Values) > 0 {
			tables = append(tables, rows.Table)
		}
	}
	return t.write(strings.Join(tables, " "), func() error { return t.real.Apply(ctx, sets...) })
}

func (t *tx) Lock(rows *sqldb.Rows) {
	t.lockErr = t.write(rows.Table, func() error {
		t.real.Lock(rows)
		return nil
	})
}

func (t *tx) LimitWaits() { t.real.LimitWaits() }

func (t *tx) write(text string, proceed func() error) error {
	call := Call{Kind: Write, Mode: t.mode, Text: text}
	if t.db.rowLocks {
		call.Lock = WaitsForLock
	}
	return t.db.call(call, proceed)
}

// Commit leaves the transaction open if the tap does not proceed, which it may do later.
// The last sets are a call of their own, so that a test can come between the two.
func (t *tx) Commit(ctx context.Context, last ...*sqldb.Rows) error {
	if last != nil {
		if err := t.Apply(ctx, last...); err != nil {
			return err
		}
	}
	return t.db.call(Call{Kind: Commit, Mode: t.mode}, func() error {
		t.ended = true
		return t.real.Commit(context.WithoutCancel(ctx))
	})
}

func (t *tx) Rollback() {
	if t.ended {
		return
	}
	_ = t.db.call(Call{Kind: Rollback, Mode: t.mode}, func() error { // a rollback has no error to give
		t.ended = true
		t.real.Rollback()
		return nil
	})
}
