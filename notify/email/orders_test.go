package email_test

import (
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testmail"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
)

var cashier = access.Staff(1, access.AllCinemas())

// mailing is a cinema that sends mail.
type mailing struct {
	*testapp.App
	inbox *testmail.Inbox
}

func eachMailing(t *testing.T, script func(mailing)) {
	testdb.Each(t, func(t *testing.T, db string) {
		inbox := testmail.Start(t)
		observer := testkit.Get(email.New(email.Config{URL: inbox.URL, From: "tickets@example.com"}))
		config := app.Config{Observers: map[string]notify.Observer{"email": observer}}
		a := testapp.Setup{Settings: "add_ons = [{name = \"popcorn\", price = 100}]", Config: config}.Open(t, db)
		script(mailing{a, inbox})
	})
}

// sent does the work that is due, which must send so many mails. Between them they have each phrase, or with "!" lack it.
func (m mailing) sent(count int, phrases ...string) {
	m.Helper()
	m.Wait(time.Second)
	var all string
	got := len(m.inbox.Messages)
	for range got {
		mail := m.inbox.Next(m)
		all += "To " + mail.To + "\n" + mail.Subject + "\n" + mail.Text
		for _, file := range append(mail.Inline, mail.Attachments...) {
			all += file.Name + "\n"
		}
	}
	m.Log(all)
	m.Equal("the number of mails", got, count)
	for _, phrase := range phrases {
		if text, absent := strings.CutPrefix(phrase, "!"); strings.Contains(all, text) == absent {
			m.Errorf("the mails fail %q", phrase)
		}
	}
}

// basket places an order for two shows and popcorn, ₹650 in all, and pays ₹100 of it by gift card.
func (m mailing) basket() *sales.Order {
	evening, matinee := m.Hold("B1"), m.HoldAt(m.Matinee, booking.Request{Seats: []string{"A1"}})
	o := testkit.Get(m.Sales.Place(m.Context(), cashier, m.Cinema, &booking.OrderRequest{
		Bookings: []booking.ID{evening.ID, matinee.ID}, AddOns: map[string]int64{"popcorn": 1}, Email: new(testapp.Email),
	}))
	card := testkit.Get(m.GiftCards.Issue(m.Context(), cashier, o.Venue, 10000))
	testkit.Get(m.Payments.Start(m.Context(), cashier, access.Order(o.ID), booking.Checkout{GiftCard: card.Code}))
	return o
}

func (m mailing) takeCash(id booking.ID, amount int64) {
	testkit.Get(m.Sales.Take(m.Context(), cashier, access.Order(id), sales.Tendered{Method: booking.Cash, Amount: amount, Balance: amount}))
}

func TestAnOrderGetsOneMailForEachStep(t *testing.T) {
	eachMailing(t, func(m mailing) {
		ctx, o := m.Context(), m.basket()
		m.sent(0)
		m.takeCash(o.ID, 55000)
		m.sent(1, "Your order: ", "Seat: B1", "Seat: A1", "1 × Popcorn", "Total: ₹650.00", "Paid by gift card ending", "Paid by cash: ₹550.00",
			m.Tickets.OrderLink(o.ID), "1-ticket-1.png", "2-ticket-1.png", "1-tickets.pdf", "2-tickets.pdf", "1-show.ics", "2-show.ics")

		testkit.Get(m.Sales.Resend(ctx, cashier, access.OrderOf(o.Bookings[1].ID), &booking.Request{}))
		m.sent(1, "Total of this booking: ₹200.00", "!650", "!550", "!B1")
		testkit.Get(m.Sales.Resend(ctx, cashier, access.Order(o.ID), &booking.Request{}))
		m.sent(1, "Total: ₹650.00")

		testkit.Get(m.Sales.ChangeOrder(ctx, cashier, access.Order(o.ID), &booking.OrderRequest{AddOns: map[string]int64{"popcorn": 2}}))
		m.takeCash(o.ID, 20000)
		m.sent(1, "We have added to your order", "extras for ₹200.00", "To collect: 2 × Popcorn", "Total: ₹850.00")

		testkit.Get(m.Sales.Exchange(ctx, cashier, o.Bookings[1].ID, booking.Swap{Show: m.Evening, To: []string{"B5"}}))
		m.Wait(time.Hour)
		m.sent(1, "exchange was not completed", "keep the tickets")
		testkit.Get(m.Sales.Exchange(ctx, cashier, o.Bookings[0].ID, booking.Swap{Show: m.Evening, To: []string{"A5"}}))
		m.sent(1, "Your tickets are exchanged", "You now have seat A5", "put ₹100.00 back on your gift card", "due a refund of ₹50.00", "3-show.ics")

		full := new(catalog.Percent(100))
		testkit.Get(m.Sales.CancelOrder(ctx, cashier, o.ID, booking.OrderCancellation{Lines: []int{0}, Override: full}))
		m.sent(1, "Part of your order is cancelled", "cancelled 1 × Popcorn", "due a refund of ₹100.00")
	})
}

func TestWhatGoesBackIsToldByTender(t *testing.T) {
	eachMailing(t, func(m mailing) {
		m.basket()
		m.Wait(time.Hour)
		m.sent(2, "Your order was not completed", "rest was not paid in time", "put ₹100.00 back on your gift card", "!no payment", "!contact us")

		o := m.basket()
		m.takeCash(o.ID, 55000)
		m.sent(1)
		testkit.Get(m.Sales.Cancel(m.Context(), cashier, o.Bookings[1].ID, booking.Cancellation{Override: new(catalog.Percent(100))}))
		m.sent(1, "put ₹100.00 back on your gift card", "due a refund of ₹100.00")
	})
}

func TestEachRecipientGetsOnlyTheirCardAndIsRetriedAlone(t *testing.T) {
	eachMailing(t, func(m mailing) {
		o := testkit.Get(m.Sales.Sell(m.Context(), cashier, m.Cinema, &booking.OrderRequest{
			GiftCards:  []int64{50000, 20000, 100},
			Recipients: []booking.Recipient{{Email: "one@example.com", Message: "Happy <birthday>"}, {Email: "two@example.com"}},
		}, sales.Tendered{Method: booking.Cash, Amount: 70100, Balance: 70100}))
		m.sent(2, "To one@", "To two@", "Happy <birthday>", "₹500.00", o.GiftCards[0].Code, o.GiftCards[1].Code, "gift-card.pdf",
			"!"+o.GiftCards[2].Code, "!"+o.ID.String(), "!/orders/")

		m.inbox.Refuse(testmail.AtRecipient, 550, 5, 1, 1) // the buyer's address, which must not hold up the recipient's
		m.inbox.Refuse(testmail.AtRecipient, 451)
		o = testkit.Get(m.Sales.Sell(m.Context(), cashier, m.Cinema, &booking.OrderRequest{
			GiftCards: []int64{100}, Recipients: []booking.Recipient{{Email: "one@example.com"}}, Email: new(testapp.Email),
		}, sales.Tendered{Method: booking.Cash, Amount: 100, Balance: 100}))
		m.Wait(time.Second)
		m.Wait(time.Hour)
		m.sent(1, "To one@")

		testkit.Get(m.Sales.CancelOrder(m.Context(), cashier, o.ID, booking.OrderCancellation{}))
		m.sent(1, "To "+testapp.Email, "Your order is cancelled", "the gift card ending in", "due a refund of ₹1.00")
	})
}
