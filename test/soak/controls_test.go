//go:build linux

package soak

import (
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
)

// These tests plant a fault beneath real servers, and expect a checker to catch it.

// briefly is how long a control waits for what will never come.
const briefly = 300 * time.Millisecond

func expectCaught(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want: %v", err, want)
	}
}

// record gives a short history without faults.
func record(s *site) *history {
	c := s.gather(takeShow(&s.contested), rand.New(rand.NewPCG(*seed, 2)))
	await(s.t, "the clients won seats", func() bool { return c.seen(wins) >= 30 && c.sells(time.Time{}, s.servers) })
	return c.leave()
}

// copyDatabase stops a server, which leaves all of its data in one file, and copies that.
func copyDatabase(s *site, from, to string) {
	must(s.t, s.servers[0].stop(syscall.SIGTERM))
	data, err := os.ReadFile(from)
	must(s.t, err)
	must(s.t, os.WriteFile(to, data, 0o600))
	s.servers[0].restart()
}

func TestServersThatDoNotShareTheirDatabaseAreCaught(t *testing.T) {
	t.Parallel()
	s := onSQLite(t, t.TempDir(), 1)
	copyDatabase(s, s.file, s.file+".apart")
	s.addServer(s.file+".apart", false).restart()
	expectCaught(t, record(s).check(patience), errNotLinearizable)
}

// A real history is checked, and then again with one answer of it falsified.
func TestOneFalseAnswerInARealHistoryIsCaught(t *testing.T) {
	t.Parallel()
	h := record(onSQLite(t, t.TempDir(), 1))
	must(t, h.check(patience))
	attempts := map[int]int{}
	for _, o := range h.operations {
		if o.verb == hold {
			attempts[o.number]++
		}
	}
	won := h.operations[slices.IndexFunc(h.operations, func(o *operation) bool {
		return o.verb == hold && o.outcome == done && attempts[o.number] == 1
	})]
	for _, lie := range []fault.Code{fault.Unavailable, fault.SeatsTaken} {
		won.outcome = lie
		expectCaught(t, h.check(patience), errNotLinearizable)
	}
	won.outcome = unanswered
	must(t, h.check(patience))
}

func TestALostSaleIsCaught(t *testing.T) {
	t.Parallel()
	s := onSQLite(t, t.TempDir(), 1)
	show := takeShow(&s.roomy)
	s.purchase(show, false)
	copyDatabase(s, s.file, s.file+".old")
	s.purchase(show, false)
	must(t, s.checkSales())
	await(t, "the messages came", func() bool {
		heard, err := s.checkMessages(backlog)
		return heard == 2 && err == nil
	})

	s.shareCard(show, show)

	copyDatabase(s, s.file+".old", s.file)
	expectCaught(t, s.checkCards(traffic{}), errSaleLost)
	expectCaught(t, s.checkSales(), errSaleLost)
	_, err := s.checkMoney(briefly)
	expectCaught(t, err, errMoneyUnsettled)
	_, err = s.checkMessages(backlog)
	expectCaught(t, err, errMessageUntrue)
}

func TestUnfinishedWorkAndDamagedBooksAreCaught(t *testing.T) {
	t.Parallel()
	s := onSQLite(t, t.TempDir(), 1)
	show := takeShow(&s.roomy)
	s.losing.Store(true)
	s.shareCard(show, show)
	s.purchase(show, false)
	_, err := s.checkMoney(backlog)
	must(t, err)
	_, err = s.checkMessages(briefly)
	expectCaught(t, err, errMessageMissing)

	s.provider.SetFaults(fakepay.Faults{DelayRefund: 1})
	s.purchase(show, true)
	_, err = s.checkMoney(briefly)
	expectCaught(t, err, errMoneyUnsettled)

	_, err = s.usher("audit")
	must(t, err)
	must(t, s.checkCards(traffic{}))
	db, err := store.Connect(t.Context(), s.file)
	must(t, err)
	defer db.Close()
	damage := func(sql string) {
		must(t, sqldb.Transact(t.Context(), db, sqldb.Write, func(tx sqldb.Tx) error {
			_, err := tx.Exec(t.Context(), sql)
			return err
		}))
	}
	damage("UPDATE allowances SET spent = spent + 1")
	expectCaught(t, s.checkCards(traffic{}), errCardWrong)
	damage("UPDATE allowances SET spent = spent - 1")
	damage("DELETE FROM show_seats")
	_, err = s.usher("audit")
	if err == nil || !strings.Contains(err.Error(), "breaches found") {
		t.Errorf("the audit of tickets without seats: %v", err)
	}
}

func TestAServerThatDoesNotRecoverIsCaughtAndSoIsItsLackOfTraffic(t *testing.T) {
	t.Parallel()
	s := onSQLite(t, t.TempDir(), 1)
	r := &round{crowd: s.gather(takeShow(&s.contested), rand.New(rand.NewPCG(*seed, 3))), limit: *recovery}
	r.expectSales(time.Now(), s.servers)
	must(t, r.failure)

	// The server stays up and answers, but sells nothing.
	limitFileSize(s.servers[0], 0)
	r.awaitMore(clients, doubts, turnedAway)
	r.limit = briefly
	r.expectSales(time.Now(), s.servers)
	expectCaught(t, r.failure, errSlowRecovery)
	expectCaught(t, r.awaitTraffic(r.seen(answered)+10_000, briefly), errTooLittle)
}

func TestARunWithoutWinsRefusalsOrExpiriesIsCaught(t *testing.T) {
	least := traffic{}
	least.add(leastInARound)
	least.add(leastInARun)
	must(t, least.reaches(least))
	for _, lacking := range []string{answered, wins, refusals, sales, toldExpired, expiries, refundsSent, messages, baskets, cardPayments, exchanges} {
		seen := traffic{}
		seen.add(least)
		delete(seen, lacking)
		expectCaught(t, seen.reaches(least), errTooLittle)
	}
}
