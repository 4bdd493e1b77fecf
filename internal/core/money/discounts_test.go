package money_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/money"
)

func TestSharesOfDiscountsAndPoints(t *testing.T) {
	withFee := append(tickets(600, 300), booking.Line{Kind: booking.FeeLine, Price: 100})
	for name, c := range map[string]struct {
		currency             string
		lines                []booking.Line
		off, points, minimum int64
		discounts, spent     []int64
	}{
		"a discount is for tickets, by price": {"GBP", withFee, 90, 0, 0, []int64{60, 30, 0}, []int64{0, 0, 0}},
		"and no more than they cost":          {"GBP", withFee, 5000, 0, 0, []int64{600, 300, 0}, []int64{0, 0, 0}},
		"the last has the odd penny":          {"GBP", tickets(500, 500, 500), 100, 0, 0, []int64{33, 33, 34}, []int64{0, 0, 0}},
		"points are for all lines":            {"GBP", withFee, 0, 100, 0, []int64{0, 0, 0}, []int64{60, 30, 10}},
		"and come after the discount":         {"GBP", withFee, 900, 500, 0, []int64{600, 300, 0}, []int64{0, 0, 100}},
		"a total under the minimum is waived": {"GBP", tickets(850), 838, 0, 30, []int64{850}, []int64{0}},
		"the minimum itself is paid":          {"GBP", tickets(850), 820, 0, 30, []int64{820}, []int64{0}},
		"points leave the minimum":            {"GBP", tickets(850), 0, 849, 30, []int64{0}, []int64{820}},
		"or pay for everything":               {"GBP", tickets(850), 0, 850, 30, []int64{0}, []int64{850}},
		"shares go in the currency's steps":   {"KWD", tickets(3250, 3250, 3250), 1000, 0, 0, []int64{330, 330, 340}, []int64{0, 0, 0}},
		"and so do points":                    {"HUF", tickets(2190_00), 0, 1_99, 1, []int64{0}, []int64{1_00}},
		"less than a step is waived online":   {"KWD", tickets(3255), 0, 0, 1, []int64{5}, []int64{0}},
		"but not at the counter":              {"KWD", tickets(3255), 0, 0, 0, []int64{0}, []int64{0}},
	} {
		lines, err := money.Discount(c.lines, money.Pricing{Show: showIn(c.currency), Points: c.points, Minimum: c.minimum}, off(c.off))
		if err != nil || !slices.Equal(column(lines, discount), c.discounts) || !slices.Equal(column(lines, points), c.spent) {
			t.Errorf("%s: got discounts %v and points %v, %v", name, column(lines, discount), column(lines, points), err)
		}
	}
	if _, err := money.Discount(tickets(500), money.Pricing{Show: showIn("GBP")}, off(-1)); err == nil {
		t.Error("a negative discount was accepted")
	}
}

func TestSharesOfADiscountAddUpAndAreInProportion(t *testing.T) {
	forRandomSales(t, func(s sale) error {
		lines, err := money.Discount(s.plain, money.Pricing{Show: s.Show}, off(s.discount))
		ticketLines := money.AppendKind(nil, lines, booking.TicketLine)
		cost := sum(ticketLines, price)
		want := min(s.discount, cost)
		if sum(ticketLines, discount) != want || sum(lines, discount) != want {
			return fmt.Errorf("the shares %v do not make %d off the tickets", column(lines, discount), want)
		}
		for _, l := range ticketLines {
			// Each line can pass less than a step of rounding on to the later ones.
			fair := float64(want) * float64(l.Price) / float64(max(cost, 1))
			if math.Abs(float64(l.Discount)-fair) > float64(s.step)*float64(len(ticketLines)) {
				return fmt.Errorf("%s has %d off, where its share is %.1f", l.Seat, l.Discount, fair)
			}
		}
		return err
	})
}

func TestEveryTotalCanBePaid(t *testing.T) {
	forRandomSales(t, func(s sale) error {
		total, spent := money.Total(s.lines)
		switch {
		case slices.ContainsFunc(s.lines, func(l booking.Line) bool { return min(l.Discount, l.Points, l.Paid(), l.Tax) < 0 }):
			return errors.New("an amount is negative")
		case spent > s.Points:
			return fmt.Errorf("%d points are spent of %d", spent, s.Points)
		case total > 0 && total < s.Minimum, s.Minimum > 0 && total%s.step != 0:
			return fmt.Errorf("a provider with the minimum %d cannot take %d", s.Minimum, total)
		case sum(s.lines, discount) >= s.discount+s.Minimum+s.step:
			return fmt.Errorf("%d is off, for a discount of %d", sum(s.lines, discount), s.discount)
		}
		return nil
	})
}

func TestDiscountingStartsAfreshAndLeavesItsArgumentAlone(t *testing.T) {
	forRandomSales(t, func(s sale) error {
		again, err := money.Discount(s.lines, s.Pricing, off(s.discount))
		switch {
		case !slices.Equal(again, s.lines):
			return fmt.Errorf("the second time gives %+v", again)
		case sum(s.plain, discount)+sum(s.plain, points)+sum(s.plain, tax) != 0:
			return errors.New("the argument was changed")
		}
		return err
	})
}
