package rules

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/private"
)

// Save writes the order and its bookings into the journals, if it has had an event. Nothing may alter it from then on.
// The only error is a record that is wanted first.
func (o *Order) Save() error {
	if !o.edited {
		return nil
	}
	// No card's worth changes without its lock, whichever rule has changed it.
	cards := o.changedCards()
	if cards != nil {
		if err := o.lockAllowances(cards...); err != nil {
			return err
		}
	}
	TallyOrder(o.Order)
	for _, b := range o.Bookings {
		b.Metadata = o.Metadata
	}
	for _, b := range slices.Concat(o.dropped, o.Bookings) {
		show := o.ShowOf(b)
		var before *booking.Booking
		if !slices.Contains(o.made, b.ID) {
			before, _ = show.Booking(b.ID) // it was read when the order was opened
		}
		ShareMoney(o.Order, b)
		if events := show.journal.Events; !o.Lone() && !slices.ContainsFunc(events, func(e Event) bool { return e.After == b }) {
			o.emit(b, EventNoted, booking.EventDetails{}) // by which other servers learn of it
		}
		show.put(before, b)
	}
	if o.mayLackEventAtHome() { // the order is stored with its own stream, and a stream only if it has an event
		o.emit(nil, EventNoted, booking.EventDetails{})
	}
	if !o.Lone() && o.Unpaid() {
		o.home.addJob(OrderWorker, o.ID.String(), OrderDueAt(o.Order))
	}
	o.replaceInRecords(cards)
	o.home.journal.Orders = append(o.home.journal.Orders, OrderChange{o.before, o.Order})
	o.edited = false
	return nil
}

// mayLackEventAtHome is true of an order whose bookings, or the holds that have just left it, may have all of its events elsewhere.
// A booking that stays always gets an event, and an order with neither has no other stream.
func (o *Order) mayLackEventAtHome() bool {
	atHome := func(b *booking.Booking) bool { return b.Show == o.home.StreamID }
	return len(o.Bookings)+len(o.dropped) > 0 && !slices.ContainsFunc(o.Bookings, atHome)
}

// ShareMoney gives a booking its copy of its order's payments and refunds.
func ShareMoney(o *booking.Order, b *booking.Booking) {
	b.Payments, b.Refunds, private.Of(b).RefundedElsewhere = o.Payments, nil, 0
	for _, r := range o.Refunds {
		switch p := o.Payment(r.Payment); {
		case r.Booking == b.ID:
			b.Refunds = append(b.Refunds, r)
		case r.Status != booking.RefundVoid && p != nil && p.Bought():
			private.Of(b).RefundedElsewhere += r.Amount
		}
	}
}
