package backup_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

const ticket = 200_00

func TestARefundThatWasPaidAfterTheBackupIsNotPaidAgain(t *testing.T) {
	t.Parallel()
	// Each buys A1, A2 and A3. A1 is cancelled and refunded, and the restore loses some of that.
	for name, test := range map[string]struct {
		dueInBackup bool
		after       func(*cinema, *booking.Booking)
		tickets     int64
	}{
		"it was due":                    {true, func(*cinema, *booking.Booking) {}, 1},
		"cancelled again before a look": {false, func(c *cinema, b *booking.Booking) { c.Cancel(b, "A1") }, 1},
		"cancelled again after a look":  {false, func(c *cinema, b *booking.Booking) { c.Work(); c.Cancel(b, "A1") }, 1},
		"and then another":              {false, func(c *cinema, b *booking.Booking) { c.Work(); c.Cancel(b, "A1"); c.Cancel(b, "A2") }, 2},
		"with another, before a look":   {false, func(c *cinema, b *booking.Booking) { c.Cancel(b, "A1", "A2") }, 2},
		"whole, after a look":           {false, func(c *cinema, b *booking.Booking) { c.Work(); c.Cancel(b) }, 3},
	} {
		for _, account := range []string{"stripe", "razorpay"} {
			database := testdb.EmptySQLite
			if account == "razorpay" && test.tickets > 1 {
				continue // these test arithmetic that is the same for both
			} else if account == "razorpay" {
				database = testdb.EmptyPostgres
			}
			t.Run(name+"/"+account, func(t *testing.T) {
				t.Parallel()
				c := openCinema(t, testdb.EmptySQLite(t), account)
				b := c.pay(c.hold(c.Evening, "A1", "A2", "A3"))
				if test.dueInBackup {
					c.Cancel(b, "A1")
				}
				file := c.backUp()
				c.Cancel(b, "A1")
				c.Work()
				if paid := c.provider.Totals().Refunded; paid != ticket {
					t.Fatalf("before the restore, the provider has paid %d", paid)
				}

				c.Clock.Advance(48 * time.Hour) // by when the provider has forgotten the idempotency key
				c = c.restored(file, database(t))
				test.after(c, b)
				c.Work()
				c.Audit()
				b, _, err := c.Sales.Booking(t.Context(), trusted, b.ID)
				testkit.Must(t, err)
				if paid, want := c.provider.Totals().Refunded, test.tickets*ticket; paid != want || b.RefundTotal != want || b.RefundDue != 0 {
					t.Errorf("the provider has paid %d, want %d; the booking has %+v", paid, want, b.Refunds)
				}
			})
		}
	}
}
