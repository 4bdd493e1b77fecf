//go:build ignore

package money_test

import (
	"fmt"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/money"
)

func TestTaxIsPartOfWhatIsPaidForEachLine(t *testing.T) {
	for name, c := range map[string]struct {
		lines             []booking.Line
		rate              catalog.Percent
		off, points, want int64
	}{
		"it is within the price":     {tickets(70_07), 7, 0, 0, 4_58},
		"it is rounded line by line": {tickets(99_00, 99_00, 99_00, 99_00, 99_00), 22, 0, 0, 89_25},
		"a half rounds up":           {tickets(3), 20, 0, 0, 1},
		"a discount bears none":      {tickets(12_00), 20, 6_00, 0, 1_00},
		"nor do points":              {tickets(12_00), 20, 0, 3_00, 1_50},
		"nor does what is not taxed": {tickets(12_00), 0, 0, 0, 0},
	} {
		for i := range c.lines {
			c.lines[i].TaxRate = c.rate
		}
		lines, err := money.Discount(c.lines, money.Pricing{Show: showIn("GBP"), Points: c.points}, off(c.off))
		if got := sum(lines, tax); err != nil || got != c.want {
			t.Errorf("%s: got %d, %v, want %d", name, got, err, c.want)
		}
		if got := sum(money.Waive(lines, sum(lines, price)), tax); got != 0 {
			t.Errorf("%s: %d of tax is left once all is waived", name, got)
		}
	}
}

func TestMoneyGoesBackForCancelledLinesFirst(t *testing.T) {
	before := paid(booking.Cash, append(tickets(12_00, 12_00), booking.Line{Kind: booking.AddOnLine, Price: 5_00}))
	before.Lines[0].TaxRate, before.Lines[1].TaxRate = 20, 20
	after := before.Clone()
	after.Lines[1].Cancelled = true
	takings := money.NewTakings(before, after)
	takings.Cancel(booking.EventDetails{Seats: []string{"A2"}, Amount: 6_00})
	parts := takings.Move(-6_00)
	if want := (money.Part{Kind: booking.TicketLine, Rate: 20, Gross: -6_00, Tax: -1_00}); len(parts) != 1 || parts[0] != want {
		t.Errorf("got %+v, want %+v", parts, want)
	}
	if l := takings.Lines[1]; l.Refund != 6_00 || l.Returned != 6_00 || after.Lines[1].Refund != 0 {
		t.Errorf("the line is %+v, and the booking's own %+v", l, after.Lines[1])
	}
}

// Refunds and disputes take money out, even more than there is, and failed refunds and won disputes bring it back.
func TestGrossAndTaxAreConservedHoweverMoneyMoves(t *testing.T) {
	forRandomSales(t, func(s sale) error {
		total, _ := money.Total(s.lines)
		takings := money.NewTakings(nil, paid("stripe", s.lines))
		var balance, gross, taxed int64
		for _, target := range []int64{total, s.Int64N(total + 1), -s.Int64N(50), s.Int64N(total + 1), total, s.Int64N(total + 1), 0} {
			for _, part := range takings.Move(target - balance) {
				gross += part.Gross
				taxed += part.Tax
			}
			balance = target
			wantTax := sum(takings.Lines, func(l booking.Line) int64 { return l.TaxRate.Within(l.Paid() - l.Returned) })
			if gross != max(0, balance) || taxed != wantTax || balance == total && taxed != sum(s.lines, tax) {
				return fmt.Errorf("with %d of %d in hand, the parts make %d with %d of tax", balance, total, gross, taxed)
			}
			for _, l := range takings.Lines {
				if l.Returned < 0 || l.Returned > l.Paid() {
					return fmt.Errorf("%d has gone back of %d", l.Returned, l.Paid())
				}
			}
		}
		return nil
	})
}
