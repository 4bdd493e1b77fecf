package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Cancel releases an order that is not paid for. Of one that is, it cancels the parts that are named, or else all.
// Tickets go under their refund policy. The order's own lines are refunded in full, if they are unused.
func (o *Order) Cancel(c booking.OrderCancellation) (booking.Quote, error) {
	total := booking.Quote{Seats: []string{}, Currency: o.Currency}
	whole := c.Bookings == nil && c.AddOns == nil && c.Lines == nil
	switch {
	case !whole && len(c.Bookings)+len(c.AddOns)+len(c.Lines) == 0:
		return total, fault.New(fault.Invalid, "no part is named: name some, or leave them all out to cancel the whole order")
	case o.Status == booking.Pending && !whole:
		return total, fault.New(fault.NotPaid, "an order that is not paid for is released whole: to give up a part, change it")
	case o.Unpaid() && (o.Status == booking.Pending || c.HoldOnly):
		o.end(booking.Cancelled, booking.ByBuyer)
		return total, nil
	case o.Status != booking.Confirmed:
		return total, nil
	case c.HoldOnly:
		return total, errAlreadyPaid
	}
	var cards []private.Claim
	for _, card := range SoldCards(o.Order) {
		cards = append(cards, private.Claim{Key: CardKey(card.Code)})
	}
	if err := o.lockAllowances(slices.Concat(cards, o.soldPasses())...); err != nil {
		return total, err
	}
	if o.Unpaid() {
		o.end(booking.Cancelled, booking.ByBuyer)
	}
	for _, id := range c.Bookings {
		if o.Booking(id) == nil {
			return total, fault.New(fault.NotFound, "this order has no booking %s", id)
		}
	}
	chosen, err := o.chooseLines(c, whole)
	if err != nil {
		return total, err
	}
	for _, b := range o.Bookings {
		if !isConfirmed(b) || !whole && !slices.Contains(c.Bookings, b.ID) {
			continue
		}
		quote, err := o.cancelTickets(b, nil, c.Override)
		if err != nil {
			return total, err
		}
		total.Seats, total.Amount, total.Points = append(total.Seats, quote.Seats...), total.Amount+quote.Amount, total.Points+quote.Points
	}
	amount, err := o.cancelChosen(chosen, c.Override)
	total.Amount += amount
	if err != nil || !o.edited {
		return total, err
	}
	return total, o.checkQuoted(c.Refund, total)
}

// chooseLines returns the indexes of the order's own lines that a cancellation takes.
// It splits a line of add-ons if only some of them are to go.
func (o *Order) chooseLines(c booking.OrderCancellation, whole bool) ([]int, error) {
	chosen := slices.Clone(c.Lines)
	if i := slices.IndexFunc(chosen, func(i int) bool { return i < 0 || i >= len(o.Lines) }); i >= 0 {
		return nil, fault.New(fault.Invalid, "this order has no line %d of its own", chosen[i])
	}
	for i := 0; whole && i < len(o.Lines); i++ {
		chosen = append(chosen, i)
	}
	for _, name := range slices.Sorted(maps.Keys(c.AddOns)) {
		left := c.AddOns[name]
		for i := 0; i < len(o.Lines) && left > 0; i++ {
			if line := o.Lines[i]; !line.Cancelled && line.Kind == booking.AddOnLine && strings.EqualFold(line.Name, name) {
				if left < line.Quantity {
					o.Lines = append(o.Lines, money.SplitOff(&o.Lines[i], line.Quantity-left, o.Venue()))
				}
				chosen, left = append(chosen, i), left-o.Lines[i].Quantity
			}
		}
		if left != 0 || c.AddOns[name] == 0 {
			return nil, fault.New(fault.Invalid, "this order does not have %d of %.40q of its own to cancel", c.AddOns[name], name)
		}
	}
	return chosen, nil
}

func (o *Order) cancelChosen(chosen []int, override *catalog.Percent) (int64, error) {
	c := money.Cancellation{Override: override}
	reason, err := reasonFor(c)
	hadTickets := slices.ContainsFunc(o.Bookings, (*booking.Booking).HadTickets)
	for _, i := range chosen {
		switch line := &o.Lines[i]; {
		case line.Cancelled:
			continue
		case line.GiftCard != nil:
			err = cmp.Or(err, o.checkUnspent(line))
		case line.Term != nil && override == nil:
			err = cmp.Or(err, o.checkRefundable(line))
		case used(line) && override == nil && hadTickets && len(chosen) == len(o.Lines):
			continue // the rest of the order goes without it
		case used(line) && override == nil:
			err = cmp.Or(err, error(fault.New(fault.CancellationClosed, "%s was collected, so only a manager can refund it", i18n.Own(line.Name))))
		}
		o.Lines[i].Cancelled = true
		c.Lines = append(c.Lines, &o.Lines[i])
	}
	if err != nil || c.Lines == nil {
		return 0, err
	}
	o.memos.AddVoid(o.Order, c.Lines, reason)
	refund, err := o.owe(c)
	if err == nil {
		o.emit(nil, booking.EventOrderCancelled, booking.EventDetails{Amount: refund.Amount, Reason: reason, Lines: o.indexesOf(c.Lines)})
		o.refund(nil, refund.Amount, reason)
	}
	return refund.Amount, err
}

// cancelOwn cancels those of the order's own lines that stand and match, and returns them.
func (o *Order) cancelOwn(reason booking.Reason, match func(*booking.Line) bool) (cancelled []*booking.Line) {
	for _, line := range money.Pointers(o.Lines) {
		if standing(*line) && match(line) {
			line.Cancelled = true
			cancelled = append(cancelled, line)
		}
	}
	o.memos.AddVoid(o.Order, cancelled, reason)
	return cancelled
}

// indexesOf finds some of the order's own lines.
func (o *Order) indexesOf(lines []*booking.Line) (indexes []int) {
	for i := range o.Lines {
		if slices.Contains(lines, &o.Lines[i]) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
