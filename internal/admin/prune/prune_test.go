package prune_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/prune"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/store/doorstore"
	"github.com/usher-cinema/usher/internal/store/paymentstore"
	"github.com/usher-cinema/usher/internal/store/requeststore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/staffstore"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/payment"
)

const day = 24 * time.Hour

var trusted = access.Program()

// cinema is the Regal a month before its shows.
type cinema struct {
	*testapp.App
	db *testengine.DB
}

func open(t *testing.T, location string, config app.Config) *cinema {
	clock := new(testapp.Clock)
	clock.Advance(-30 * day)
	a, db := testapp.OpenTapped(t, location, clock, config)
	a.Regal("")
	return &cinema{a, db}
}

func (c *cinema) hold(seats ...string) *booking.Booking {
	c.Helper()
	return c.HoldAt(c.Evening, booking.Request{Seats: seats})
}

func (c *cinema) report(b *booking.Booking, status booking.PaymentStatus) *booking.Booking {
	_, _ = c.Sales.Confirm(c.Context(), trusted, b.ID, booking.Report{ID: b.ID.String(), Status: status, Amount: b.Total}) // the rows tell
	return b
}

// pruneAfter moves the clock, prunes, and checks the numbers of rows, given as pairs of a table and a count.
func (c *cinema) pruneAfter(wait time.Duration, want ...any) {
	c.Helper()
	c.Clock.Advance(wait)
	c.Must(errors.Join(c.Engine.ExpireHolds(c.Context()), c.Prune(c.Context())))
	c.Audit()
	for pair := range slices.Chunk(want, 2) {
		if rows := c.Count(pair[0].(string)); rows != pair[1] {
			c.Errorf("%s has %d rows, want %d", pair[0], rows, pair[1])
		}
	}
}

func (c *cinema) exists(b *booking.Booking) bool {
	_, _, err := c.Sales.Booking(c.Context(), trusted, b.ID)
	return !errors.Is(err, fault.NotFound)
}

func TestACouponsUsesAddUpBeforeAndAfterTheirShowsAreFolded(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		c := open(t, location, app.Config{})
		c.Import("[[coupon]]\ncode = \"TEN\"\npercent = 10\n", "")
		use := func(want int64) {
			c.report(testkit.Get(c.Sales.Hold(t.Context(), trusted, c.Evening, &booking.Request{Count: 1, Coupon: new("TEN")})), booking.PaymentSuccess)
			if got := testkit.Get(allowancestore.New(c.Store).CouponUses(t.Context(), []string{"TEN"}))["TEN"]; got != want {
				t.Errorf("got %d uses, want %d", got, want)
			}
		}
		use(1)
		use(2)
		c.pruneAfter(time.Hour, "coupon_uses WHERE show_id = 0", 0)
		c.pruneAfter(prune.Retention, "coupon_uses", 1, "coupon_uses WHERE show_id = 0 AND uses = 2", 1)
		use(3)
		c.pruneAfter(prune.Retention+time.Hour, "coupon_uses", 1, "coupon_uses WHERE show_id = 0 AND uses = 3", 1)
	})
}

func TestTrafficGoesAfterAWeekAndSalesStay(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		c := open(t, location, app.Config{})
		c.Import("[[coupon]]\ncode = \"FREE\"\npercent = 100\n", "")
		free := testkit.Get(c.Sales.Hold(t.Context(), trusted, c.Evening, &booking.Request{Seats: []string{"B1"}, Coupon: new("FREE")}))
		testkit.Get(c.Payments.Start(t.Context(), trusted, access.OrderOf(free.ID), booking.Checkout{}))
		sold := c.report(c.hold("A1"), booking.PaymentSuccess)
		kept := []*booking.Booking{sold, c.Cancel(free), c.report(c.hold("A2"), booking.PaymentFailed), c.report(c.hold("A3"), booking.PaymentPending)}
		keyed := access.Program().WithKey("once")
		released := c.Cancel(testkit.Get(c.Sales.Hold(t.Context(), keyed, c.Evening, &booking.Request{Count: 1})))
		c.hold("A4")
		c.Must(requeststore.New(c.Store).RecordKey(t.Context(), rules.Request{Key: rules.Key{1}}, c.Now()))
		c.Must(paymentstore.New(c.Store).AddNotice(t.Context(), "stripe", payment.Notice{ID: "evt_1"}, booking.EntryID{Booking: sold.ID, Number: 1}, c.Now()))

		c.pruneAfter(time.Hour)
		c.pruneAfter(prune.Retention-time.Hour, "bookings", 6, "requests", 1, "provider_notices", 1)
		if again := testkit.Get(c.Sales.Hold(t.Context(), keyed, c.Evening, &booking.Request{Count: 1})); again.ID != released.ID {
			t.Error("a key was forgotten within its week")
		}
		// The hold that lapsed is a week old, but not yet its end.
		c.pruneAfter(time.Second, "bookings", 5, "requests", 0, "provider_notices", 0)
		c.pruneAfter(time.Hour, "bookings", 4, "events", 0, "payments", 3, "ledger", 1, "show_seats", 1)
		for i, b := range kept {
			if !c.exists(b) {
				t.Errorf("booking %d is gone", i)
			}
		}
		c.Cancel(sold)
		c.hold("A1", "A4")
		c.Audit()
	})
}

