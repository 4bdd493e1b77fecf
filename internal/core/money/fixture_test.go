package money_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/pricing"
)

var (
	start = time.Date(2031, time.January, 23, 19, 0, 0, 0, time.UTC)
	tiers = []catalog.RefundTier{{Before: 24 * time.Hour, Percent: 100}, {Before: 2 * time.Hour, Percent: 50}}
)

func showIn(currency string) *catalog.Show {
	return &catalog.Show{Cinema: &catalog.Cinema{Zone: time.UTC, Currency: currency}, Start: start}
}

// off is a discount policy that always gives one amount.
type off int64

func (o off) Discount(pricing.Order) (int64, error) { return int64(o), nil }

func tickets(prices ...int64) (lines []booking.Line) {
	for i, price := range prices {
		lines = append(lines, booking.Line{Kind: booking.TicketLine, Seat: fmt.Sprint("A", i+1), Price: price})
	}
	return lines
}

func column(lines []booking.Line, of func(booking.Line) int64) (values []int64) {
	for _, line := range lines {
		values = append(values, of(line))
	}
	return values
}

func sum(lines []booking.Line, of func(booking.Line) int64) (total int64) {
	for _, line := range lines {
		total += of(line)
	}
	return total
}

func price(l booking.Line) int64    { return l.Price }
func discount(l booking.Line) int64 { return l.Discount }
func points(l booking.Line) int64   { return l.Points }
func tax(l booking.Line) int64      { return l.Tax }

// paid returns the order of a confirmed booking of some lines, whose total came in one payment.
func paid(provider string, lines []booking.Line) *booking.Order {
	o := confirmed(lines)
	addPayment(o, provider, sum(lines, booking.Line.Paid))
	return o
}

// confirmed returns an order with a booking for each set of lines, and no payment yet.
func confirmed(bookings ...[]booking.Line) *booking.Order {
	o := &booking.Order{}
	for _, lines := range bookings {
		o.Bookings = append(o.Bookings, &booking.Booking{Status: booking.Confirmed, Lines: slices.Clone(lines), RefundTiers: tiers})
	}
	return o
}

// cancelling gives back all lines of an order's first booking, so long before the show.
func cancelling(o *booking.Order, show *catalog.Show, notice time.Duration) money.Cancellation {
	b := o.Bookings[0]
	return money.Cancellation{Order: o, Cinema: show.Cinema, Lines: money.Pointers(b.Lines), Booking: b, Show: show, At: start.Add(-notice)}
}

func giftCard(amount int64) booking.Line {
	return booking.Line{Kind: booking.GiftCardLine, Price: amount}
}

func addPayment(o *booking.Order, provider string, amount int64) *booking.Payment {
	id := booking.EntryID{Number: int64(len(o.Payments) + 1)}
	o.Payments = append(o.Payments, booking.Payment{ID: id, Provider: provider, Status: booking.PaymentSuccess, Amount: amount})
	return o.Payment(id)
}

func addRefund(o *booking.Order, amount int64) {
	for _, source := range money.RefundSources(o, amount) {
		o.Refunds = append(o.Refunds, booking.Refund{Payment: source.Payment, Status: booking.RefundPaid, Amount: source.Amount})
	}
}

// sale is a random order, with its lines before and after the discounts.
type sale struct {
	*rand.Rand
	money.Pricing
	step, discount int64
	plain, lines   []booking.Line
}

// forRandomSales checks a property of many sales, and stops at the first seed that breaks it.
func forRandomSales(t *testing.T, check func(s sale) error) {
	t.Helper()
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 0))
		currency := []string{"GBP", "KWD", "HUF"}[r.IntN(3)]
		s := sale{Rand: r, Pricing: money.Pricing{Show: showIn(currency)}, step: catalog.Step(currency)}
		// Amounts are often nothing or tiny, where rounding goes wrong, and sometimes too large to multiply in 64 bits.
		amount := func() int64 { return r.Int64N([]int64{1, 20, 3000, 3000, 1e11}[r.IntN(5)]) }
		for range 1 + r.IntN(6) {
			s.plain = append(s.plain, booking.Line{Kind: booking.TicketLine, Seat: fmt.Sprint("A", len(s.plain)+1)})
		}
		s.plain = append(s.plain, []booking.Line{{Kind: booking.AddOnLine}, {Kind: booking.FeeLine}}[r.IntN(3):]...)
		for i := range s.plain {
			s.plain[i].Price, s.plain[i].TaxRate = amount(), []catalog.Percent{0, 5.5, 7, 22}[r.IntN(4)]
		}
		s.discount, s.Points, s.Minimum = amount(), amount(), []int64{0, 1, 30, 175}[r.IntN(4)]
		var err error
		s.lines, err = money.Discount(s.plain, s.Pricing, off(s.discount))
		if err == nil {
			err = check(s)
		}
		if err != nil {
			t.Fatalf("seed %d, in %s: %v\n%+v", seed, currency, err, s.lines)
		}
	}
}
