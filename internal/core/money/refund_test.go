package money_test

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
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/pricing"
)

// refunds is a refund policy that always gives one amount.
type refunds int64

func (r refunds) Refund(pricing.Cancellation) (int64, error) { return int64(r), nil }

// alike compares the sums of two refunds.
func alike(a, b money.Refund) bool {
	return a.Amount == b.Amount && a.Points == b.Points && a.Prepaid == b.Prepaid
}

func TestWhatACancellationRefunds(t *testing.T) {
	type cancellation = money.Cancellation
	// The first of two tickets is cancelled. It was paid for with 8.51 and 100 points, and the other with 10.00.
	for name, c := range map[string]struct {
		notice time.Duration
		change func(*cancellation)
		policy pricing.Refunds
		want   money.Refund
	}{
		"the longest notice that is met": {notice: 24 * time.Hour, want: money.Refund{Amount: 851, Points: 100}},
		"a half rounds up":               {notice: 23 * time.Hour, want: money.Refund{Amount: 426, Points: 50}},
		"nothing after the last tier":    {notice: time.Hour},
		"a manager's share, at any time": {
			change: func(c *cancellation) { c.Override = new(catalog.Percent(10)) },
			want:   money.Refund{Amount: 85, Points: 10},
		},
		"all after a move": {
			change: func(c *cancellation) { c.Booking.Moves = &booking.Moves{RefundUntil: start.Add(time.Hour)} },
			want:   money.Refund{Amount: 851, Points: 100},
		},
		"all that is left if the cinema cancels": {
			change: func(c *cancellation) {
				c.ByCinema, c.Lines = true, money.Pointers(c.Booking.Lines)
				addRefund(c.Order, 500)
			},
			want: money.Refund{Amount: 1351, Points: 100},
		},
		"no more than is left": {
			notice: 24 * time.Hour, change: func(c *cancellation) { addRefund(c.Order, 1800) },
			want: money.Refund{Amount: 51, Points: 100},
		},
		"less what went back before a restore": {
			notice: 24 * time.Hour, change: func(c *cancellation) { private.Of(c.Order.Purchase()).Prepaid = 300 },
			want: money.Refund{Amount: 551, Points: 100, Prepaid: 300},
		},
		"in whole steps through a provider": {
			notice: 24 * time.Hour, change: func(c *cancellation) { c.Cinema.Currency = "KWD" },
			want: money.Refund{Amount: 850, Points: 100},
		},
		"but exactly in cash": {
			notice: 24 * time.Hour, change: func(c *cancellation) { c.Cinema.Currency, c.Order.Purchase().Provider = "KWD", booking.Cash },
			want: money.Refund{Amount: 851, Points: 100},
		},
		"a policy gives no more than was paid": {policy: refunds(5000), want: money.Refund{Amount: 851, Points: 100}},
		"and no less than nothing":             {policy: refunds(-1)},
	} {
		lines := tickets(951, 1000)
		lines[0].Points = 100
		cancelled := cancelling(paid("stripe", lines), showIn("GBP"), c.notice)
		cancelled.Lines = cancelled.Lines[:1]
		if c.change != nil {
			c.change(&cancelled)
		}
		if c.policy == nil {
			c.policy = pricing.Standard{}
		}
		if got, err := money.RefundFor(cancelled, c.policy); err != nil || !alike(got, c.want) {
			t.Errorf("%s: got %+v, %v, want %+v", name, got, err, c.want)
		}
	}
	_, err := money.RefundFor(cancelling(paid("stripe", tickets(851)), showIn("GBP"), 0), pricing.Standard{})
	if !errors.Is(err, fault.CancellationClosed) {
		t.Errorf("once the show has begun: got %v", err)
	}
}

func TestPartRefundsInAnyOrderAddUpToTheWhole(t *testing.T) {
	forRandomSales(t, func(s sale) error {
		// A provider's refunds are each rounded to the step, so there this holds only where the step is 1.
		provider := booking.Cash
		if s.step == 1 {
			provider = "stripe"
		}
		notice := []time.Duration{time.Hour, 3 * time.Hour, 48 * time.Hour}[s.IntN(3)]
		c := cancelling(paid(provider, s.lines), s.Show, notice)
		if s.IntN(3) == 0 {
			c.Override = new(catalog.Percent(s.IntN(101)))
		}
		whole, err := money.RefundFor(c, pricing.Standard{})
		total, spent := money.Total(s.lines)
		inFull := c.Override == nil && notice == 48*time.Hour
		if err != nil || inFull && !alike(whole, money.Refund{Amount: total, Points: spent}) {
			return errors.Join(err, fmt.Errorf("the whole refund is %+v", whole))
		}
		var parts money.Refund
		for _, i := range s.Perm(len(s.lines)) {
			c.Lines = money.Pointers(c.Booking.Lines[i : i+1])
			r, err := money.RefundFor(c, pricing.Standard{})
			if err != nil || r.Amount < 0 || r.Amount > s.lines[i].Paid() || r.Points < 0 || r.Points > s.lines[i].Points {
				return errors.Join(err, fmt.Errorf("line %d refunds %+v", i, r))
			}
			addRefund(c.Order, r.Amount)
			parts.Amount += r.Amount
			parts.Points += r.Points
		}
		if recorded, _ := money.RefundTotals(c.Order.Refunds, ""); !alike(parts, whole) || recorded != whole.Amount {
			return fmt.Errorf("the parts make %+v, with %d recorded, and the whole is %+v", parts, recorded, whole)
		}
		return nil
	})
}

