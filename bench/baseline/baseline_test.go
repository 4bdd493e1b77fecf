package baseline_test

import (
	"context"
	"errors"
	"net"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/bench/baseline"
	"github.com/usher-cinema/usher/bench/load"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

var (
	openSale = load.Crowd{ShowsAtOnce: 1, Rivals: 1}
	race     = load.Crowd{ShowsAtOnce: 1, Rivals: 3}
	paidRace = load.Crowd{ShowsAtOnce: 1, Rivals: 3, Pays: true}
)

// sellOut sends a crowd for one show, in two runs, and checks the outcome as the benchmark does.
func sellOut(t *testing.T, seller baseline.Seller, crowd load.Crowd) error {
	server := httptest.NewServer(baseline.Handler(seller, func(_ context.Context, key string) error {
		if key != "secret" {
			return errors.New("wrong key")
		}
		return nil
	}))
	defer server.Close()
	sale := load.NewSale(crowd, load.Server{Ports: []int{server.Listener.Addr().(*net.TCPAddr).Port}, Key: "secret"}, baseline.ShowIDs(1))
	for range 2 {
		if _, err := sale.Run(t.Context(), load.Limits{Connections: 8, Duration: time.Minute, Attempts: 100 * crowd.Rivals}); err != nil {
			return err
		}
	}
	stored, err := seller.Audit(t.Context())
	if err != nil {
		return err
	}
	return sale.Check(stored)
}

func TestTextbookSellsEachSeatOnceAndItsAuditFindsDamage(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		ctx := t.Context()
		seller, err := baseline.OpenTextbook(ctx, location, 1)
		if err != nil {
			t.Fatal(err)
		}
		defer seller.Close()
		if err := sellOut(t, seller, paidRace); err != nil {
			t.Fatal(err)
		}

		db, err := store.Connect(ctx, location)
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		if err := sqldb.Transact(ctx, db, sqldb.Write, func(tx sqldb.Tx) error {
			_, err := tx.Exec(ctx, "UPDATE seats SET booking = 0 WHERE seat = 'A1'")
			return err
		}); err != nil {
			t.Fatal(err)
		}
		if _, err := seller.Audit(ctx); err == nil || !strings.Contains(err.Error(), "1 bookings disagree") {
			t.Errorf("the audit of a booking that lost a seat gave %v", err)
		}
	})
}

func TestRedisLockSellsEachSeatOnce(t *testing.T) {
	t.Parallel()
	seller, err := baseline.OpenRedisLock(t.Context(), testdb.Need(t, "USHER_TEST_REDIS", "Redis"))
	if err != nil {
		t.Fatal(err)
	}
	defer seller.Close()
	if err := sellOut(t, seller, race); err != nil {
		t.Fatal(err)
	}
}

type refuser struct{ baseline.Empty }

func (refuser) Hold(_ context.Context, b *baseline.Booking) ([]string, error) { return b.Seats, nil }

func TestCheatsAreCaught(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		seller baseline.Seller
		crowd  load.Crowd
		want   string
	}{
		"selling a seat twice":           {baseline.Empty{}, race, "went to 3 buyers"},
		"storing nothing":                {baseline.Empty{}, openSale, "stored {Seats:0"},
		"refusing a free seat":           {refuser{}, race, "went to 0 buyers"},
		"refusing a buyer with no rival": {refuser{}, openSale, "unexpected answer 409"},
	} {
		if err := sellOut(t, test.seller, test.crowd); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
}
