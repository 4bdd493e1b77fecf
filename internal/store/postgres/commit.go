package postgres

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Commit never cancels a COMMIT that it has sent. That would end the server's wait for a synchronous standby,
// and show everybody a sale that a failover would lose. So one that outlasts ctx runs on, and keeps its connection.
func (t *tx) Commit(ctx context.Context, last ...*sqldb.Rows) error {
	defer t.Rollback()
	switch {
	case t.refused():
		return errors.New("the transaction had already failed")
	case last == nil && !t.begun:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}

	sent, socket, outcome := *t, t.conn.Conn().PgConn().Conn(), make(chan error, 1)
	t.conn = nil
	go func() { outcome <- sent.commit(context.WithoutCancel(ctx), last) }()
	select {
	case err := <-outcome:
		sent.Rollback()
		return err
	case <-ctx.Done():
	}
	t.db.abandoned.Add(1)
	go func() {
		defer sent.db.abandoned.Add(-1)
		stop := context.AfterFunc(sent.db.closed, func() { socket.Close() })
		<-outcome // the caller has been told that it is unknown
		stop()
		sent.Rollback()
	}()
	return fmt.Errorf("%w: %w", sqldb.ErrUnknownCommit, ctx.Err())
}

func (t *tx) commit(ctx context.Context, last []*sqldb.Rows) (err error) {
	conn := t.conn.Conn().PgConn()
	committing := conn.CustomData()[committingKey].(*atomic.Bool)
	committing.Store(true)
	if last != nil { // rows that cannot be written fail by themselves, and the server then skips the commit
		err = t.send(ctx, func(batch *pgx.Batch) {
			t.queueRows(last)
			batch.Queue("COMMIT")
		})
	} else {
		_, err = t.Exec(ctx, "COMMIT")
	}
	committing.Store(conn.IsClosed()) // pgx cancels in the background
	if err == nil || t.refused() || errors.Is(err, sqldb.ErrStale) {
		return err
	}
	return fmt.Errorf("%w: %w", sqldb.ErrUnknownCommit, err)
}

const committingKey = "committing"

// neverCancelCommits keeps pgx from cancelling a commit whose connection breaks or is closed.
// It would dial for that, and has no setting.
func neverCancelCommits(_ context.Context, config *pgx.ConnConfig) error {
	committing, dial := new(atomic.Bool), config.DialFunc
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		if committing.Load() {
			return nil, errors.New("a commit is never cancelled")
		}
		return dial(ctx, network, address)
	}
	config.AfterConnect = func(_ context.Context, conn *pgconn.PgConn) error {
		conn.CustomData()[committingKey] = committing
		return nil
	}
	return nil
}
