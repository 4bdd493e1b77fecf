// Package catalogstore changes the catalog, and reads what its set-up pages show.
package catalogstore

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/salestore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Queries are the package's queries on one store.
type Queries struct {
	reads
	db    sqldb.DB
	plans *showstore.PlanCache
	sales salestore.Queries
}

// New returns the queries of a store.
func New(st *store.Store) Queries {
	return Queries{reads{st.Fenced()}, st.Fenced(), store.Cache[showstore.PlanCache](st), salestore.New(st)}
}

// reads are the queries that are made both inside a transaction and outside one.
type reads struct{ from sqldb.Reader }

// Tx is a transaction in which the catalog is compared with changes to it, and perhaps written.
type Tx struct {
	reads
	Cinemas CinemaTx
	Movies  MovieTx
	Shows   ShowTx

	store  Queries
	tx     sqldb.Tx
	lastID catalog.ID
}

// CinemaTx is the part of a Tx for cities, cinemas and screens.
type CinemaTx struct{ tx sqldb.Tx }

// MovieTx is the part of a Tx for movies.
type MovieTx struct{ tx sqldb.Tx }

// ShowTx is the part of a Tx for shows.
type ShowTx struct {
	tx sqldb.Tx
	// forUpdate ends a query that locks its rows, and is empty in a snapshot.
	forUpdate string
}

// Edit runs work in a transaction. One that writes has the catalog to itself; a snapshot locks nothing.
func (q Queries) Edit(ctx context.Context, mode sqldb.Mode, work func(*Tx) error) error {
	return sqldb.Transact(ctx, q.db, mode, func(tx sqldb.Tx) error {
		t := &Tx{reads: reads{tx}, Cinemas: CinemaTx{tx}, Movies: MovieTx{tx}, Shows: ShowTx{tx: tx}, store: q, tx: tx}
		if mode == sqldb.Write {
			t.Shows.forUpdate = " FOR UPDATE"
		}
		_, err := sqldb.Get(ctx, tx, []any{&t.lastID},
			"SELECT last_id FROM installation WHERE id = 1"+t.Shows.forUpdate)
		if err != nil {
			return err
		}
		return work(t)
	})
}

// Pipeline is [sqldb.Tx.Pipeline].
func (t *Tx) Pipeline(ctx context.Context, steps ...func() error) error {
	return t.tx.Pipeline(ctx, steps...)
}

// NewID returns an id that has never been used, not even before a restore.
func (t *Tx) NewID(now time.Time) catalog.ID {
	t.lastID = max(t.lastID+1, catalog.ID(now.UnixMicro()))
	return t.lastID
}

// Sales gives a transaction of the catalog the means to change sales too. Its Commit only writes:
// the catalog's transaction commits both. It waits for heads, which are locked after the catalog.
func (t *Tx) Sales() *salestore.Tx {
	if t.Shows.forUpdate == "" {
		return t.store.sales.Join(t.tx, salestore.NoLock)
	}
	return t.store.sales.Join(t.tx, salestore.Wait)
}

// Analyze brings PostgreSQL's statistics up to date after many shows have been added. It would
// get to it within minutes, but until then it plans searches as if there were none.
func (q Queries) Analyze(ctx context.Context) error {
	if q.db.Dialect().Name != "postgres" {
		return nil
	}
	return q.db.Query(ctx, nil, "ANALYZE (SKIP_LOCKED) cities, cinemas, screens, movies, shows, show_heads")
}
