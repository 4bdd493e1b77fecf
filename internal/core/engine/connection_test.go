package engine_test

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
)

// lastRow marks a request that carries its commit with it.
const lastRow = "the last row"

// relay stands between a client and the test's PostgreSQL, and can cut a connection at a commit.
type relay struct {
	// armed makes the next commit reach the server, and its reply go astray.
	armed   atomic.Bool
	running sync.WaitGroup
}

// start returns the location of the same database by way of the relay.
func (r *relay) start(t *testing.T, location string) string {
	database, err := url.Parse(location)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		listener.Close()
		r.running.Wait()
	})
	address := database.Host
	r.running.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			r.running.Go(func() {
				defer client.Close()
				if server, err := net.Dial("tcp", address); err == nil {
					r.carry(client, server)
				}
			})
		}
	})
	database.Host, database.RawQuery = listener.Addr().String(), database.RawQuery+"&sslmode=disable"
	return database.String()
}

func (r *relay) carry(client, server net.Conn) {
	var cut atomic.Bool
	r.running.Go(func() {
		defer server.Close()
		_, _ = io.Copy(writer(func(request []byte) (int, error) { // it ends when either side hangs up
			if (bytes.Contains(request, []byte("COMMIT\x00")) || bytes.Contains(request, []byte(lastRow))) && r.armed.CompareAndSwap(true, false) {
				cut.Store(true)
			}
			return server.Write(request)
		}), client)
	})
	_, _ = io.Copy(writer(func(reply []byte) (int, error) {
		if cut.Load() {
			return 0, errors.New("cut")
		}
		return client.Write(reply)
	}), server)
}

type writer func([]byte) (int, error)

func (w writer) Write(data []byte) (int, error) { return w(data) }

func TestAConnectionLostAtTheCommitHasOneEffectAndTheRightAnswer(t *testing.T) {
	t.Parallel()
	between := new(relay)
	r := newRig(t, between.start(t, testdb.Postgres(t)), engine.Options{})
	between.armed.Store(true)
	r.expectAnswer(anySeat(r.Evening), "B3")
	testkit.Equal(t, "whether the relay is still waiting for a commit", between.armed.Load(), false)
	r.expectStored("B3")
}

func TestRowsThatTravelWithTheCommitFailForCertainOnlyIfTheServerSaysSo(t *testing.T) {
	t.Parallel()
	between := new(relay)
	_, db := testengine.Open(t, between.start(t, testdb.Postgres(t)))
	defer db.Close()
	commit := func(names ...string) error {
		rows := sqldb.Insert("settings", "name value").Rows()
		for _, name := range names {
			rows.Add(name, lastRow)
		}
		tx, err := db.Real.Begin(t.Context(), sqldb.Write)
		if err != nil {
			return err
		}
		return tx.Commit(t.Context(), rows)
	}
	testkit.Equal(t, "the first commit's error", commit("a"), nil)
	refusal := commit("b", "a")
	testkit.Equal(t, "whether a conflict is one", errors.Is(refusal, sqldb.ErrConflict), true)
	testkit.Equal(t, "whether a conflict is in doubt", errors.Is(refusal, sqldb.ErrUnknownCommit), false)
	between.armed.Store(true)
	testkit.Equal(t, "whether a cut commit is in doubt", errors.Is(commit("b"), sqldb.ErrUnknownCommit), true)
}

func TestAConnectionLostAtTheCommitIsNeverCalledACertainFailure(t *testing.T) {
	t.Parallel()
	between := new(relay)
	r := newRig(t, between.start(t, testdb.Postgres(t)), engine.Options{})
	r.db.Tap(func(call testengine.Call, proceed func() error) error {
		if call.Kind == testengine.Commit {
			between.armed.Store(true)
			r.db.Tap(failing(testengine.Begin))
		}
		return proceed()
	})
	r.expectAnswer(hold(r.Evening, "A1"), "outcome-unknown")
	r.expectStored("A1")
}
