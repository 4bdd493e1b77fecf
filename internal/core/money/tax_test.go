package money_test

import (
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
		waived := money.Waive(money.Pointers(lines), sum(lines, booking.Line.Paid))
		if got := sum(lines, tax); got != 0 || !waived {
			t.Errorf("%s: %d of tax is left once all is waived", name, got)
		}
	}
}
