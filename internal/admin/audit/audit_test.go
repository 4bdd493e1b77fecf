package audit_test

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/admin/audit"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

// trade makes bookings in every state. Each has a buyer, and any payment an id, named for what becomes of it.
func trade(t *testing.T, location string) *testapp.App {
	t.Helper()
	clock := new(testapp.Clock)
	a := testapp.Open(t, location, clock, app.Config{})
	show, _ := a.Regal("loyalty = 10")
	a.Import("[[coupon]]\ncode = \"TEN\"\npercent = 10\nuses = 5\n", "")
	check := func(b *booking.Booking, err error) *booking.Booking {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return b
	}
	hold := func(buyer string, r booking.Request) *booking.Booking {
		return check(a.Sales.Hold(t.Context(), access.Program().For(buyer), show, &r))
	}
	pay := func(b *booking.Booking) (*booking.Booking, error) {
		return a.Sales.Confirm(t.Context(), access.Program(), b.ID, booking.Report{ID: b.Buyer, Status: booking.PaymentSuccess, Amount: b.Total})
	}

	late := hold("late", booking.Request{Seats: []string{"A1"}})
	clock.Advance(5 * time.Minute)
	if _, err := pay(late); err == nil {
		t.Fatal("late money confirmed a booking")
	}
	check(pay(hold("paid", booking.Request{Seats: []string{"A1"}, Coupon: new("TEN")})))
	hold("held", booking.Request{Seats: []string{"A2"}, Coupon: new("TEN")})
	check(a.Sales.Cancel(t.Context(), access.Program(), hold("released", booking.Request{Seats: []string{"A3"}}).ID, booking.Cancellation{}))
	halved := check(pay(hold("halved", booking.Request{Seats: []string{"B1", "B2"}})))
	check(a.Sales.Cancel(t.Context(), access.Program(), halved.ID, booking.Cancellation{Seats: []string{"B2"}}))
	a.Work()
	return a
}

func run(t *testing.T, st *store.Store) (summary audit.Summary, breaches []string) {
	t.Helper()
	summary, err := audit.RunInSteps(t.Context(), st, func(breach string) { breaches = append(breaches, breach) })
	if err != nil {
		t.Fatal(err)
	}
	return summary, breaches
}

func TestHealthyBooksHaveNoBreach(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		summary, breaches := run(t, trade(t, location).Store)
		if want := (audit.Summary{Bookings: 5, Payments: 3}); !reflect.DeepEqual(summary, want) || breaches != nil {
			t.Errorf("got %+v and %q, want %+v and nothing", summary, breaches, want)
		}
	})
}

const paymentColumns = `payments
	(stream_id, order_number, number, provider, page, reference, status, amount, currency, disputed, created_at, details)`

type damage struct{ name, sql, breach string }

