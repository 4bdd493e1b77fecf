package postgres_test

import (
	"context"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/usher-cinema/usher/internal/store/postgres"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

// doorman turns every client away, and says how it came. Without a certificate it has no TLS.
func doorman(t *testing.T, certificate *tls.Config) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	t.Cleanup(func() { listener.Close() })
	greet := func(conn net.Conn) {
		defer conn.Close()
		for how := "in plain text"; ; {
			backend := pgproto3.NewBackend(conn, conn)
			first, err := backend.ReceiveStartupMessage()
			switch _, wantsTLS := first.(*pgproto3.SSLRequest); {
			case err != nil:
				return
			case !wantsTLS:
				backend.Send(&pgproto3.ErrorResponse{Severity: "FATAL", Code: "28P01", Message: "came " + how})
				_ = backend.Flush() // the client's error tells
				return
			case certificate == nil:
				_, _ = io.WriteString(conn, "N")
			default:
				_, _ = io.WriteString(conn, "S")
				conn, how = tls.Server(conn, certificate), "by TLS"
			}
		}
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go greet(conn)
		}
	}()
	return listener.Addr().String()
}

func TestAServerOnAnotherMachineIsVerifiedUnlessAModeIsChosen(t *testing.T) {
	web := httptest.NewTLSServer(nil) // for its certificate, which names example.com
	web.Close()
	authority := filepath.Join(t.TempDir(), "authority.pem")
	testkit.Must(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: web.Certificate().Raw}), 0o600))
	plain, secure := doorman(t, nil), doorman(t, web.TLS)
	const wayOut = "sslrootcert=FILE"
	for _, c := range []struct{ url, variable, server, want string }{
		{"example.com/usher", "", plain, wayOut},
		{"example.com/usher", "", secure, wayOut},
		{"example.com/usher?sslmode=", "", plain, wayOut},
		{"one.example.com,two.example.com/usher", "", plain, wayOut},
		{"/usher?host=example.com", "", plain, wayOut},
		{"example.org/usher?sslrootcert=" + authority, "", secure, wayOut},
		{"example.com/usher?sslrootcert=" + authority, "", secure, "came by TLS"},
		{"example.com/usher?sslmode=require", "", secure, "came by TLS"},
		{"example.com/usher?sslmode=disable", "", plain, "came in plain text"},
		{"example.com/usher", "prefer", plain, "came in plain text"},
		{"localhost/usher", "", plain, "came in plain text"},
		{"127.0.0.1/usher", "", plain, "came in plain text"},
		{"[::1]/usher", "", secure, "came by TLS"},
		{"/usher?host=" + t.TempDir(), "", plain, "came in plain text"},
	} {
		t.Setenv("PGSSLMODE", c.variable)
		// Whatever the host, no name is looked up and only the doorman is dialled.
		_, err := postgres.OpenWith(t.Context(), "postgres://usher@"+c.url, func(config *pgxpool.Config) {
			config.ConnConfig.LookupFunc = func(context.Context, string) ([]string, error) { return []string{"127.0.0.1"}, nil }
			config.ConnConfig.DialFunc = func(context.Context, string, string) (net.Conn, error) { return net.Dial("tcp", c.server) }
		})
		if err == nil || !strings.Contains(err.Error(), c.want) || c.want == wayOut && strings.Contains(err.Error(), "came ") {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestACommitThatWaitsForAStandbyStaysUnseenWhenItsCallerGivesUpAndAfterClose(t *testing.T) {
	t.Parallel()
	ctx, url := t.Context(), ownServer(t, "-c", "synchronous_standby_names=absent")
	watcher, err := pgx.Connect(ctx, url+"&synchronous_commit=local")
	testkit.Must(t, err)
	defer watcher.Close(ctx)
	_, err = watcher.Exec(ctx, "CREATE TABLE sales (id BIGINT PRIMARY KEY)")
	testkit.Must(t, err)
	count := func(from string) (n int) {
		testkit.Must(t, watcher.QueryRow(ctx, "SELECT count(*) FROM "+from).Scan(&n))
		return n
	}
	const waiting = "pg_stat_activity WHERE wait_event = 'SyncRep'"

	db, err := postgres.Open(ctx, url+"&pool_max_conns=1")
	testkit.Must(t, err)
	tx, err := db.Begin(ctx, sqldb.Write)
	testkit.Must(t, err)
	sale := sqldb.Insert("sales", "id").Rows()
	sale.Add(int64(1))
	patience, giveUp := context.WithCancel(ctx)
	defer giveUp()
	outcome := make(chan error)
	go func() { outcome <- tx.Commit(patience, sale) }()
	testkit.Eventually(t, "the commit waited for the standby", func() bool { return count(waiting) == 1 })
	giveUp()
	if err := <-outcome; !errors.Is(err, sqldb.ErrUnknownCommit) {
		t.Errorf("got %v", err)
	}
	bounded, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	testkit.Must(t, sqldb.Transact(bounded, db, sqldb.Snapshot, func(tx sqldb.Tx) error { // although the commit has the only connection for writing
		_, err := sqldb.Exists(bounded, tx, "SELECT id FROM sales")
		return err
	}))
	// Close waits for pgx to finish with each connection, and so for any request to cancel.
	began := time.Now()
	testkit.Must(t, db.Close())
	if took, waits, seen := time.Since(began), count(waiting), count("sales"); took > 5*time.Second || waits != 1 || seen != 0 {
		t.Errorf("closing took %s, and then %d commits waited and %d sales could be seen", took, waits, seen)
	}
}

// severable is a connection whose packets can be lost without a word.
type severable struct {
	net.Conn
	severed atomic.Bool
}

func (c *severable) Write(data []byte) (int, error) {
	if c.severed.Load() {
		return len(data), nil
	}
	return c.Conn.Write(data)
}

func TestADeadIdleConnectionIsReplacedLongBeforeItsCallerGivesUp(t *testing.T) {
	t.Parallel()
	var latest atomic.Pointer[severable]
	db, err := postgres.OpenWith(t.Context(), testdb.EmptyPostgres(t), func(config *pgxpool.Config) {
		config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return true } // as if each had idled
		config.ConnConfig.DialFunc = func(_ context.Context, network, address string) (net.Conn, error) {
			conn, err := net.Dial(network, address)
			wrapped := &severable{Conn: conn}
			latest.Store(wrapped)
			return wrapped, err
		}
	})
	testkit.Must(t, err)
	defer db.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	_, err = sqldb.Get(ctx, db, []any{new(int64)}, "SELECT 1")
	testkit.Must(t, err)
	dead := latest.Load()
	dead.severed.Store(true)
	defer dead.Close()
	_, err = sqldb.Get(ctx, db, []any{new(int64)}, "SELECT 1")
	testkit.Must(t, err)
}