type observer struct{ down *atomic.Bool }

func (o observer) Observe(context.Context, notify.Notice) error {
	if o.down.Load() {
		return notify.ErrUndeliverable
	}
	return nil
}

func TestWhatIsUndeliveredStaysUntilItIsDelivered(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		down := new(atomic.Bool)
		c := open(t, location, app.Config{Observers: map[string]notify.Observer{"crm": observer{down}}})
		down.Store(true)
		undelivered := c.Cancel(c.hold("A1"))
		c.Must(c.Sales.Block(t.Context(), trusted, c.Evening, []string{"C8"}, true))
		c.Work()
		down.Store(false)
		delivered := c.Cancel(c.hold("A2"))
		c.Work()

		c.pruneAfter(20*day, "jobs", 3, "events", 2)
		if !c.exists(undelivered) || c.exists(delivered) {
			t.Error("the wrong hold is gone")
		}
		for _, failure := range testkit.Get(c.Outbox.Failures(t.Context(), "given-up", "")).Items {
			c.Must(c.Outbox.Retry(t.Context(), failure.ID))
		}
		c.Work()
		c.pruneAfter(0, "jobs", 0, "events", 0, "bookings", 0)
	})
}

func TestAnObserverThatNobodyHasRunForTwoWeeksLosesItsJobs(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		c := open(t, location, app.Config{})
		testapp.Open(t, location, c.Clock, app.Config{Observers: map[string]notify.Observer{"removed": observer{}}})
		c.Cancel(c.hold("A1"))
		c.pruneAfter(14*day, "jobs", 2, "bookings", 1)
		c.pruneAfter(time.Second, "jobs", 0, "bookings", 0, "installation WHERE subscriptions LIKE '%removed%'", 0)
	})
}

func TestTheJobsOfServicesThatArePausedWaitForThem(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		c := open(t, location, app.Config{})
		config := app.Config{Observers: map[string]notify.Observer{"paused": observer{}}}
		testapp.Open(t, location, c.Clock, config)
		config.PublicURL = "https://moved.example.com"
		moved := testapp.Open(t, location, c.Clock, config)
		c.Cancel(c.hold("A1"))
		c.Clock.Advance(15 * day)
		c.Must(moved.Outbox.Subscribe(t.Context()))
		c.Cancel(c.hold("A2"))
		c.pruneAfter(0, "jobs", 4)
	})
}

func TestAStaleServerAndAStaleMapMissNothingThatWasPruned(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		down := new(atomic.Bool)
		c := open(t, location, app.Config{Observers: map[string]notify.Observer{"crm": observer{down}}})
		stale := testapp.Open(t, location, c.Clock, app.Config{})
		earlier := c.report(c.hold("A1"), booking.PaymentSuccess)
		c.Work()
		// The last event that it knows is undelivered and so stays, which hides the gap that follows.
		down.Store(true)
		c.report(c.hold("A2"), booking.PaymentSuccess)
		c.Work()
		seen := testkit.Get(stale.Sales.Seats(t.Context(), c.Evening)).Version
		down.Store(false)
		c.Cancel(earlier)
		c.Work()
		c.pruneAfter(8*day, fmt.Sprint("events WHERE number = ", seen), 1, fmt.Sprint("events WHERE number > ", seen), 0)

		if got := testkit.Get(stale.Sales.Seats(t.Context(), c.Evening)).Status[:2]; fmt.Sprint(got) != "[available booked]" {
			t.Errorf("the stale server has the seats as %v", got)
		}
		resumed, fresh := testkit.Get(c.Live.Watch(t.Context(), catalog.OnlineChannel, c.Evening, seen)), testkit.Get(c.Live.Watch(t.Context(), catalog.OnlineChannel, c.Evening, 0))
		if !bytes.Equal(resumed.First, fresh.First) {
			t.Errorf("the stale map was sent %s", resumed.First)
		}
	})
}

