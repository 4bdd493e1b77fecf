package payments_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

const bar = `add_ons = [{ name = "Popcorn", price = "100", tax = 5 }, { name = "Cola", price = "50", tax = 28 }]
tax = 18
tenders = ["cash", "card", "UPI", "invoice"]`

func (c *cinema) venue() catalog.ID { return c.Show(c.Evening).Cinema.ID }

func (c *cinema) place(r booking.OrderRequest) booking.ID {
	c.Helper()
	o, err := c.Sales.Place(c.Context(), staff, c.venue(), &r)
	c.Must(err)
	return o.ID
}

// basket is a seat at each show and some popcorn, for 500 rupees.
func (c *cinema) basket(seat string) (id booking.ID, evening, matinee *booking.Booking) {
	c.Helper()
	evening, matinee = c.Hold(seat), c.HoldAt(c.Matinee, booking.Request{Seats: []string{seat}})
	return c.place(booking.OrderRequest{Bookings: []booking.ID{evening.ID, matinee.ID}, AddOns: map[string]int64{"popcorn": 1}}), evening, matinee
}

func (c *cinema) order(id booking.ID) *sales.Order {
	c.Helper()
	o, err := c.Sales.Order(c.Context(), staff, access.Order(id))
	c.Must(err)
	return o
}

func (c *cinema) tryPay(id booking.ID, checkout booking.Checkout) (booking.Started, error) {
	return c.Payments.Start(c.Context(), staff, access.Order(id), checkout)
}

func (c *cinema) pageFor(id booking.ID) string {
	c.Helper()
	started, err := c.tryPay(id, booking.Checkout{Provider: c.account})
	c.Must(err)
	return started.URL
}

func (c *cinema) spend(id booking.ID, code string) {
	c.Helper()
	_, err := c.tryPay(id, booking.Checkout{GiftCard: code})
	c.Must(err)
}

func (c *cinema) tender(id booking.ID, method string, rupees int64) *sales.Order {
	c.Helper()
	o, err := c.Sales.Take(c.Context(), cashier, access.Order(id), sales.Tendered{Method: method, Amount: rupees * 100, Balance: c.order(id).BalanceDue})
	c.Must(err)
	return o
}

func (c *cinema) cardFor(rupees int64) string {
	c.Helper()
	return c.tender(c.place(booking.OrderRequest{GiftCards: []int64{rupees * 100}}), booking.Cash, rupees).GiftCards[0].Code
}

func (c *cinema) leftOn(code string, rupees int64) {
	c.Helper()
	key, found := rules.CardKey(code), map[string]*rules.Allowance{}
	c.Must(sqldb.Transact(c.Context(), c.Store.DB(), sqldb.Snapshot, func(tx sqldb.Tx) error {
		return errors.Join(allowancestore.Read(c.Context(), tx, []string{key}, false, found), allowancestore.ReadCards(c.Context(), tx, []string{key}, found))
	}))
	c.Equal("the card's balance", found[key].CardBalance(booking.ID{}, c.Clock.Now()), rupees*100)
}

// expectOrder takes the status and total, any balance, the bookings' statuses and the refunds by tender, in rupees.
func (c *cinema) expectOrder(id booking.ID, want string) {
	c.Helper()
	o := c.order(id)
	got := fmt.Sprint(o.Status, " ", o.Total/100)
	if o.BalanceDue != 0 {
		got += fmt.Sprintf(", %d due", o.BalanceDue/100)
	}
	got += " |"
	for _, b := range o.Bookings {
		got += " " + string(b.Status)
	}
	for _, r := range o.Refunds {
		got += fmt.Sprintf(" | %s %d %s", r.Status, r.Amount/100, o.Payment(r.Payment).Tender())
	}
	c.Equal("the order", strings.TrimSuffix(got, " |"), want)
}

