package sales_test

import (
	"fmt"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

// The model of orders shares no code with the rules either. It keeps only what each order has
// and what each tender has put into it, and works out balances, gift cards and free seats from that.

const popcornPrice, cardPrice = 100_00, 450_00

type modelOrder struct {
	id     booking.ID
	status booking.Status
	seats  []*modelSeat
	// popcorn and card are the prices of the order's own lines, or 0. Code is the card's, once it is sold.
	popcorn, card int64
	code          string
	tenders       []*modelTender
}

// modelSeat is a booking of one ticket.
type modelSeat struct {
	id       booking.ID
	show     catalog.ID
	seat     string
	status   booking.Status
	replaces *modelSeat
}

// modelTender is a payment in cash, or by the gift card with a code.
type modelTender struct {
	code string
	// kept is what has not gone back, and part is set until the payment has bought something.
	kept int64
	part bool
}

type modelOrders []*modelOrder

func (s *modelSeat) price() int64 { return priceOf([]string{s.seat}) }

func (all modelOrders) holder(show catalog.ID, seat string) *modelSeat {
	for _, o := range all {
		for _, s := range o.seats {
			if s.show == show && s.seat == seat && (s.status == booking.Pending || s.status == booking.Confirmed) {
				return s
			}
		}
	}
	return nil
}

// left is a card's balance.
func (all modelOrders) left(code string) (amount int64) {
	for _, o := range all {
		if o.code == code {
			amount += o.card
		}
		for _, t := range o.tenders {
			if t.code == code {
				amount -= t.kept
			}
		}
	}
	return amount
}

func (o *modelOrder) having(status booking.Status) []*modelSeat {
	return slices.DeleteFunc(slices.Clone(o.seats), func(s *modelSeat) bool { return s.status != status })
}

func (o *modelOrder) unpaid() bool {
	return o.status == booking.Pending || len(o.having(booking.Pending)) > 0
}

func (o *modelOrder) paid() (all, byCard int64) {
	for _, t := range o.tenders {
		all += t.kept
		if t.code != "" {
			byCard += t.kept
		}
	}
	return all, byCard
}

// balance is what the order would have once it is paid for, less the money in it. It is negative while a refund is to be made.
func (o *modelOrder) balance() int64 {
	if o.status != booking.Pending && o.status != booking.Confirmed {
		return 0
	}
	worth := o.popcorn + o.card
	for _, s := range slices.Concat(o.having(booking.Pending), o.having(booking.Confirmed)) {
		worth += s.price()
		if s.status == booking.Pending && s.replaces != nil {
			worth -= s.replaces.price()
		}
	}
	paid, _ := o.paid()
	return worth - paid
}

// pay takes some of the balance, and confirms the order if that was all.
func (o *modelOrder) pay(code string, amount int64) {
	o.tenders = append(o.tenders, &modelTender{code: code, kept: amount, part: true})
	if o.balance() == 0 {
		o.confirm()
	}
}

func (all modelOrders) payByCard(o *modelOrder, code string) fault.Code {
	most := o.balance()
	if o.status == booking.Pending {
		paid, byCard := o.paid()
		most = min(most, o.balance()+paid-o.card-byCard) // no card pays for another
	}
	amount := min(most, all.left(code))
	if amount <= 0 {
		return fault.GiftCardRefused
	}
	o.pay(code, amount)
	return ""
}

func (o *modelOrder) confirm() {
	o.status = booking.Confirmed
	for _, s := range o.having(booking.Pending) {
		s.status = booking.Confirmed
		if s.replaces != nil {
			s.replaces.status = booking.Cancelled
		}
	}
	for _, t := range o.tenders {
		t.part = false
	}
	o.refund()
}

// refund gives back what the order has too much, to gift cards first.
func (o *modelOrder) refund() {
	for _, toCard := range []bool{true, false} {
		for _, t := range o.tenders {
			if (t.code != "") == toCard {
				t.kept -= min(t.kept, -o.balance())
			}
		}
	}
}

// lapse gives up what is not paid for.
func (o *modelOrder) lapse(status booking.Status) {
	for _, s := range o.having(booking.Pending) {
		s.status = status
	}
	o.tenders = slices.DeleteFunc(o.tenders, func(t *modelTender) bool { return t.part })
	if o.status == booking.Pending {
		o.status = status
	}
}

// cancel gives back a ticket, and with the last one the popcorn.
func (o *modelOrder) cancel(s *modelSeat) {
	o.lapse(booking.Cancelled)
	s.status = booking.Cancelled
	last := len(o.having(booking.Confirmed)) == 0
	if last {
		o.popcorn = 0
	}
	o.refund()
	if last && o.card == 0 {
		o.status = booking.Cancelled
	}
}

func (o *modelOrder) exchange(replacement *modelSeat) {
	o.seats = append(o.seats, replacement)
	if o.balance() <= 0 {
		o.confirm()
	}
}

func (o *modelOrder) String() string {
	var tickets []booking.ID
	for _, s := range o.having(booking.Confirmed) {
		tickets = append(tickets, s.id)
	}
	paid, byCard := o.paid()
	return describeOrder(o.status, tickets, o.balance(), paid, byCard)
}

func describeOrder(status booking.Status, tickets []booking.ID, balance, paid, byCard int64) string {
	return fmt.Sprintf("%s with the tickets %v: %d due, %d paid, %d of it by card", status, tickets, balance, paid, byCard)
}
