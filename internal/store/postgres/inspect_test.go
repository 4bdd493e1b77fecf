package postgres_test

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/postgres"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testprogram"
)

// pgBouncer returns the URL of a pooler before an empty schema. It has far fewer sessions than Usher has connections, and rotates them.
func pgBouncer(t *testing.T, settings, eachSession string) string {
	program := testdb.Need(t, "USHER_TEST_PGBOUNCER", "PgBouncer")
	server, err := pgx.ParseConfig(testdb.EmptyPostgres(t))
	testkit.Must(t, err)
	folder := testprogram.NewFolder(t)
	folder.Write("users", fmt.Sprintf("%q %q\n", server.User, server.Password))
	folder.Write("pgbouncer.ini", fmt.Sprintf(`[databases]
usher = host=%s port=%d dbname=%s connect_query='SET search_path = %s; %s'
[pgbouncer]
unix_socket_dir = %s
auth_type = trust
auth_file = users
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
%s
`, server.Host, server.Port, server.Database, server.RuntimeParams["search_path"], eachSession, folder.Path, settings))
	testprogram.Start(t, folder.Command(program, "pgbouncer.ini")).Await("process up")
	return "postgres://" + server.User + "@/usher?port=6432&host=" + url.QueryEscape(folder.Path)
}

func TestServersSellEachSeatOnceThroughPgBouncer(t *testing.T) {
	t.Parallel()
	ctx, location := t.Context(), pgBouncer(t, "", "")
	servers, errs := make([]*usher.Usher, 3), make([]error, 3)
	var all sync.WaitGroup
	for i := range servers {
		all.Go(func() { servers[i], errs[i] = usher.Open(ctx, location, usher.Options{}) })
	}
	all.Wait()
	testkit.Must(t, errors.Join(errs...))
	for _, u := range servers {
		defer u.Close()
	}
	report, err := servers[0].Import(ctx, usher.ImportOptions{}, "../../../testdata/regal.toml", "../../../testdata/week.csv")
	testkit.Must(t, err)

	const seats = 8
	var sold atomic.Int64
	buy := func(u *usher.Usher, seat string) error {
		if _, err := u.SearchShows(ctx, catalog.Query{}); err != nil {
			return err
		}
		b, err := u.CreateBooking(ctx, report.ShowIDs[0], booking.Request{Seats: []string{seat}})
		if err == nil {
			sold.Add(1)
			_, err = u.ConfirmBooking(ctx, b.ID, booking.Report{ID: seat, Status: booking.PaymentSuccess, Amount: b.Total})
		}
		return err
	}
	for buyer := range seats * 2 * len(servers) {
		all.Go(func() {
			if err := buy(servers[buyer%len(servers)], fmt.Sprint("B", 1+buyer%seats)); err != nil && !errors.Is(err, fault.SeatsTaken) {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if breaches, err := servers[1].Audit(ctx); sold.Load() != seats || breaches != nil || err != nil {
		t.Errorf("%d of %d seats were sold, and the audit gave %v, %v", sold.Load(), seats, breaches, err)
	}
}

func TestTimeoutsHoldThroughPgBouncerAndStayOutOfItsSessions(t *testing.T) {
	t.Parallel()
	db, err := postgres.Open(t.Context(), pgBouncer(t, "default_pool_size = 1", "")+"&application_name=usher")
	testkit.Must(t, err)
	defer db.Close()
	timeouts := func(r sqldb.Reader) (both string) {
		_, err := sqldb.Get(t.Context(), r, []any{&both},
			"SELECT current_setting('lock_timeout') || ' ' || current_setting('idle_in_transaction_session_timeout')")
		testkit.Must(t, err)
		return both
	}
	before := timeouts(db)
	testkit.Must(t, sqldb.Transact(t.Context(), db, sqldb.Write, func(tx sqldb.Tx) error {
		if got := timeouts(tx); got != "5s 4s" {
			t.Errorf("a write has the timeouts %s", got)
		}
		return nil
	}))
	if after := timeouts(db); after != before {
		t.Errorf("the session's timeouts went from %s to %s", before, after)
	}
}

func TestAPoolerThatWouldBreakSalesIsRefusedByTheSettingAtFault(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ settings, eachSession, query, want string }{
		{query: "&search_path=other", want: "search_path): take it out"},
		{settings: "ignore_startup_parameters = search_path", query: "&search_path=other", want: "drops the setting search_path"},
		{settings: "ignore_startup_parameters = options", query: "&options=-cjit%3Doff", want: "the setting options"},
		{settings: "pool_mode = statement", want: "statement pooling"},
		{settings: "pool_mode = session", query: "&default_query_exec_mode=cache_statement", want: "take default_query_exec_mode out"},
		{query: "&default_query_exec_mode=exec", want: "default_query_exec_mode in the database's URL"},
		{eachSession: "SET synchronous_commit = off", want: "synchronous_commit = off"},
	} {
		_, err := postgres.Open(t.Context(), pgBouncer(t, c.settings, c.eachSession)+c.query)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestADirectConnectionKeepsItsPreparedStatements(t *testing.T) {
	t.Parallel()
	db, err := postgres.Open(t.Context(), testdb.EmptyPostgres(t))
	testkit.Must(t, err)
	defer db.Close()
	var prepared int64
	_, err = sqldb.Get(t.Context(), db, []any{&prepared}, "SELECT count(*) FROM pg_prepared_statements")
	if err != nil || prepared == 0 {
		t.Errorf("%d statements are prepared: %v", prepared, err)
	}
}

func TestAPostgreSQLWithFsyncOffIsRefused(t *testing.T) {
	refusesServer(t, "fsync = off", "-c", "fsync=off")
}

func TestAPostgreSQLThatCouldTearAPageIsRefused(t *testing.T) {
	refusesServer(t, "full_page_writes = off", "-c", "full_page_writes=off")
}

func TestADatabaseThatIsNotInUTF8IsOnlyRead(t *testing.T) {
	t.Parallel()
	server := ownServer(t)
	conn, err := pgconn.Connect(t.Context(), server)
	testkit.Must(t, err)
	defer conn.Close(t.Context())
	for _, encoding := range []string{"SQL_ASCII", "LATIN1"} {
		testkit.Must(t, conn.Exec(t.Context(), `CREATE DATABASE "`+encoding+`" TEMPLATE template0 ENCODING `+encoding).Close())
		location := strings.Replace(server, "/postgres?", "/"+encoding+"?", 1)
		if _, err := postgres.Open(t.Context(), location); err == nil || !strings.Contains(err.Error(), "encoding is "+encoding) {
			t.Errorf("want a refusal that names %s, got %v", encoding, err)
		}
		db, err := postgres.OpenToRead(t.Context(), location)
		testkit.Must(t, err)
		testkit.Must(t, db.Close())
	}
}

func TestAPostgreSQLThatDoesNotWaitForItsStandbyIsRefused(t *testing.T) {
	refusesServer(t, "synchronous_commit = local", "-c", "synchronous_commit=local", "-c", "synchronous_standby_names=standby")
}

func refusesServer(t *testing.T, want string, settings ...string) {
	t.Parallel()
	if _, err := postgres.Open(t.Context(), ownServer(t, settings...)); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("want a refusal that names the setting, got %v", err)
	}
}

// ownServer returns the URL of a PostgreSQL that no other test uses.
func ownServer(t *testing.T, settings ...string) string {
	initdb, err := filepath.EvalSymlinks(testdb.Need(t, "USHER_TEST_INITDB", "PostgreSQL's programs"))
	testkit.Must(t, err)
	folder := testprogram.NewFolder(t)
	if output, err := folder.Command(initdb, "--pgdata=data", "--username=usher", "--auth=trust", "--encoding=UTF8", "--no-sync").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	server := folder.Command(filepath.Join(filepath.Dir(initdb), "postgres"), append(settings, "-D", "data", "-h", "", "-k", folder.Path, "-p", "5432")...)
	testprogram.Start(t, server).Await("ready to accept connections")
	return "postgres://usher@/postgres?port=5432&host=" + url.QueryEscape(folder.Path)
}