func TestABasketIsPaidOnceAndRefundedToItsTenders(t *testing.T) {
	atEach(t, bar, func(c *cinema) {
		code := c.cardFor(300)
		id, evening, matinee := c.basket("A1")
		c.spend(id, strings.ToLower(strings.ReplaceAll(code, "-", " ")))
		c.expectOrder(id, "pending 500, 200 due | pending pending")
		c.leftOn(code, 0)
		c.Must(c.Pay(c.pageFor(id)))
		c.server().wait(poll)
		c.expectOrder(id, "confirmed 500 | confirmed confirmed")
		c.Equal("the order of each booking", []booking.ID{c.Reload(evening).Order, c.Reload(matinee).Order}, []booking.ID{id, id})

		c.Equal("the refund for one show", c.Cancel(matinee).RefundTotal, 20000)
		c.leftOn(code, 200)
		_, err := c.Sales.CancelShow(c.Context(), staff, c.Evening)
		c.Must(err)
		c.wait(0)
		c.expectOrder(id, "cancelled 500 | cancelled cancelled | paid 200 gift-card | paid 100 gift-card | paid 200 "+c.account)
		c.leftOn(code, 300)
	})
}

func TestABasketLapsesWholeAndReturnsItsPartPayments(t *testing.T) {
	atStripe(t, bar, func(c *cinema) {
		code := c.cardFor(100)
		id, _, _ := c.basket("A1")
		c.spend(id, code)
		c.tender(id, "upi", 150)
		c.Clock.Set(c.order(id).ExpiresAt)
		c.leftOn(code, 100) // before any worker has run
		c.wait(0)
		c.expectOrder(id, "expired 500 | expired expired | paid 100 gift-card | due 150 UPI")
		c.Equal("what is due by hand", c.listed("due"), []int64{15000})

		late := booking.Report{ID: "late", Status: booking.PaymentSuccess, Amount: 25000}
		_, err := c.Sales.Report(c.Context(), staff, access.Order(id), late)
		c.Refused(err, fault.HoldExpired)
		c.Equal("what is due by hand", c.listed("due"), []int64{15000, 25000})
	})
}

func TestTheHoldsOfABasketShareTheEarliestDeadlineAndEndTogether(t *testing.T) {
	atStripe(t, bar, func(c *cinema) {
		first := c.HoldAt(c.Matinee, booking.Request{Seats: []string{"A1"}})
		c.wait(time.Minute)
		second := c.Hold("A1")
		id := c.place(booking.OrderRequest{Bookings: []booking.ID{second.ID, first.ID}})
		c.Equal("the later hold's deadline", c.Reload(second).ExpiresAt, first.ExpiresAt)
		c.tender(id, booking.Cash, 50)
		_, err := c.Sales.CancelShow(c.Context(), staff, c.Matinee)
		c.Must(err)
		c.wait(0)
		c.Equal("the seat at the other show", c.status(c.Evening, "A1"), booking.Available)
		c.expectOrder(id, "cancelled 400 | cancelled cancelled | due 50 cash")
	})
}

func TestAHoldCanLeaveABasket(t *testing.T) {
	atStripe(t, bar, func(c *cinema) {
		id, evening, matinee := c.basket("A1")
		page := c.pageFor(id)
		c.Equal("the hold that the order is named after", c.Cancel(evening).Status, booking.Cancelled)
		c.wait(0)
		c.Equal("whether the old page takes money", c.Pay(page) == nil, false)
		_, err := c.tryCheckout(evening, booking.Checkout{Provider: c.account})
		c.Refused(err, fault.BookingCancelled)
		c.Change(matinee, booking.Request{Seats: []string{"B1"}})
		c.Must(c.Pay(c.pageFor(id)))
		c.wait(poll)
		c.expectOrder(id, "confirmed 450 | confirmed")
	})
}

