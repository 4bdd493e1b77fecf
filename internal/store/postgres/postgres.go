// Package postgres opens a PostgreSQL database for the store.
//
// Every setting lasts for one transaction, and behind a pooler no statement is prepared, so it works through one in transaction mode.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

const (
	// defaultConnections leaves room for background work beside the engine's lanes.
	defaultConnections = 16
	// pingTimeout is for a connection that has idled. They are tried in turn, and a batch must outlast all of them being dead.
	pingTimeout = 500 * time.Millisecond
)

// DB is two pools of connections, so that transactions, which the engine runs, never wait behind searches.
type DB struct {
	transactions, queries *pgxpool.Pool
	// closed ends with Close, which does not wait for the commits that their callers have given up on.
	closed context.Context
	close  context.CancelFunc
	// abandoned counts those commits, each of which keeps its connection.
	abandoned atomic.Int64
}

// Open connects to a postgres:// URL, and refuses a server that is not safe to keep sales on.
func Open(ctx context.Context, url string) (*DB, error) {
	config, err := configure(url)
	if err != nil {
		return nil, err
	}
	return open(ctx, url, config, checkSafe)
}

// OpenToRead is Open without that refusal, so that data can be taken off such a server.
func OpenToRead(ctx context.Context, url string) (*DB, error) {
	config, err := configure(url)
	if err != nil {
		return nil, err
	}
	return open(ctx, url, config, func(context.Context, pgx.Tx) error { return nil })
}

// Name returns the name of the database that a URL leads to, or "" if it is malformed.
func Name(url string) string {
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		return ""
	}
	return cmp.Or(config.Database, config.User)
}

func configure(url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if malformed, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		malformed.ConnString = "postgres://…" // pgx cannot always tell which part of it is the password
	}
	if err != nil {
		return nil, err
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = max(config.MaxConns, defaultConnections)
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, 5*time.Second)
	config.PingTimeout = cmp.Or(config.PingTimeout, pingTimeout)
	config.BeforeConnect = neverCancelCommits
	if !tlsChosen(url) {
		err = verifyRemoteHosts(&config.ConnConfig.Config)
	}
	return config, err
}

func open(ctx context.Context, url string, config *pgxpool.Config, check serverCheck) (*DB, error) {
	err := inspect(ctx, config.ConnConfig, strings.Contains(url, modeSetting), check)
	if err != nil && !tlsChosen(url) {
		err = explainTLS(err)
	}
	if err != nil {
		return nil, err
	}
	var db DB
	db.transactions, err = pgxpool.NewWithConfig(ctx, config.Copy())
	if err != nil {
		return nil, err
	}
	config.MaxConns = max(1, config.MaxConns/2)
	db.queries, err = pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		db.transactions.Close()
		return nil, err
	}
	db.closed, db.close = context.WithCancel(context.Background())
	return &db, nil
}

// Query implements [sqldb.Reader].
func (db *DB) Query(ctx context.Context, each func(sqldb.Row) error, sql string, args ...any) error {
	rows, _ := db.queries.Query(ctx, sql, args...) // the error comes back from rows too
	return forEach(rows, each)
}

func forEach(rows pgx.Rows, each func(sqldb.Row) error) error {
	defer rows.Close()
	for rows.Next() {
		if err := each(rows); err != nil {
			return err
		}
	}
	return classify(rows.Err())
}

// Dialect implements [sqldb.DB].
func (*DB) Dialect() sqldb.Dialect {
	return sqldb.Dialect{
		Name:        "postgres",
		ManyWriters: true,
		Clock:       "(date_part('epoch', clock_timestamp()) * 1000000)::bigint",
		Text:        `TEXT COLLATE "C"`,
		IdleLonger:  "SELECT set_config('idle_in_transaction_session_timeout', '60s', true)",
		NoTimeouts:  "SELECT set_config('idle_in_transaction_session_timeout', '0', true), set_config('statement_timeout', '0', true)",
		EndStalled:  endStalled,
		// The lock is the transaction's, as an empty database has no row to lock. The number spells "usher".
		LockSchema:     "SELECT set_config('lock_timeout', '60s', true), pg_advisory_xact_lock(504447329650)",
		LockOutWriters: lockOutWriters,
		AppendOnly: func(table string) string {
			return fmt.Sprintf(`
				CREATE FUNCTION %[1]s_refuse() RETURNS trigger LANGUAGE plpgsql AS
					'BEGIN RAISE integrity_constraint_violation USING MESSAGE = ''%[1]s is append-only''; END';
				CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON %[1]s FOR EACH ROW EXECUTE FUNCTION %[1]s_refuse();`, table)
		},
		LiftAppendOnly: func(table string) string { return fmt.Sprintf("DROP FUNCTION %s_refuse() CASCADE;", table) },
	}
}

// lockOutWriters takes the heads first, as a sale does. Other writers read the installation first,
// so rather than wait for them in a deadlock, it lets go of the heads and tries again.
const lockOutWriters = `DO $$ BEGIN LOOP
	BEGIN
		LOCK TABLE show_heads;
		LOCK TABLE installation NOWAIT;
		RETURN;
	EXCEPTION WHEN lock_not_available THEN
		IF clock_timestamp() > statement_timestamp() + interval '60s' THEN RAISE; END IF;
		PERFORM pg_sleep(0.05);
	END;
END LOOP; END $$`

// Scrub implements [sqldb.DB]. Old rows are left to the server's own vacuuming.
func (*DB) Scrub(context.Context) error { return nil }

// Close implements [sqldb.DB].
func (db *DB) Close() error {
	db.close()
	db.transactions.Close()
	db.queries.Close()
	return nil
}

func classify(err error) error {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		const integrityClass, serialization, deadlock, lockTimeout = "23", "40001", "40P01", "55P03"
		switch {
		case strings.HasPrefix(e.Code, integrityClass), strings.Contains(e.Message, missingRow):
			return fmt.Errorf("%w: %w", sqldb.ErrConflict, err)
		case e.Code == serialization, e.Code == deadlock, e.Code == lockTimeout:
			return fmt.Errorf("%w: %w", sqldb.ErrContended, err)
		}
	}
	return err
}

// Identity implements [sqldb.DB] by the numbers of the cluster, the database and a table, all of which a standby shares.
func (db *DB) Identity(ctx context.Context) (identity string, err error) {
	_, err = sqldb.Get(ctx, db, []any{&identity},
		`SELECT concat_ws('/', system_identifier, pg_database.oid, 'installation'::regclass::oid)
		FROM pg_control_system(), pg_database WHERE datname = current_database()`)
	return identity, err
}
