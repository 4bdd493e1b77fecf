// Package salestore is the engine's transaction: it locks shows, loads them, and commits a batch of decisions.
package salestore

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/store/memberstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Queries are the package's queries on one store.
type Queries struct {
	db                 sqldb.DB
	shows              showstore.Queries
	jobs               jobstore.Queries
	members            *memberstore.Cache
	oneHead, manyHeads [4]string
	// oneCurrent and manyCurrent are the conditions of Expect.
	oneCurrent, manyCurrent string
}

// New returns the queries of a store.
func New(st *store.Store) Queries {
	db := st.DB() // without the fence, since Heads checks the schema
	return Queries{
		db, showstore.New(st), jobstore.New(st), store.Cache[memberstore.Cache](st),
		headQueries(db.Dialect(), "= $1"), headQueries(db.Dialect(), "= ANY($1)"),
		currentCondition(db.Dialect(), "= $%d"), currentCondition(db.Dialect(), "= ANY($%d)"),
	}
}

// Tx is the transaction in which the engine checks and stores one batch of decisions.
type Tx struct {
	store Queries
	tx    sqldb.Tx
	lock  Lock
	// subscribed is the version of the subscriptions that Heads saw.
	subscribed int64
	// gaps are those of ReadAhead.
	gaps map[catalog.ID]*gap
}

// Lock is how a Tx treats the heads that it reads.
type Lock int

const (
	// NoLock reads one snapshot, and cannot write.
	NoLock Lock = iota
	// SkipLocked locks the heads that nobody else has locked, and leaves out the rest.
	SkipLocked
	// WaitBriefly waits a moment for the heads, and then fails with [sqldb.ErrContended].
	WaitBriefly
	// Wait waits for every head.
	Wait
)

// Begin starts a transaction. The caller must end it with Commit or Rollback.
func (q Queries) Begin(ctx context.Context, lock Lock) (*Tx, error) {
	mode := sqldb.Write
	if lock == NoLock {
		mode = sqldb.Snapshot
	}
	tx, err := q.db.Begin(ctx, mode)
	if err != nil {
		return nil, err
	}
	if lock == WaitBriefly {
		tx.LimitWaits()
	}
	return &Tx{store: q, tx: tx, lock: lock}, nil
}

// LimitWaits has the transaction wait only a moment for any lock from now on, and then fail with [sqldb.ErrContended].
func (t *Tx) LimitWaits() { t.tx.LimitWaits() }

// Pipeline is [sqldb.Tx.Pipeline].
func (t *Tx) Pipeline(ctx context.Context, steps ...func() error) error {
	return t.tx.Pipeline(ctx, steps...)
}

// Join is Begin inside a transaction that the caller commits. The Commit of its result only writes.
func (q Queries) Join(tx sqldb.Tx, lock Lock) *Tx {
	return &Tx{store: q, tx: uncommitted{tx}, lock: lock}
}

// Rollback does nothing after Commit.
func (t *Tx) Rollback() { t.tx.Rollback() }

// ShowsWithExpiredHolds lists shows that have a hold whose deadline has come.
func (q Queries) ShowsWithExpiredHolds(ctx context.Context, now time.Time, limit int) ([]int64, error) {
	return sqldb.Values[int64](ctx, q.db, `SELECT show_id FROM show_heads WHERE next_deadline > 0 AND next_deadline <= $1
		ORDER BY next_deadline LIMIT $2`, now.UnixMicro(), int64(limit))
}

type uncommitted struct{ sqldb.Tx }

func (t uncommitted) Commit(ctx context.Context, last ...*sqldb.Rows) error {
	return t.Apply(ctx, last...)
}