func TestAHoldThatHasLeftABasketHasNoSayInItsPayment(t *testing.T) {
	atStripe(t, bar, func(c *cinema) {
		id, _, matinee := c.basket("A1")
		c.Cancel(matinee)
		left := access.OrderOf(matinee.ID)
		_, err := c.Sales.Report(c.Context(), staff, left, booking.Report{ID: "declined", Status: booking.PaymentFailed})
		c.Must(err)
		c.expectOrder(id, "pending 300, 300 due | pending")

		c.Must(c.Pay(c.pageFor(id)))
		_, err = c.Payments.Recheck(c.Context(), staff, left)
		c.Must(err)
		c.expectOrder(id, "confirmed 300 | confirmed")
	})
}

func TestABasketThatWasPaidWhileUsherWasDownIsBookedAgain(t *testing.T) {
	atStripe(t, bar, func(c *cinema) {
		id, _, _ := c.basket("A1")
		c.Must(c.Pay(c.pageFor(id)))
		c.wait(time.Hour)
		c.expectOrder(id, "expired 500 | expired expired")
		c.expectOrder(c.order(id).RebookedAs, "confirmed 500 | confirmed confirmed")
	})
}

func TestAnOrderIsRefusedWithItsCause(t *testing.T) {
	atStripe(t, bar, func(c *cinema) {
		mine, theirs := c.holdFor("me", booking.Request{Seats: []string{"A1"}}), c.holdFor("you", booking.Request{Seats: []string{"A2"}})
		refuse := func(caller access.Caller, r booking.OrderRequest, want fault.Code, phrase string) {
			c.Helper()
			_, err := c.Sales.Place(c.Context(), caller, c.venue(), &r)
			c.Refused(err, want, phrase)
		}
		both := booking.OrderRequest{Bookings: []booking.ID{mine.ID, theirs.ID}}
		refuse(staff.For("me"), both, fault.NotFound, "this buyer has no booking")
		refuse(staff, both, fault.Invalid, "another buyer's")
		refuse(staff, booking.OrderRequest{}, fault.Invalid, "empty")
		refuse(staff, booking.OrderRequest{Bookings: []booking.ID{mine.ID, mine.ID}}, fault.Invalid, "twice")
		refuse(staff, booking.OrderRequest{GiftCards: []int64{-5}}, fault.Invalid, "a gift card can be for")
		refuse(access.Public("198.51.100.7"), booking.OrderRequest{GiftCards: []int64{50000}}, fault.Invalid, "does not sell gift cards online")
		id, _, matinee := c.basket("A3")
		refuse(staff, booking.OrderRequest{Bookings: []booking.ID{matinee.ID}}, fault.InAnotherOrder, id.String())

		_, err := c.Sales.Report(c.Context(), staff, access.Order(id), booking.Report{ID: "much", Status: booking.PaymentSuccess, Amount: 60000})
		c.Refused(err, fault.WrongAmount)
		_, err = c.TryConfirm(matinee) // a booking's own route takes no part payment
		c.Refused(err, fault.WrongAmount)
		c.expectOrder(id, "pending 500, 500 due | pending pending | due 600 external | due 200 external")
	})
}

