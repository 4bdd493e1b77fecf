package upgrade_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/audit"
	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

var trusted = access.Program()

// cinema is the Regal as the release with schema 1 backed it up and reported it. The files in testdata never change.
// Each chain began with a payment through Stripe, for seats at ₹200 or ₹350, and differences were paid in cash:
//
//	split      exchanged for a dearer seat, exchanged again, and cancelled
//	paid       the same, and the refund was paid in cash
//	tree       of three seats, one exchanged for a cheaper and one for its like
//	twice      exchanged, cancelled, refunded in cash, and refunded in the dashboard
//	dashboard  exchanged, cancelled, and ₹50 refunded in the dashboard
//	disputed   exchanged, cancelled, and disputed
//	dearer     exchanged for a dearer seat
//	together   two seats exchanged one by one, and both cancelled in one instant
type cinema struct {
	*testapp.App `json:"-"`
	At           time.Time
	// Bookings are named after their chains, as "tree", "tree 2" and so on. Refunds has the first of each later one's.
	Bookings     map[string]booking.ID
	Refunds      map[string]booking.EntryID
	Takings, Tax []map[string]any
}

func restore(t *testing.T, location string) *cinema {
	c, clock := new(cinema), new(testapp.Clock)
	testkit.Must(t, json.Unmarshal(testkit.Get(os.ReadFile("testdata/exchanges.json")), c))
	clock.Set(c.At)
	testkit.Get(backup.Restore(t.Context(), location, bytes.NewReader(testkit.Get(os.ReadFile("testdata/exchanges.backup"))), c.At, nil))
	c.App = testapp.Open(t, location, clock, app.Config{})
	return c
}

func (c *cinema) order(name string) *sales.Order {
	return testkit.Get(c.Sales.Order(c.Context(), trusted, access.Order(c.Bookings[name])))
}

// describe gives an order in rupees, with its bookings by their places in it.
func describe(o *booking.Order) string {
	place := map[booking.ID]int{}
	for i, b := range o.Bookings {
		place[b.ID] = i + 1
	}
	words := []string{fmt.Sprint(o.Status, " ", o.Total/100)}
	for _, b := range o.Bookings {
		if b.Replaces != (booking.ID{}) {
			words = append(words, fmt.Sprintf("%d has %d from %d", place[b.ID], b.Credit/100, place[b.Replaces]))
		}
		if b.Exchanged() {
			words = append(words, fmt.Sprintf("%d became %d", place[b.ID], place[b.ExchangedFor]))
		}
	}
	for _, p := range o.Payments {
		words = append(words, fmt.Sprint(p.Provider, " ", p.Amount/100))
	}
	for _, r := range o.Refunds {
		how := map[bool]string{true: " by hand"}[r.ByHand]
		words = append(words, fmt.Sprintf("%d of %s %s%s for %d", r.Amount/100, o.Payment(r.Payment).Provider, r.Status, how, place[r.Booking]))
	}
	return strings.Join(words, ", ")
}

func TestSchema1sExchangesBecomeOrders(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		c := restore(t, location)
		c.checkOrders()
		c.checkClosedDay()
		c.checkLedger()
		c.checkOldRefundIDs()
		c.checkTestSale()

		// Money that did go back twice stays in the books as that.
		var breaches []string
		testkit.Get(audit.Run(t.Context(), c.Store, func(breach string) { breaches = append(breaches, breach) }))
		c.Equal("the audit", breaches,
			[]string{fmt.Sprintf("payment %s brought 20000, but its refunds add up to 40000", c.order("twice").Purchase().ID)})
	})
}

