package reports_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/text/sheet"
	"github.com/usher-cinema/usher/payment"
)

const venues = `
[[cinema]]
name = "Lux"
city = "Berlin"
timezone = "Europe/Berlin"
currency = "EUR"
prices = { regular = "10", premium = "70.07" }
ticket_types = [{ name = "adult" }, { name = "child", percent = -30 }]
tax = 7
fee = { amount = "1.50", tax = 19 }
add_ons = [{ name = "Popcorn", price = "5", tax = 10 }, { name = "Cola", price = "3", tax = 25.5 }]
refunds = [{ before = "2h", percent = 75 }]
loyalty = 10
tenders = ["cash", "card", "Voucher", "invoice"]
screen = [{ name = "1", plan = "A rrrrrrrr\nB pp" }, { name = "2", plan = "A rrrrr" }]

[[cinema]]
name = "Regal"
city = "Pune"
timezone = "Asia/Kolkata"
currency = "INR"
prices = { regular = "200" }
week_start = "monday"
screen = [{ name = "1", plan = "A rrrr" }]

[[coupon]]
code = "TENTH"
percent = 10
`

// Berlin's clocks go forward at 02:00 on Sunday 30 March.
const programme = `city,cinema,screen,movie,start,minutes
Berlin,Lux,1,Alpha,2031-03-28 20:00,90
Berlin,Lux,1,Alpha,2031-03-30 01:30,90
Berlin,Lux,1,Beta,2031-03-30 05:00,90
Berlin,Lux,2,Alpha,2031-03-30 20:00,90
Berlin,Lux,2,Beta,2031-03-31 20:00,90
Berlin,Lux,1,Alpha,2031-04-04 20:00,90
Pune,Regal,1,Alpha,2031-03-29 20:00,90
`

// The shows, in the programme's order.
const (
	friday = iota
	midnight
	dawn
	sunday
	monday
	nextWeek
	inPune
)

var anybody = access.Program()

type chain struct {
	*testapp.App
	bank       *bank
	shows      []catalog.ID
	lux, regal *catalog.Cinema
	cashier    access.Caller
}

// onEach runs a script on both databases from noon on Thursday 27 March.
func onEach(t *testing.T, script func(*chain)) {
	testdb.Each(t, func(t *testing.T, location string) {
		c := &chain{bank: &bank{charges: map[string]*payment.Charge{}}}
		c.App = testapp.Open(t, location, new(testapp.Clock), app.Config{Providers: map[string]payment.Provider{"bank": c.bank}})
		c.shows = c.Import(venues, programme)
		cinemas, err := showstore.New(c.Store).Cinemas(t.Context(), nil)
		c.Must(err)
		c.lux, c.regal = cinemas[0], cinemas[1]
		member, err := c.Staff.Add(t.Context(), staff.Member{Name: "The cashier", Email: "cashier@example.com", Role: staff.Cashier})
		c.Must(err)
		c.cashier = member.Caller()
		c.at("03-27 12:00")
		script(c)
		c.Audit()
	})
}

// at moves to a time in Berlin.
func (c *chain) at(when string) {
	at, err := time.ParseInLocation("2006-01-02 15:04", "2031-"+when, c.lux.Zone)
	c.Must(err)
	c.Clock.Set(at)
}

func (c *chain) hold(caller access.Caller, show int, r booking.Request) *booking.Booking {
	c.Helper()
	b, err := c.Sales.Hold(c.Context(), caller, c.shows[show], &r)
	c.Must(err)
	return b
}

func seats(ids ...string) booking.Request { return booking.Request{Seats: ids} }

func (c *chain) report(b *booking.Booking, currency string) (*booking.Booking, error) {
	return c.Sales.Confirm(c.Context(), anybody, b.ID, booking.Report{ID: rand.Text(), Status: booking.PaymentSuccess, Amount: b.Total, Currency: currency})
}

// sell is paid for outside Usher.
func (c *chain) sell(show int, r booking.Request) *booking.Booking {
	c.Helper()
	b, err := c.report(c.hold(anybody, show, r), "")
	c.Must(err)
	return b
}

func (c *chain) sellAtCounter(show int, method string, r booking.Request) *booking.Booking {
	c.Helper()
	b := c.hold(c.cashier, show, r)
	b, err := c.Sales.Collect(c.Context(), c.cashier, b.ID, method, b.Total)
	c.Must(err)
	return b
}

func (c *chain) sellByBank(show int, r booking.Request) *booking.Booking {
	c.Helper()
	started, err := c.Payments.Start(c.Context(), anybody, access.OrderOf(c.hold(anybody, show, r).ID), booking.Checkout{Provider: "bank"})
	c.Must(err)
	return c.atBank(started.Booking, func(*payment.Charge) {})
}

// atBank changes what the bank says of a booking's payment, and has Usher hear of it.
func (c *chain) atBank(b *booking.Booking, change func(*payment.Charge)) *booking.Booking {
	c.Helper()
	page := b.Payments[0].ID.String()
	change(c.bank.charges[page])
	c.Must(c.Payments.Webhook(c.Context(), "bank", nil, []byte(page)))
	c.Work()
	return c.Reload(b)
}

func (c *chain) payBack(b *booking.Booking, refund int, method string) {
	c.Helper()
	_, err := c.Payments.MarkPaid(c.Context(), c.cashier, c.Reload(b).Refunds[refund].ID, method)
	c.Must(err)
}

// days asks about the Lux, for days such as "03-28".
func (c *chain) days(from, to string) (q reports.Query) {
	c.Must(q.From.UnmarshalText([]byte("2031-" + from)))
	c.Must(q.To.UnmarshalText([]byte("2031-" + to)))
	q.Cinemas = []catalog.ID{c.lux.ID}
	return q
}

// expect compares a report's CSV, without its header and the Lux's name, with some lines, and returns the report.
func expect[R reports.Report](c *chain, run func(context.Context, access.Caller, reports.Query) (R, error), q reports.Query, lines ...string) R {
	c.Helper()
	report, err := run(c.Context(), anybody, q)
	c.Must(err)
	var file bytes.Buffer
	c.Must(report.Export(&file, sheet.CSV))
	header, rows, _ := strings.Cut(strings.ReplaceAll(file.String(), "Lux,Berlin,", ""), "\n")
	if want := strings.Join(lines, "\n"); strings.TrimSpace(rows) != want {
		c.Errorf("%s\ngot\n%swant\n%s", header, rows, want)
	}
	return report
}
