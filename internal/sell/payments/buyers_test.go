package payments_test

import (
	"math/rand/v2"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
)

// buyer is one person in the seeded run. A step that comes too late simply fails, as it would in life.
type buyer struct {
	*fakepay.Fake
	server   *process
	accounts accounts
	random   *rand.Rand

	story   string
	booking booking.Booking
	page    string
	// gotTickets is set once the server has said so.
	gotTickets bool
	// meddled is set where money went back by other ways than the refund policy.
	meddled bool
	// weeksLater is what the bank does after the server has stopped.
	weeksLater func(page string) error
}

// stories begin at the provider's page, and report whether they ran to their end. Each comes as often as its weight.
var stories = []struct {
	name   string
	weight int
	play   func(*buyer) bool
}{
	{"pays", 6, (*buyer).buys},
	{"is declined, then pays", 2, func(b *buyer) bool { return b.Decline(b.page) == nil && b.buys() }},
	{"is declined and leaves", 1, func(b *buyer) bool { return b.Decline(b.page) == nil }},
	{"fails for good, or is charged twice", 2, func(b *buyer) bool { return b.Fail(b.page) == nil || b.PayTwice(b.page) == nil }},
	{"pays as the page closes", 1, func(b *buyer) bool { return b.PayLate(b.page) == nil }},
	{"leaves, and is approved days later", 1, func(b *buyer) bool { b.weeksLater = b.PayLate; return true }},
	{"pays the wrong amount", 1, func(b *buyer) bool { return b.PayAmount(b.page, b.booking.Total-1) == nil }},
	{"pays and releases the hold", 1, func(b *buyer) bool {
		return b.Pay(b.page) == nil && b.call("POST", "/cancel", booking.Cancellation{HoldOnly: true})
	}},
	{"changes seats and pays on both pages", 1, func(b *buyer) bool {
		return b.PayLate(b.page) == nil && b.call("PATCH", "", booking.Request{Count: 4}) && b.checksOut() && b.buys()
	}},
	{"cancels", 1, func(b *buyer) bool { return b.buys() && b.cancels() }},
	{"cancels one ticket", 1, func(b *buyer) bool { return b.buys() && b.cancels(b.booking.Seats[0]) }},
	{"has the refund refused", 1, func(b *buyer) bool { return b.buys() && b.RefuseRefunds(b.page) == nil && b.cancels() }},
	{"has the refund fail later", 1, func(b *buyer) bool { b.weeksLater = b.FailRefund; return b.buys() && b.cancels() }},
	{"is refunded at the dashboard, and cancels", 1, func(b *buyer) bool {
		b.meddled = true
		return b.buys() && b.DashboardRefund(b.page, b.booking.Total/2) == nil && b.cancels()
	}},
	{"is refunded in full at the dashboard", 1, func(b *buyer) bool {
		b.meddled = true
		return b.buys() && b.DashboardRefund(b.page, b.booking.Total) == nil
	}},
	{"disputes, and cancels", 1, func(b *buyer) bool {
		b.meddled, b.weeksLater = true, []func(string) error{b.WinDispute, b.LoseDispute}[b.random.IntN(2)]
		return b.buys() && b.Dispute(b.page) == nil && b.cancels()
	}},
}

func (b *buyer) call(method, path string, body any) bool {
	return b.server.call(method, "/v1/bookings/"+b.booking.ID.String()+path, body, &b.booking)
}

func (b *buyer) checksOut() bool {
	account := []string{stripe, razorpay}[b.random.IntN(2)]
	var started booking.Started
	checkout := booking.Checkout{Provider: account, Total: &b.booking.Total}
	ok := b.server.call("POST", "/v1/bookings/"+b.booking.ID.String()+"/payments", checkout, &started)
	b.Fake, b.page = b.accounts[account].Fake, started.URL
	return ok
}

// buys pays, and reloads the booking until its hold has ended one way or another.
func (b *buyer) buys() bool {
	if b.Pay(b.page) != nil {
		return false
	}
	for wait := 50 * time.Millisecond; b.booking.Status == booking.Pending; wait = min(2*wait, time.Second) {
		if time.Sleep(wait); !b.call("GET", "", nil) {
			break
		}
	}
	b.gotTickets = b.booking.Status == booking.Confirmed
	return b.gotTickets
}

func (b *buyer) cancels(seats ...string) bool {
	return b.call("POST", "/cancel", booking.Cancellation{Seats: seats})
}