func TestABarSaleIsOneCommitAndARetryIsTheSameSale(t *testing.T) {
	atStripe(t, bar, func(c *cinema) {
		drinks, cash := &booking.OrderRequest{AddOns: map[string]int64{"Cola": 3}}, sales.Tendered{Method: "Cash", Amount: 15000, Balance: 15000}
		sold, err := c.Sales.Sell(c.Context(), cashier.WithKey("tap"), c.venue(), drinks, cash)
		c.Must(err)
		again, err := c.server().Sales.Sell(c.Context(), cashier.WithKey("tap"), c.venue(), drinks, cash)
		c.Must(err)
		c.Equal("the retry's order", again.ID, sold.ID)
		_, err = c.Sales.Sell(c.Context(), cashier, c.venue(), drinks, sales.Tendered{Method: "Cash", Amount: 100, Balance: 100})
		c.Refused(err, fault.AmountChanged)
		c.Equal("the orders", c.Count("orders"), 1)

		one := booking.OrderCancellation{AddOns: map[string]int64{"cola": 1}}
		_, err = c.Sales.CancelOrder(c.Context(), cashier, sold.ID, one)
		c.Refused(err, fault.CancellationClosed, "collected")
		one.Override = new(catalog.Percent(100))
		o, err := c.Sales.CancelOrder(c.Context(), cashier, sold.ID, one)
		c.Must(err)
		_, err = c.Payments.MarkPaid(c.Context(), cashier, o.Refunds[0].ID, "")
		c.Must(err)
		_, err = c.Sales.CorrectTender(c.Context(), cashier, o.Payments[0].ID, "upi")
		c.Must(err)
		c.Equal("the tills", slices.Sorted(slices.Values(c.tills())), []string{"UPI/7 150", "cash/7 -50"})
	})
}

func TestAnInvoiceGivesTicketsAtOnceAndIsPaidLater(t *testing.T) {
	atStripe(t, bar, func(c *cinema) {
		b := c.Hold("A1", "A2", "A3")
		_, err := c.Sales.Collect(c.Context(), cashier, b.ID, booking.Invoice, b.Total)
		c.Refused(err, fault.Invalid, "name")
		c.Change(b, booking.Request{Name: new("Hill School")})
		o := c.tender(b.ID, booking.Invoice, 600)
		c.Cancel(b, "A3")
		c.expectOrder(b.ID, "confirmed 600 | confirmed | paid 200 invoice")
		c.Equal("the invoices of 400", c.Count("payments WHERE invoiced = 40000"), 1)
		_, err = c.Sales.CorrectTender(c.Context(), cashier, o.Payments[0].ID, booking.Card)
		c.Must(err)
		_, err = c.Sales.CorrectTenderFrom(c.Context(), cashier, o.Payments[0].ID, booking.Invoice, booking.Cash)
		c.Refused(err, fault.AlreadyPaid, "changed meanwhile")
		c.Equal("the invoices left", c.Count("payments WHERE invoiced > 0"), 0)
		c.Equal("what came by card", c.Count("ledger WHERE method = 'card' AND amount = 40000"), 1)
	})
}

func TestSnacksAreAddedToPaidTickets(t *testing.T) {
	atStripe(t, bar, func(c *cinema) {
		b, _ := c.buy("A1")
		add := func() {
			_, err := c.Sales.ChangeOrder(c.Context(), staff, access.Order(b.ID), &booking.OrderRequest{AddOns: map[string]int64{"Cola": 2}})
			c.Must(err)
			c.expectOrder(b.ID, "confirmed 300, 100 due | confirmed")
		}
		add()
		c.wait(time.Hour)
		c.expectOrder(b.ID, "confirmed 200 | confirmed")
		add()
		c.Must(c.Pay(c.pageFor(b.ID)))
		c.wait(poll)
		c.Equal("the booking's total", c.Reload(b).Total, 30000)

		_, err := c.Sales.HandOver(c.Context(), cashier, access.OrderOf(b.ID), true)
		c.Must(err)
		_, err = c.Sales.HandOver(c.Context(), cashier, access.OrderOf(b.ID), true)
		c.Refused(err, fault.AlreadyCollected)
		c.Equal("the refund, without the drinks", c.Cancel(b).RefundTotal, 20000)
	})
}

