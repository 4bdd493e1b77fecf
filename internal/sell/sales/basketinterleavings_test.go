package sales_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
)

var (
	overTwoShows = stage{scheduler: scheduler{grain: wholeLocks}, buyers: 2, twoShows: true}
	overOneCard  = stage{scheduler: scheduler{shared: "allowances"}, buyers: 2, twoShows: true}
)

// holdAtBoth holds a seat at the server's show and at the matinee.
func (s server) holdAtBoth(c access.Caller, seat string) (here, there booking.ID) {
	s.Helper()
	return s.hold(c, seat).is(booking.Pending).ID, s.selling(s.Matinee).hold(c, seat).is(booking.Pending).ID
}

func (s server) basket(c access.Caller, holds ...booking.ID) booking.ID {
	s.Helper()
	o, err := s.Sales.Place(s.Context(), c, s.Cinema, &booking.OrderRequest{Bookings: holds})
	s.Must(err)
	return o.ID
}

// payTowards reports some rupees for an order.
func (s server) payTowards(c access.Caller, id booking.ID, rupees int64) answer {
	report := booking.Report{ID: fmt.Sprint(rupees, "-for-", id), Status: booking.PaymentSuccess, Amount: rupees * 100}
	return s.orderAnswer(s.Sales.Report(s.Context(), c, access.Order(id), report))
}

// orderAnswer lets an order's first booking stand for it.
func (s server) orderAnswer(o *sales.Order, err error) answer {
	if err != nil {
		return s.answer(nil, err)
	}
	return s.answer(o.Bookings[0], nil)
}

func TestInEveryOrderTwoBasketsOverOppositeShowsAreBothConfirmed(t *testing.T) {
	overTwoShows.expect(t, func(s []server) []func() answer {
		here, there := s[0].holdAtBoth(first, "A1")
		one := s[0].basket(first, here, there)
		here, there = s[1].holdAtBoth(second, "A2")
		other := s[1].basket(second, there, here)
		return []func() answer{
			func() answer { return s[0].payTowards(first, one, 400) },
			func() answer { return s[1].payTowards(second, other, 400) },
		}
	}, "confirmed, confirmed | A1:first:confirmed A2:second:confirmed | A1:first:confirmed A2:second:confirmed")
}

func TestInEveryOrderTwoHoldsGoIntoOnlyOneOfTwoOppositeBaskets(t *testing.T) {
	overTwoShows.expect(t, func(s []server) []func() answer {
		here, there := s[0].holdAtBoth(first, "A1")
		place := func(s server, holds ...booking.ID) func() answer {
			return func() answer {
				return s.orderAnswer(s.Sales.Place(s.Context(), first, s.Cinema, &booking.OrderRequest{Bookings: holds}))
			}
		}
		return []func() answer{place(s[0], here, there), place(s[1], there, here)}
	},
		"pending, in-another-order | A1:first:pending | A1:first:pending",
		"in-another-order, pending | A1:first:pending | A1:first:pending")
}

// A part payment has given the basket until 600 s. The rest comes at 599 s, while on another server it is 600 s.
// That one sees only the matinee, which is not the show that the order began at.
func TestInEveryOrderTheLastPartConfirmsAllOrEveryPartGoesBack(t *testing.T) {
	overTwoShows.expect(t, func(s []server) []func() answer {
		here, there := s[0].holdAtBoth(first, "A1")
		id := s[0].basket(first, here, there)
		expectDeadline(s[0].TB, s[0].payTowards(first, id, 150).is(booking.Pending), 600)
		s[0].at(599)
		s[1].at(600)
		return []func() answer{
			func() answer { return s[0].payTowards(first, id, 250) },
			func() answer { return s[1].selling(s[1].Matinee).hold(second, "A1") },
		}
	},
		"confirmed, seats-taken | A1:first:confirmed | A1:first:confirmed",
		"hold-expired, pending |  | A1:second:pending owed:hold-expired owed:hold-expired")
}

// oneCardTwice spends a card of 300 rupees on two seats at 200. They are at different shows, so no show's lock guards the card.
func oneCardTwice(s []server) []func() answer {
	sale := sales.Tendered{Method: booking.Cash, Amount: 300_00, Balance: 300_00}
	sold, err := s[0].Sales.Sell(s[0].Context(), staff, s[0].Cinema, &booking.OrderRequest{GiftCards: []int64{sale.Amount}}, sale)
	s[0].Must(err)
	spend := func(s server, c access.Caller) func() answer {
		b := s.hold(c, "A1").is(booking.Pending)
		return func() answer {
			started, err := s.Payments.Start(s.Context(), c, access.OrderOf(b.ID), booking.Checkout{GiftCard: sold.GiftCards[0].Code})
			return s.answer(started.Booking, err)
		}
	}
	return []func() answer{spend(s[0], first), spend(s[1].selling(s[1].Matinee), second)}
}

func TestInEveryOrderOneCardInTwoCheckoutsPaysNoMoreThanItHas(t *testing.T) {
	overOneCard.expect(t, oneCardTwice,
		"confirmed, pending | A1:first:confirmed card:200 | A1:second:pending card:100",
		"pending, confirmed | A1:first:pending card:100 | A1:second:confirmed card:200")
}

// This is the twin of the test above, without the statement that locks the card. On SQLite the file's lock would cover for it.
func TestWithoutItsLockACardIsSpentTwiceInSomeOrders(t *testing.T) {
	t.Parallel()
	unlocked, doubles := overOneCard, 0
	unlocked.grain = wholeLocks
	unlocked.omit = func(call testengine.Call) bool { return call.Kind == testengine.Write && call.Text == "allowances" }
	orders := unlocked.play(t, open(t, testdb.Postgres(t), "", app.Config{}), oneCardTwice, func(_, outcome string) {
		if strings.Count(outcome, "card:200") == 2 {
			doubles++
		}
	})
	if doubles == 0 || doubles == orders {
		t.Errorf("the card paid twice in %d of %d orders", doubles, orders)
	}
}
