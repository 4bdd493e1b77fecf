package payments_test

import (
	"fmt"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
)

// bill gives what is paid for each line and the tax within it, as stored.
func (c *cinema) bill(b *booking.Booking) (lines []string) {
	for _, line := range c.server().Reload(b).Lines {
		lines = append(lines, fmt.Sprintf("%s %d/%d", line.Kind, line.Paid(), line.Tax))
	}
	return lines
}

func TestTaxIsIncludedAndRoundedLineByLine(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		for _, row := range []struct {
			price, rate     string
			tickets         int
			total, totalTax int64
		}{
			{"25.00", "10", 2, 50_00, 4_54},
			{"70.07", "7", 1, 70_07, 4_58},
			{"99.00", "7.7", 3, 297_00, 21_24},
			{"99.00", "22", 5, 495_00, 89_25}, // 89.26 if the total were rounded
		} {
			c.Regal("tax = " + row.rate)
			c.Import("", "city,cinema,screen,movie,start,minutes,price_regular\nPune,Regal,1,Monsoon Café,2031-01-23 19:00,120,"+row.price)
			b := c.Confirm(c.Hold([]string{"A1", "A2", "A3", "A4", "A5"}[:row.tickets]...))
			var tax int64
			for _, line := range c.Reload(b).Lines {
				tax += line.Tax
			}
			c.Equal("the total and its tax", []int64{b.Total, tax}, []int64{row.total, row.totalTax})
			for _, seat := range b.Seats {
				c.Cancel(b, seat)
			}
			c.Equal("refunded one by one", c.Reload(b).RefundTotal, row.total)
		}
	})
}

func TestEachLineHasItsOwnPriceAndTaxRate(t *testing.T) {
	atStripe(t, `
		tax = 5
		surcharges = [{ from = "18:00", percent = 5 }]
		ticket_types = [{ name = "adult" }, { name = "child", percent = -50 }]
		fee = { amount = "24", tax = 20 }
		add_ons = [{ name = "Popcorn", price = "56", tax = 12 }]`, func(c *cinema) {
		b := c.holdFor("", booking.Request{
			Seats: []string{"A1", "A2"}, TicketTypes: map[string]string{"a2": "Child"}, AddOns: map[string]int64{"popcorn": 2},
		})
		c.Equal("the bill", c.bill(b), "[ticket 21000/1000 ticket 10500/500 add-on 11200/1200 fee 2400/400]")
		c.Change(b, booking.Request{Seats: []string{"A2"}})
		c.Equal("the bill for one seat", c.bill(b), "[ticket 10500/500 add-on 11200/1200 fee 2400/400]")
		c.Change(b, booking.Request{AddOns: map[string]int64{}})
		c.Equal("the bill without add-ons", c.bill(b), "[ticket 10500/500 fee 2400/400]")

		for _, bad := range []booking.Request{
			{AddOns: map[string]int64{"caviar": 1}}, {AddOns: map[string]int64{"popcorn": -1}}, {AddOns: map[string]int64{"popcorn": 100}},
			{TicketTypes: map[string]string{"A2": "dog"}}, {TicketTypes: map[string]string{"A1": "child"}}, {Points: new(int64(-1))},
		} {
			_, err := c.Sales.Change(c.Context(), staff, b.ID, &bad)
			c.Refused(err, fault.Invalid)
		}
	})
}

func TestDemandRaisesThePriceOnTheMapButNotInAHold(t *testing.T) {
	atStripe(t, `demand = { from = 25, cap = 30 }`, func(c *cinema) {
		early := c.Hold("A1", "A2")
		c.Hold("B1", "B2", "B3", "B4", "B5", "B6", "B7", "B8", "C7", "C8")
		seats, err := c.Sales.Seats(c.Context(), c.Evening)
		c.Must(err)
		c.Equal("the prices shown and charged in a half-full house", []int64{seats.Map().Seats[2].Price, c.Hold("A3").Total}, []int64{220_00, 220_00})
		c.Equal("the early hold", c.Change(early, booking.Request{Seats: []string{"A1"}}).Total, 200_00)
	})
}