func TestAnOfferGoesWithItsHoldAndAWaitlistAWeekAfterItsShow(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		c := open(t, location, app.Config{})
		c.report(c.hold("B3"), booking.PaymentSuccess)
		waiting := testkit.Get(c.Sales.Join(t.Context(), trusted, c.Evening, booking.Wish{Count: 4, Class: "premium"}))
		testkit.Get(c.Sales.Join(t.Context(), trusted, c.Evening, booking.Wish{Count: 2}))
		c.pruneAfter(day, "waitlist", 2, "bookings", 2)
		c.pruneAfter(8*day, "waitlist", 1, "bookings", 1)
		c.Clock.Set(testkit.Get(showstore.New(c.Store).Show(t.Context(), c.Evening)).Start)
		c.pruneAfter(prune.Retention, "waitlist", 1)
		c.pruneAfter(time.Second, "waitlist", 0)
		if _, err := c.Sales.Party(t.Context(), trusted, waiting.ID); !errors.Is(err, fault.NotFound) {
			t.Errorf("the party is still in memory: %v", err)
		}
	})
}

func TestMuchIsPrunedInSmallTransactionsAndNeverLookedAtAgain(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		c := open(t, location, app.Config{})
		const holds = 210
		for i := range holds {
			if i%10 == 0 {
				c.Clock.Advance(time.Hour)
			}
			testkit.Get(c.Sales.Hold(t.Context(), trusted, c.Evening, &booking.Request{Count: 1}))
		}
		c.report(c.hold("B8"), booking.PaymentSuccess)
		c.pruneAfter(time.Hour, "bookings", holds+1)

		round := func() (calls, commits int) {
			c.db.Tap(func(call testengine.Call, proceed func() error) error {
				if calls++; call.Kind == testengine.Commit {
					commits++
				}
				return proceed()
			})
			defer c.db.Tap(nil)
			c.Must(c.Prune(t.Context()))
			return calls, commits
		}
		_, idle := round()
		c.Clock.Advance(8 * day)
		if _, commits := round(); commits != idle+2 {
			t.Errorf("pruning took %d commits, and %d with nothing to do", commits, idle)
		}
		c.pruneAfter(0, "bookings", 1, "events", 0)
		after, _ := round()
		c = open(t, testdb.SQLite(t), app.Config{})
		if never, _ := round(); after != never {
			t.Errorf("a round now makes %d calls, and %d where nothing was ever sold", after, never)
		}
	})
}

func TestAnAllowanceGoesOnceItIsEmpty(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		c := open(t, location, app.Config{})
		c.Import("[[coupon]]\ncode = \"ONCE\"\npercent = 10\nuses_per_buyer = 1\n", "")
		hold := func(email string) *booking.Booking {
			return testkit.Get(c.Sales.Hold(t.Context(), trusted, c.Evening, &booking.Request{Count: 1, Coupon: new("ONCE"), Email: &email}))
		}
		c.report(hold("buyer@example.com"), booking.PaymentSuccess)
		hold("leaver@example.com")
		c.pruneAfter(0, "allowances WHERE key LIKE '%leaver@%'", 1)
		c.pruneAfter(time.Hour, "allowances WHERE key LIKE '%leaver@%'", 0, "allowances WHERE key LIKE '%buyer@%'", 1)
	})
}

func TestScansAndActivityArePrunedEachAtItsAge(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		c := open(t, location, app.Config{})
		cinema := testkit.Get(showstore.New(c.Store).Show(c.Context(), c.Evening)).Cinema.ID
		record := func() {
			c.Must(doorstore.New(c.Store).AddScan(c.Context(), cinema, doorstore.ScanRecord{At: c.Now()}))
			c.Must(staffstore.New(c.Store).AddActivity(c.Context(), &staffstore.ActivityRecord{At: c.Now(), Action: "Sell"}))
		}
		record()
		c.pruneAfter(179*day, "scans", 1, "activity", 1)
		record()
		c.pruneAfter(2*day, "scans", 1, "activity", 2)
		c.pruneAfter(550*day, "scans", 0, "activity", 1)
	})
}
