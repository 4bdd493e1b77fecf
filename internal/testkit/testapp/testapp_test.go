package testapp_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestALapsedHoldFreesItsSeat(t *testing.T) {
	testapp.Setup{Settings: "tax = 7"}.Each(t, func(a *testapp.App) {
		hold := a.Hold("A1")
		a.Wait(time.Hour)
		a.Equal("the status", a.Reload(hold).Status, booking.Expired)
		a.Buy("A1")
	})
}

// A schema passes from test to test, so each step here may be given the one that the step before has spoilt.
func TestADatabaseHasNothingOfAnEarlierTest(t *testing.T) {
	for _, damage := range []string{
		"UPDATE installation SET schema_version = 99", "DROP TRIGGER append_only ON ledger", "ALTER TABLE bookings DROP COLUMN contact",
		"UPDATE bookings SET total = total", "UPDATE bookings SET total = total",
	} {
		t.Run(damage, func(t *testing.T) {
			a := testapp.Setup{}.Open(t, testdb.Postgres(t))
			a.Buy("A1")
			a.Equal("the bookings", a.Count("bookings"), 1)
			a.Equal("the ledger is guarded", a.TryExec("DELETE FROM ledger") != nil, true)
			a.Exec(damage)
		})
	}
}
