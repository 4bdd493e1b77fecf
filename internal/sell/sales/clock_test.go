package sales_test

import (
	"regexp"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
)

func TestAShowsTimeNeverRunsBackwards(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		s.at(1000)
		earlier := s.hold(first, "A1").is(booking.Pending)
		s.at(0)
		for seat, s := range map[string]server{"A2": s, "A3": s.another()} {
			later := s.hold(second, seat).is(booking.Pending)
			expectDeadline(t, later, 1300)
			if later.ID.Number <= earlier.ID.Number {
				t.Errorf("booking %d came after booking %d", later.ID.Number, earlier.ID.Number)
			}
		}
	})
}

func TestAHoldOnceSeenExpiredStaysExpiredWhenTheClockGoesBack(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		b := s.hold(first, "A1").is(booking.Pending)
		slow := s.another()
		slow.expectSeats("A1:held")

		s.at(300)
		s.look(first, b).is(booking.Expired)
		s.at(299)
		slow.pay(first, b).refused(fault.HoldExpired)
	})
}

func TestADeadlineThatPassesDuringTheWaitForTheLockCounts(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		s, db := s.tapped(s.Clock)
		b := s.hold(first, "A1").is(booking.Pending)
		s.Clock.Set(instant(300).Add(-time.Millisecond))
		db.Tap(func(call testengine.Call, proceed func() error) error {
			if call.Lock != testengine.NoLock {
				s.at(300)
			}
			return proceed()
		})
		s.pay(first, b).refused(fault.HoldExpired)
	})
}

func TestAHoldThatWaitedForTheLockStillLastsItsFullTime(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		s, db := s.tapped(s.Clock)
		db.Tap(func(call testengine.Call, proceed func() error) error {
			if call.Lock != testengine.NoLock {
				s.at(4)
			}
			return proceed()
		})
		expectDeadline(t, s.hold(first, "A1").is(booking.Pending), 304)
	})
}

// The schema gets a clock_timestamp of its own, ahead of PostgreSQL's in the search path,
// so the database's clock is years from the server's and the test can move it.
func TestOnPostgreSQLTheClockIsTheDatabases(t *testing.T) {
	t.Parallel()
	location := regexp.MustCompile(`search_path=\w+`).ReplaceAllString(testdb.EmptyPostgres(t), "$0,pg_catalog")
	s := server{App: testapp.Open(t, location, nil, app.Config{})}
	s.Exec("CREATE TABLE test_clock (micros BIGINT)")
	s.Exec("INSERT INTO test_clock VALUES ($1)", instant(100).UnixMicro())
	s.Exec(`CREATE FUNCTION clock_timestamp() RETURNS timestamptz LANGUAGE sql AS 'SELECT to_timestamp(micros / 1e6) FROM test_clock'`)
	at := func(seconds int) { s.Exec("UPDATE test_clock SET micros = $1", instant(seconds).UnixMicro()) }
	s = s.restarted()
	s.show, _ = s.Regal("")

	b := s.hold(first, "A1").is(booking.Pending)
	expectDeadline(t, b, 400)
	at(399)
	s.hold(second, "A1").refused(fault.SeatsTaken, "A1")
	at(400)
	s.look(first, b).is(booking.Expired)
	s.hold(second, "A1").is(booking.Pending)
}