func TestACardIsFrozenWhileItsOwnPaymentIsTakenBack(t *testing.T) {
	atStripe(t, bar, func(c *cinema) {
		c.listen()
		id := c.place(booking.OrderRequest{GiftCards: []int64{30000}})
		c.Equal("the code before it is paid for", c.order(id).Lines[0].GiftCard.Code, "")
		page := c.pageFor(id)
		c.Must(c.Pay(page))
		c.wait(0)
		code := c.order(id).GiftCards[0].Code

		_, err := c.tryPay(c.place(booking.OrderRequest{GiftCards: []int64{10000}}), booking.Checkout{GiftCard: code})
		c.Refused(err, fault.GiftCardRefused, "another gift card")
		basket, _, _ := c.basket("A1")
		c.spend(basket, code)
		c.Must(c.Dispute(page))
		c.wait(0)
		_, err = c.tryPay(basket, booking.Checkout{Provider: c.account})
		c.Refused(err, fault.GiftCardRefused, "taken off")
		c.expectOrder(basket, "pending 500, 500 due | pending pending | paid 300 gift-card")

		c.Must(c.WinDispute(page))
		c.wait(0)
		lone := c.Hold("A2")
		c.spend(lone.ID, code)
		c.expect(lone, "confirmed | success")
		_, err = c.Sales.CancelOrder(c.Context(), staff, id, booking.OrderCancellation{})
		c.Refused(err, fault.CancellationClosed, "has been used")
		c.Cancel(lone)
		_, err = c.Sales.CancelOrder(c.Context(), staff, id, booking.OrderCancellation{})
		c.Must(err)
		_, err = c.tryPay(basket, booking.Checkout{GiftCard: code})
		c.Refused(err, fault.GiftCardRefused, "frozen")
	})
}

func TestWhatAGiftCardLeavesCanAlwaysBePaid(t *testing.T) {
	atEach(t, bar, func(c *cinema) {
		card := c.place(booking.OrderRequest{GiftCards: []int64{19988}})
		o, err := c.Sales.Take(c.Context(), cashier, access.Order(card), sales.Tendered{Method: booking.Cash, Amount: 19988, Balance: 19988})
		c.Must(err)
		b := c.Hold("A1")
		c.spend(b.ID, o.GiftCards[0].Code)
		started, err := c.tryPay(b.ID, booking.Checkout{Provider: c.account})
		c.Must(err)
		c.Equal("the order, with 12 paise waived", []any{started.Order.Status, started.Order.Total}, "[confirmed 19988]")
	})
}

func TestAMoveUnseatsOneBookingOfAnOrderThatBeganAtAnotherShow(t *testing.T) {
	atStripe(t, bar, func(c *cinema) {
		id, _, _ := c.basket("A1")
		c.Must(c.Pay(c.pageFor(id)))
		c.wait(poll)
		var all []string
		for _, seat := range c.SeatMap(c.Matinee).Seats {
			all = append(all, seat.ID)
		}
		move := booking.Move{OutOfUse: all, Consent: booking.Consent{CancelUnseated: true}}
		preview, err := c.Moves.Move(c.Context(), staff, c.Matinee, move, true)
		c.Must(err)
		c.Equal("the refund in the preview", preview.Shows[0].Bookings[0].Refund, 20000)
		move.Preview = preview.Digest
		_, err = c.Moves.Move(c.Context(), staff, c.Matinee, move, false)
		c.Must(err)
		c.wait(0)
		c.expectOrder(id, "confirmed 500 | confirmed cancelled | paid 200 stripe")
	})
}

func TestACardIsFrozenAlthoughAnotherHasPaidForTheRestOfItsOrder(t *testing.T) {
	atStripe(t, bar, func(c *cinema) {
		c.listen()
		id := c.place(booking.OrderRequest{Bookings: []booking.ID{c.Hold("A1").ID}, GiftCards: []int64{10000}})
		c.spend(id, c.cardFor(500))
		page := c.pageFor(id)
		c.Must(c.Pay(page))
		c.wait(0)
		c.Must(c.Dispute(page))
		c.wait(0)
		_, err := c.tryPay(c.Hold("A2").ID, booking.Checkout{GiftCard: c.order(id).GiftCards[0].Code})
		c.Refused(err, fault.GiftCardRefused, "frozen")
	})
}
