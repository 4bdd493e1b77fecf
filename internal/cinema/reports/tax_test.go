package reports_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/payment"
)

// taxed expects the tax of everything so far.
func (c *chain) taxed(rows ...string) {
	c.Helper()
	for i := range rows {
		rows[i] = "2031-03-27,2031-04-04," + rows[i]
	}
	expect(c, c.Reports.Tax, c.days("03-27", "04-04"), rows...)
}

// treat is two tickets of 10.00 (0.65), cola of 3.00 (0.61) and the fee of 1.50 (0.24).
var treat = booking.Request{Seats: []string{"A1", "A2"}, AddOns: map[string]int64{"Cola": 1}}

const wholeCola, wholeFee = "add-on,25.5,EUR,2.39,0.61,3.00", "fee,19,EUR,1.26,0.24,1.50"

func TestARefundTakesOffTheTaxOfItsOwnLinesOnceItIsPaid(t *testing.T) {
	onEach(t, func(c *chain) {
		b := c.sell(sunday, treat)
		c.Cancel(b, "A1")
		c.Cancel(b)
		c.taxed("ticket,7,EUR,18.70,1.30,20.00", wholeCola, wholeFee)
		c.payBack(b, 0, booking.Cash)
		c.taxed("ticket,7,EUR,11.68,0.82,12.50", wholeCola, wholeFee)
		c.payBack(b, 1, booking.Cash)
		c.taxed("ticket,7,EUR,4.68,0.32,5.00", "add-on,25.5,EUR,0.60,0.15,0.75", "fee,19,EUR,0.31,0.06,0.37")
	})
}

func TestMoneyStaysOnItsDayWhenTheDayComesToBeginLater(t *testing.T) {
	onEach(t, func(c *chain) {
		c.at("03-28 06:00")
		c.sell(sunday, seats("A1"))
		c.Import(strings.Replace(venues, "tax = 7\n", "tax = 7\nday_start = \"07:00\"\n", 1), "")
		c.sell(sunday, seats("A2"))
		expect(c, c.Reports.Takings, c.days("03-27", "03-28"),
			"2031-03-27,external,EUR,1,11.50,0.00,0.00,11.50", "2031-03-28,external,EUR,1,11.50,0.00,0.00,11.50")
	})
}

func TestACancelledShowAlsoUntaxesWhatWasKeptBefore(t *testing.T) {
	onEach(t, func(c *chain) {
		c.Cancel(c.sellByBank(sunday, treat), "A1")
		c.Work()
		c.taxed("ticket,7,EUR,11.69,0.81,12.50", wholeCola, wholeFee)
		_, err := c.Sales.CancelShow(c.Context(), anybody, c.shows[sunday])
		c.Must(err)
		c.Work()
		c.taxed()
	})
}

func TestTaxFollowsDisputesAndRefundsThatFail(t *testing.T) {
	onEach(t, func(c *chain) {
		b := c.sellByBank(sunday, treat)
		c.Cancel(b, "A1")
		c.Work()
		c.atBank(b, func(charge *payment.Charge) { charge.Disputed = charge.Amount })
		c.taxed("no-sale,0,EUR,-7.50,0.00,-7.50")
		c.atBank(b, func(charge *payment.Charge) { charge.Disputed = 0 })
		c.taxed("ticket,7,EUR,11.69,0.81,12.50", wholeCola, wholeFee)
		b = c.atBank(b, func(charge *payment.Charge) { charge.Refunds[0].Status = payment.RefundFailed })
		c.taxed("ticket,7,EUR,18.70,1.30,20.00", wholeCola, wholeFee)
		expect(c, c.Reports.Takings, c.days("03-27", "03-27"), "2031-03-27,bank,EUR,1,24.50,0.00,0.00,24.50")
		expect(c, c.Reports.Refunds, c.days("03-27", "03-27"),
			"2031-03-27 12:00,"+b.ID.String()+",Alpha,2031-03-30 20:00,2,,,,cancelled-by-buyer,failed,EUR,7.50,bank,,,")
	})
}

func TestARefundMadeAtTheProviderComesOffAllLinesAlike(t *testing.T) {
	onEach(t, func(c *chain) {
		c.atBank(c.sellByBank(sunday, treat), func(charge *payment.Charge) {
			charge.Refunds = []payment.Refund{{ID: "half", Amount: 1225, Status: payment.RefundPaid}}
		})
		c.taxed("ticket,7,EUR,9.34,0.66,10.00", "add-on,25.5,EUR,1.20,0.30,1.50", "fee,19,EUR,0.63,0.12,0.75")
	})
}

func TestAnExchangeForCheaperSeatsLeavesTheTaxOfTheNewOnes(t *testing.T) {
	onEach(t, func(c *chain) {
		b := c.sell(friday, booking.Request{Seats: []string{"B1"}, AddOns: treat.AddOns})
		c.taxed("ticket,7,EUR,65.49,4.58,70.07", wholeCola, wholeFee)
		_, err := c.Sales.Exchange(c.Context(), c.cashier, b.ID, booking.Swap{Show: c.shows[sunday], To: []string{"A1"}, Balance: new(int64(-6007))})
		c.Must(err)
		c.payBack(b, 0, booking.Cash)
		c.taxed("ticket,7,EUR,9.35,0.65,10.00", wholeCola, wholeFee)
	})
}

func TestMoneyInAnotherCurrencyStaysApart(t *testing.T) {
	onEach(t, func(c *chain) {
		c.sellAtCounter(friday, booking.Cash, seats("A2"))
		if _, err := c.report(c.hold(anybody, friday, seats("A1")), "JPY"); !errors.Is(err, fault.WrongAmount) {
			c.Fatal(err)
		}
		c.taxed("ticket,7,EUR,9.35,0.65,10.00", "no-sale,0,JPY,1150,0,1150")
		expect(c, c.Reports.Takings, c.days("03-27", "03-27"), "2031-03-27,cash,EUR,1,10.00,0.00,0.00,10.00", "2031-03-27,external,JPY,1,1150,0,0,1150")
	})
}

func TestPointsComeOffTheReturn(t *testing.T) {
	onEach(t, func(c *chain) {
		patron := anybody
		patron.Buyer = "patron"
		_, err := c.report(c.hold(patron, nextWeek, seats("B1")), "")
		c.Must(err)
		c.Work()
		_, err = c.report(c.hold(patron, friday, booking.Request{Seats: []string{"A1", "A2"}, TicketTypes: map[string]string{"A2": "child"}, Points: new(int64(370))}), "")
		c.Must(err)
		// The points are a fifth of the total of 18.50, and so of each line.
		expect(c, c.Reports.Distributor, c.days("03-28", "03-28"),
			"Alpha,2031-03-28,1,adult,1,0,EUR,2.00,8.00,0.52,7.48", "Alpha,2031-03-28,1,child,1,0,EUR,1.40,5.60,0.37,5.23")
	})
}