var damages = []damage{
	{"a seat sold twice", "UPDATE bookings SET status = 'pending' WHERE buyer = 'late'", "is sold twice"},
	{"a seat outside the room", "UPDATE bookings SET details = replace(details, 'A2', 'Z9')", "has seat Z9, which is not in the room"},
	{"a lost seat", "DELETE FROM show_seats WHERE seat = 'A2'", "has seat A2, but that seat is not taken for it"},
	{"a seat given to another", "UPDATE show_seats SET booking = 7 WHERE seat = 'A1'", "has seat A1, but that seat is not taken for it"},
	{"a seat never freed", "UPDATE bookings SET status = 'expired' WHERE buyer = 'held'", "is taken, but no live booking has it"},
	{"a seat of no show", "INSERT INTO show_seats (show_id, seat, booking) VALUES (7, 'A1', 7)", "is not in the catalog"},
	{"a lost head", "DELETE FROM show_heads WHERE taken = 0", "has no head"},
	{"a wrong count of seats", "UPDATE show_heads SET taken = taken + 1", "has a count of taken seats that"},
	{"a version that went back", "UPDATE show_heads SET version = version - 1", "has an event later than its version"},
	{"a wrong tally", "UPDATE ticket_sales SET admitted = 1", "but its bookings add up to"},
	{"a wrong value of passes", "UPDATE ticket_sales SET reported_value = 1", "but its bookings add up to"},
	{"a wrong total", "UPDATE bookings SET total = 1 WHERE buyer = 'held'", "has the total 1, but its lines add up to 18000"},

	{"tickets for nothing", "UPDATE bookings SET status = 'confirmed' WHERE buyer = 'held'", "was confirmed without a payment"},
	{"money for nothing", "UPDATE bookings SET status = 'expired' WHERE buyer = 'paid'", "ended in neither a purchase nor a refund"},
	{"too little paid", "UPDATE payments SET amount = 1 WHERE reference = 'paid'", "was paid 1 for what costs 18000"},
	{"another currency paid", "UPDATE payments SET currency = 'EUR' WHERE reference = 'paid'", "of 18000 EUR went towards an order in INR"},
	{"paid twice", "INSERT INTO " + paymentColumns + ` SELECT stream_id, order_number, number + 1, provider, page, 'again', status,
		amount, currency, disputed, created_at, details FROM payments WHERE reference = 'paid'`, "was paid 36000 for what costs 18000"},
	{"late money kept", "DELETE FROM refunds WHERE reason = 'hold-expired'", "bought nothing, but only 0 of its 20000 is owed back"},
	{"too much refunded", "UPDATE refunds SET amount = 70001 WHERE reason = 'cancelled-by-buyer'", "brought 70000, but its refunds add up to 70001"},
	{"a refund missing from the ledger", "UPDATE refunds SET status = 'paid', method = 'cash' WHERE reason = 'hold-expired'", "but -20000 of it is kept"},
	{"a lost payment", "DELETE FROM payments WHERE reference = 'paid'", "but 0 of it is kept"},
	{"a refund that the journal still owes", "UPDATE refunds SET status = 'withheld'", "INR on refunds, but they come to 0"},
	{"a refund of nothing", "UPDATE refunds SET payment = 7", "has a refund without a payment that succeeded"},
	{"a lost booking", "DELETE FROM bookings WHERE buyer = 'late'", "has a payment without a booking"},
	{"a refund that nobody will send", "UPDATE refunds SET by_hand = 0", "nothing is watching it"},
	{"a page that nobody watches", "UPDATE payments SET status = 'pending', page = 'open' WHERE reference = 'paid'", "nothing is watching it"},

	{"a coupon's uses miscounted", "UPDATE allowances SET spent = 0", "coupon/TEN counts 0 as spent, but orders have spent 1"},
	{"a coupon's holds miscounted", "UPDATE reservations SET amount = 9", "as set aside, but holds have 9"},
	{"a coupon's count lost", "DELETE FROM allowances WHERE key = 'coupon/TEN'", "of coupon/TEN, which has no count"},
	{"points from nowhere", "UPDATE allowances SET granted = 9999 WHERE key = 'points/INR/paid'", "granted 9999, but bookings have earned 1800"},
}

// damaged is a database whose every snapshot has some damage, which is undone afterwards.
type damaged struct {
	sqldb.DB
	sql string
}

func (d damaged) Begin(ctx context.Context, _ sqldb.Mode) (sqldb.Tx, error) {
	tx, err := d.DB.Begin(ctx, sqldb.Write)
	if err != nil {
		return nil, err
	}
	if _, err := tx.Exec(ctx, d.sql); err != nil {
		tx.Rollback()
		return nil, err
	}
	return neverCommitted{tx}, nil
}

type neverCommitted struct{ sqldb.Tx }

func (neverCommitted) Commit(context.Context, ...*sqldb.Rows) error { return nil }

func TestEachKindOfDamageIsReported(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		plant(t, trade(t, location).Store.DB(), damages)
	})
}

func plant(t *testing.T, db sqldb.DB, damages []damage) {
	t.Helper()
	for _, damage := range damages {
		t.Run(damage.name, func(t *testing.T) {
			summary, breaches := run(t, store.New(damaged{db, damage.sql}))
			if !slices.ContainsFunc(breaches, func(breach string) bool { return strings.Contains(breach, damage.breach) }) {
				t.Errorf("want a breach with %q, got %q", damage.breach, breaches)
			}
			if summary.Breaches != len(breaches) {
				t.Errorf("%d breaches were counted, and %d reported", summary.Breaches, len(breaches))
			}
		})
	}
}

func TestBooksThatCannotBeReadAreNotPassed(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		st := store.New(damaged{trade(t, location).Store.DB(), "UPDATE bookings SET details = '{' WHERE buyer = 'held'"})
		if _, err := audit.Run(t.Context(), st, func(string) {}); err == nil || !strings.Contains(err.Error(), "cannot be read") {
			t.Errorf("want an error that names the show, got %v", err)
		}
	})
}