func (c *cinema) checkOrders() {
	const once, twice = "1 became 2, 2 has 200 from 1, ", "1 became 2, 2 has 200 from 1, 2 became 3, 3 has 350 from 2, "
	for name, want := range map[string]string{
		"split":     "cancelled 350, " + twice + "stripe 200, cash 150, 200 of stripe due by hand for 3, 150 of cash due by hand for 3",
		"paid":      "cancelled 350, " + twice + "stripe 200, cash 150, 200 of stripe paid by hand for 3, 150 of cash paid by hand for 3",
		"tree":      "confirmed 1050, 2 has 350 from 1, 3 has 350 from 1, stripe 1050, 150 of stripe paid for 1",
		"twice":     "cancelled 200, " + once + "stripe 200, 200 of stripe paid by hand for 2, 200 of stripe paid for 1",
		"dashboard": "cancelled 200, " + once + "stripe 200, 150 of stripe due by hand for 2, 50 of stripe void by hand for 2, 50 of stripe paid for 1",
		"disputed":  "cancelled 200, " + once + "stripe 200, 200 of stripe withheld by hand for 2",
		"dearer":    "confirmed 350, " + once + "stripe 200, cash 150",
		"together": "cancelled 400, 1 became 3, 2 has 200 from 1, 3 has 200 from 1, stripe 400, " +
			"200 of stripe due by hand for 2, 200 of stripe due by hand for 3",
	} {
		o := c.order(name + " 2")
		c.Equal(name+"'s id", o.ID, c.Bookings[name])
		c.Equal(name, describe(o.Order), want)
		c.Equal("what is out of balance in "+name, len(money.Rebalance(o.Clone())), 0)
		c.Equal(name+"'s stored total and status", c.Count("orders WHERE number = $1 AND total = $2 AND status = $3",
			o.ID.Number, o.Total, string(o.Status)), 1)
	}
}

// checkClosedDay lets rows have fields that the release had not.
func (c *cinema) checkClosedDay() {
	same := func(what string, items any, want []map[string]any) {
		var got []map[string]any
		c.Must(json.Unmarshal(testkit.Get(json.Marshal(items)), &got))
		c.Equal(fmt.Sprint("the number of ", what, " rows in ", got), len(got), len(want))
		for i, row := range want {
			for field := range row {
				c.Equal(fmt.Sprint(what, " ", i, " ", field), got[i][field], row[field])
			}
		}
	}
	same("takings", testkit.Get(c.Reports.Takings(c.Context(), trusted, reports.Query{})).Items, c.Takings)
	same("tax", testkit.Get(c.Reports.Tax(c.Context(), trusted, reports.Query{})).Items, c.Tax)
}

func (c *cinema) checkLedger() {
	c.Equal("numbers used twice", c.Count("(SELECT 1 FROM ledger GROUP BY stream_id, event HAVING count(*) > 1) AS twice"), 0)
	c.Equal("numbers yet to be given", c.Count("ledger JOIN show_heads ON show_id = stream_id WHERE event > version"), 0)
	c.Equal("the dashboard's ₹50, taken from the tickets on the day of the upgrade",
		c.Count("ledger WHERE amount = 0 AND parts LIKE '%:-5000,%' AND day <> (SELECT day FROM ledger WHERE amount = -5000)"), 1)
	for _, change := range []string{"UPDATE ledger SET staff = 1", "DELETE FROM ledger"} {
		c.Equal(change+" is refused", c.TryExec(change) != nil, true)
	}
}

func (c *cinema) checkOldRefundIDs() {
	markPaid := func(name string) (booking.Refund, error) {
		return c.Payments.MarkPaid(c.Context(), trusted, c.Refunds[name], booking.Cash)
	}
	_, err := markPaid("disputed 2")
	c.Refused(err, fault.RefundUnderWay)
	// Its number went to the other booking's refund, which must not be paid in its place.
	_, err = markPaid("together 3")
	c.Refused(err, fault.NotFound)
	for name, want := range map[string]int64{"split 3": 20000, "dashboard 2": 15000, "together 2": 20000} {
		r := testkit.Get(markPaid(name))
		c.Equal(name, []any{r.Booking, r.Status, r.Amount}, []any{c.Bookings[name], booking.RefundPaid, want})
	}
}

// checkTestSale has every first payment turn out to be a test. All that stays is the cash that was taken as differences.
func (c *cinema) checkTestSale() {
	for name := range c.Bookings {
		markTest := func(o *rules.Order) error {
			o.MarkTest(o.Purchase().ID)
			return nil
		}
		testkit.Get(c.Sales.ActOnOrder(c.Context(), trusted, access.OnOrder(trusted, access.Order(c.Bookings[name]), markTest), "mark"))
	}
	takings := testkit.Get(c.Reports.Takings(c.Context(), trusted, reports.Query{})).Items
	c.Equal("rows of takings", len(takings), 1)
	c.Equal("takings", []any{takings[0].Method, takings[0].Received, takings[0].Refunded}, []any{booking.Cash, int64(45000), int64(15000)})
	for _, row := range testkit.Get(c.Reports.Tax(c.Context(), trusted, reports.Query{})).Items {
		c.Equal("what is left in the tax report", row.Kind, reports.NoSale)
	}
}