func TestACancelledShowMakesUpWhatEarlierRefundsLeft(t *testing.T) {
	forRandomSales(t, func(s sale) error {
		total, _ := money.Total(s.lines)
		o, first := confirmed(s.lines), s.Int64N(total+1)
		addPayment(o, "stripe", first)
		addPayment(o, booking.Cash, total-first)
		var refunded int64
		for n, i := range s.Perm(len(s.lines)) {
			c := cancelling(o, s.Show, time.Duration(1+s.IntN(48))*time.Hour)
			c.ByCinema = n == len(s.lines)-1
			if !c.ByCinema {
				c.Lines = c.Lines[i : i+1]
			}
			r, err := money.RefundFor(c, pricing.Standard{})
			if err != nil || r.Amount < 0 {
				return errors.Join(err, fmt.Errorf("line %d refunds %+v", i, r))
			}
			money.Owe(c.Lines, r)
			addRefund(o, r.Amount)
			refunded += r.Amount
		}
		if refunded != total || o.Refundable(&o.Payments[0]) != 0 || o.Refundable(&o.Payments[1]) != 0 {
			return fmt.Errorf("%d of %d went back: %+v", refunded, total, o.Refunds)
		}
		return nil
	})
}

func TestABookingIsNotRefundedOutOfTheRestOfItsOrder(t *testing.T) {
	// The booking cost 200, and 200 of the order has gone back at the provider.
	for name, c := range map[string]struct {
		other         []booking.Line
		own           []booking.Line
		prepaid, want int64
	}{
		"alone":                            {},
		"beside a gift card":               {own: []booking.Line{giftCard(500)}},
		"beside another, which bore half":  {other: tickets(200), want: 100},
		"for a cancellation that was lost": {other: tickets(200), prepaid: 200},
	} {
		for _, byCinema := range []bool{false, true} {
			o := confirmed(tickets(200), c.other)
			o.Lines = slices.Clone(c.own)
			private.Of(addPayment(o, "stripe", money.KeptOf(money.SoldLines(o)))).Prepaid = c.prepaid
			addRefund(o, 200)
			money.Rebalance(o)
			cancelled := cancelling(o, showIn("GBP"), 48*time.Hour)
			cancelled.ByCinema = byCinema
			if got, err := money.RefundFor(cancelled, pricing.Standard{}); err != nil || got.Amount != c.want {
				t.Errorf("%s, by the cinema %t: got %+v, %v, want %d", name, byCinema, got, err, c.want)
			}
		}
	}
}

func TestARefundComesFromTheEarliestPaymentThatBoughtTheTickets(t *testing.T) {
	o := &booking.Order{}
	addPayment(o, "stripe", 900).Unused = booking.WrongAmount
	card, cash := addPayment(o, booking.Card, 800).ID, addPayment(o, booking.Cash, 200).ID
	addRefund(o, 300)
	for amount, want := range map[int64][]money.Source{
		0:    nil,
		500:  {{Payment: card, Amount: 500}},
		600:  {{Payment: card, Amount: 500}, {Payment: cash, Amount: 100}},
		5000: {{Payment: card, Amount: 500}, {Payment: cash, Amount: 200}},
	} {
		if got := money.RefundSources(o, amount); !slices.Equal(got, want) {
			t.Errorf("%d: got %v, want %v", amount, got, want)
		}
	}
}

func TestARefundTurnsNoInvoiceOrGiftCardIntoMoney(t *testing.T) {
	// Cash, a gift card, Stripe and an invoice have paid 100 each, in that order.
	for name, c := range map[string]struct {
		change func(*booking.Order)
		amount int64
		want   string
	}{
		"the gift card first": {nil, 60, "gift-card 60"},
		"then the invoice":    {nil, 150, "gift-card 100, invoice 50"},
		"then the earliest":   {nil, 900, "gift-card 100, invoice 100, cash 100, stripe 100"},
		"a settled invoice is money": {
			func(o *booking.Order) { o.Payments[3].Method = "UPI" }, 350, "gift-card 100, cash 100, stripe 100, UPI 50",
		},
		"a part payment has bought nothing": {func(o *booking.Order) { o.Payments[1].Part = true }, 150, "invoice 100, cash 50"},
		"what has gone back is left out":    {func(o *booking.Order) { addRefund(o, 130) }, 100, "invoice 70, cash 30"},
		"unless its refund is void": {
			func(o *booking.Order) { addRefund(o, 100); o.Refunds[0].Status = booking.RefundVoid }, 100, "gift-card 100",
		},
	} {
		o := &booking.Order{}
		for _, provider := range []string{booking.Cash, booking.Gift, "stripe", booking.External} {
			addPayment(o, provider, 100)
		}
		o.Payments[3].Method = booking.Invoice
		if c.change != nil {
			c.change(o)
		}
		var sources []string
		for _, source := range money.RefundSources(o, c.amount) {
			sources = append(sources, fmt.Sprint(o.Payment(source.Payment).Tender(), " ", source.Amount))
		}
		if got := strings.Join(sources, ", "); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestPointsAreEarnedOnTheMoneyThatIsKept(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*booking.Order)
		want   int64
	}{
		"a sale":             {func(*booking.Order) {}, 300},
		"a cancelled ticket": {func(o *booking.Order) { o.Bookings[0].Lines[0].Cancelled = true }, 200},
		"a refund":           {func(o *booking.Order) { addRefund(o, 500) }, 250},
		"a dispute":          {func(o *booking.Order) { o.Purchase().Disputed = 5000 }, 0},
		"a test":             {func(o *booking.Order) { o.Bookings[0].Test = true }, 0},
	} {
		o := paid("stripe", tickets(1000, 2000))
		c.change(o)
		b := o.Bookings[0]
		b.Loyalty, b.Payments, b.Refunds = 10, o.Payments, o.Refunds
		if got := money.PointsEarned(b); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
