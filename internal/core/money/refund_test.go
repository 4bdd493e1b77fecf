//go:build ignore

package money_test

import (
	"errors"
	"fmt"
	"slices"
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
			change: func(c *cancellation) { c.ByCinema = true; addRefund(c.Booking, 500) },
			want:   money.Refund{Amount: 1351, Points: 100},
		},
		"no more than is left": {
			notice: 24 * time.Hour, change: func(c *cancellation) { addRefund(c.Booking, 1800) },
			want: money.Refund{Amount: 51, Points: 100},
		},
		"less what went back before a restore": {
			notice: 24 * time.Hour, change: func(c *cancellation) { private.Of(c.Booking.Purchase()).Prepaid = 300 },
			want: money.Refund{Amount: 551, Points: 100, Prepaid: 300},
		},
		"in whole steps through a provider": {
			notice: 24 * time.Hour, change: func(c *cancellation) { c.Show = showIn("KWD") },
			want: money.Refund{Amount: 850, Points: 100},
		},
		"but exactly in cash": {
			notice: 24 * time.Hour, change: func(c *cancellation) { c.Show, c.Booking.Purchase().Provider = showIn("KWD"), booking.Cash },
			want: money.Refund{Amount: 851, Points: 100},
		},
		"a policy gives no more than was paid": {policy: refunds(5000), want: money.Refund{Amount: 851, Points: 100}},
		"and no less than nothing":             {policy: refunds(-1)},
	} {
		lines := tickets(951, 1000)
		lines[0].Points = 100
		cancelled := cancellation{Show: showIn("GBP"), Booking: paid("stripe", lines), Lines: lines[:1], At: start.Add(-c.notice)}
		if c.change != nil {
			c.change(&cancelled)
		}
		if c.policy == nil {
			c.policy = pricing.Standard{}
		}
		if got, err := money.RefundFor(cancelled, c.policy); err != nil || got != c.want {
			t.Errorf("%s: got %+v, %v, want %+v", name, got, err, c.want)
		}
	}
	b := paid("stripe", tickets(851))
	_, err := money.RefundFor(cancellation{Show: showIn("GBP"), Booking: b, Lines: b.Lines, At: start}, pricing.Standard{})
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
		c := money.Cancellation{Show: s.Show, Booking: paid(provider, s.lines), Lines: s.lines, At: start.Add(-notice)}
		if s.IntN(3) == 0 {
			c.Override = new(catalog.Percent(s.IntN(101)))
		}
		whole, err := money.RefundFor(c, pricing.Standard{})
		total, spent := money.Total(s.lines)
		inFull := c.Override == nil && notice == 48*time.Hour
		if err != nil || inFull && whole != (money.Refund{Amount: total, Points: spent}) {
			return errors.Join(err, fmt.Errorf("the whole refund is %+v", whole))
		}
		var parts money.Refund
		for _, i := range s.Perm(len(s.lines)) {
			c.Lines = s.lines[i : i+1]
			r, err := money.RefundFor(c, pricing.Standard{})
			if err != nil || r.Amount < 0 || r.Amount > s.lines[i].Paid() || r.Points < 0 || r.Points > s.lines[i].Points {
				return errors.Join(err, fmt.Errorf("line %d refunds %+v", i, r))
			}
			addRefund(c.Booking, r.Amount)
			parts.Amount += r.Amount
			parts.Points += r.Points
		}
		if recorded, _ := money.RefundTotals(c.Booking); parts != whole || recorded != whole.Amount {
			return fmt.Errorf("the parts make %+v, with %d recorded, and the whole is %+v", parts, recorded, whole)
		}
		return nil
	})
}

func TestACancelledShowMakesUpWhatEarlierRefundsLeft(t *testing.T) {
	forRandomSales(t, func(s sale) error {
		total, _ := money.Total(s.lines)
		b, first := &booking.Booking{Lines: s.lines, RefundTiers: tiers}, s.Int64N(total+1)
		addPayment(b, "stripe", first)
		addPayment(b, booking.Cash, total-first)
		var refunded int64
		for n, i := range s.Perm(len(s.lines)) {
			c := money.Cancellation{Show: s.Show, Booking: b, Lines: s.lines[i : i+1], ByCinema: n == len(s.lines)-1}
			c.At = start.Add(-time.Duration(1+s.IntN(48)) * time.Hour)
			r, err := money.RefundFor(c, pricing.Standard{})
			if err != nil || r.Amount < 0 {
				return errors.Join(err, fmt.Errorf("line %d refunds %+v", i, r))
			}
			addRefund(b, r.Amount)
			refunded += r.Amount
		}
		if refunded != total || b.Refundable(&b.Payments[0]) != 0 || b.Refundable(&b.Payments[1]) != 0 {
			return fmt.Errorf("%d of %d went back: %+v", refunded, total, b.Refunds)
		}
		return nil
	})
}

func TestARefundComesFromTheEarliestPaymentThatBoughtTheTickets(t *testing.T) {
	b := &booking.Booking{}
	addPayment(b, "stripe", 900).Unused = booking.WrongAmount
	carried, cash := addPayment(b, booking.Exchange, 800).ID, addPayment(b, booking.Cash, 200).ID
	addRefund(b, 300)
	for amount, want := range map[int64][]money.Source{
		0:    nil,
		500:  {{Payment: carried, Amount: 500}},
		600:  {{Payment: carried, Amount: 500}, {Payment: cash, Amount: 100}},
		5000: {{Payment: carried, Amount: 500}, {Payment: cash, Amount: 200}},
	} {
		if got := money.RefundSources(b, amount); !slices.Equal(got, want) {
			t.Errorf("%d: got %v, want %v", amount, got, want)
		}
	}
}

func TestAnExchangeForEqualSeatsCostsNothing(t *testing.T) {
	forRandomSales(t, func(s sale) error {
		credit := money.ExchangeCredit(paid(booking.Cash, s.lines), s.lines)
		lines := money.ExchangeLines(money.AppendKind(nil, s.plain, booking.TicketLine), s.lines)
		if total, spent := money.Total(lines); credit != (money.Refund{Amount: total, Points: spent}) || !slices.Equal(lines, s.lines) {
			return fmt.Errorf("the credit is %+v, for %+v", credit, lines)
		}
		return nil
	})
}

func TestPointsAreEarnedOnTheMoneyThatIsKept(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*booking.Booking)
		want   int64
	}{
		"a sale":             {func(*booking.Booking) {}, 300},
		"a cancelled ticket": {func(b *booking.Booking) { b.Lines[0].Cancelled = true }, 200},
		"a refund":           {func(b *booking.Booking) { addRefund(b, 500) }, 250},
		"a dispute":          {func(b *booking.Booking) { b.Purchase().Disputed = 5000 }, 0},
		"a test":             {func(b *booking.Booking) { b.Purchase().Test = true }, 0},
	} {
		b := paid("stripe", tickets(1000, 2000))
		b.Loyalty = 10
		c.change(b)
		if got := money.PointsEarned(b); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
