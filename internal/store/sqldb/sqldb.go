// Package sqldb is the little that the store asks of a database, so that its SQL is written once.
//
// That SQL is PostgreSQL's, kept to what SQLite shares, with two additions that the SQLite
// side translates: "= ANY($1)" with a []int64 or []string, and a closing "FOR UPDATE [SKIP LOCKED]".
// Arguments and columns are int64, string and []byte, and never NULL.
package sqldb

import (
	"context"
	"errors"
)

// Row is the current row of a query.
type Row interface{ Scan(into ...any) error }

// Reader runs queries. A callback must not start another on the same Reader.
type Reader interface {
	// Query calls each for every row.
	Query(ctx context.Context, each func(Row) error, sql string, args ...any) error
}

// DB is an open database. Each of its own queries sees the latest commit.
type DB interface {
	Reader
	// Begin starts a transaction.
	Begin(ctx context.Context, mode Mode) (Tx, error)
	// Dialect describes what differs in this database.
	Dialect() Dialect
	// Identity tells this database from a copy of it that is made by reading it. It is the same for all who connect.
	Identity(ctx context.Context) (string, error)
	// Scrub removes the copies of deleted data that it can. It fails with ErrContended rather than hold up writers for long.
	Scrub(ctx context.Context) error
	Close() error
}

// Mode is the kind of a transaction.
type Mode int

const (
	// Snapshot only reads, and sees the database as of one instant.
	Snapshot Mode = iota
	// Write waits a few seconds at most for a lock, and is ended by the database if it sits idle.
	Write
	// Lookup only reads, and each of its queries sees the latest commit. It has no end to wait for, which saves a round trip.
	Lookup
	// Search is a Lookup whose queries are planned for their own arguments, and take no connection that a sale might need.
	Search
	// Report is a Snapshot that may last long, and so takes a connection of the searches.
	Report
)

// Tx is a transaction, for one goroutine.
type Tx interface {
	Reader
	// Pipeline runs steps that use this transaction, and returns the first one's error. Where round trips cost, the steps take
	// turns, in order: their first statements travel together, then their second, and so on. So no step may wait for another.
	Pipeline(ctx context.Context, steps ...func() error) error
	// QueryEach runs a query once for each position in some lists, which give its arguments. The rows come in no order.
	// It is one statement where statements cost.
	QueryEach(ctx context.Context, each func(Row) error, sql string, lists ...[]int64) error
	// Expect has the transaction fail with ErrStale unless a condition in SQL holds. The check travels with the next
	// statement. If that is the commit, it then writes none of its rows, and otherwise the caller must roll back.
	Expect(ctx context.Context, condition string, args ...any) error
	// Exec runs a statement and returns how many rows it changed.
	Exec(ctx context.Context, sql string, args ...any) (int64, error)
	// Apply writes each set of rows in order. It fails with ErrConflict unless every row was written.
	Apply(ctx context.Context, sets ...*Rows) error
	// Lock takes the locks of a [Lock] statement just before the next statement runs, and in its round trip.
	Lock(rows *Rows)
	// LimitWaits has all later statements wait only a moment for a row's lock, and then fail with ErrContended.
	LimitWaits()
	// Commit applies any last sets and commits, in one round trip where it can.
	// It fails with ErrUnknownCommit if the transaction may have taken effect all the same.
	Commit(ctx context.Context, last ...*Rows) error
	// Rollback ends the transaction, and does nothing after Commit.
	Rollback()
}

// Dialect is the SQL that cannot be shared.
type Dialect struct {
	Name string
	// ManyWriters is set if transactions on different rows can write at the same time.
	ManyWriters bool
	// Clock is an expression for the present in Unix microseconds, or "" where the
	// database has no other clock than this process's.
	Clock string
	// Clustered ends a CREATE TABLE whose rows are best stored in the order of their key.
	Clustered string
	// Text is the type of text that sorts by its bytes.
	Text string
	// IdleLonger is a statement after which a transaction may pause for a minute, where pauses are limited.
	IdleLonger string
	// NoTimeouts is a statement after which a transaction may take as long as it needs, where it has time limits.
	NoTimeouts string
	// EndStalled is a query that ends the transactions whose servers have gone silent with locks in hand, and gives a row for each.
	// It is empty where one process cannot end another's.
	EndStalled string
	// LockSchema makes other servers' migrations wait for this transaction.
	LockSchema string
	// LockOutWriters waits for the transactions that have read the schema's version, and makes later ones wait for this one.
	// It is empty where there is only one writer.
	LockOutWriters string
	// AppendOnly returns statements that make a table refuse updates and deletions.
	AppendOnly func(table string) string
	// LiftAppendOnly returns statements that undo those of AppendOnly, for a migration.
	LiftAppendOnly func(table string) string
}

var (
	// ErrConflict is a write that met a row it did not expect, or missed one that it did.
	ErrConflict = errors.New("the write conflicts with stored rows")
	// ErrStale is a condition of [Tx.Expect] that does not hold.
	ErrStale = errors.New("the database is no longer as it was expected to be")
	// ErrContended is a lock that was not had in time, or a deadlock. Trying again may work.
	ErrContended = errors.New("the database is contended")
	// ErrUnknownCommit is a commit that may or may not have happened.
	ErrUnknownCommit = errors.New("the outcome of the commit is unknown")
)
