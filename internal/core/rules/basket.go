package rules

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
)

// maxBookings bounds the shows that a command on an order locks. Those that exchanges have ended count too.
const maxBookings = 40

// Place opens the order that a request makes. If it names holds, the stream must be that of the first, whose order it extends.
func (s *Stream) Place(who Holder, r *booking.OrderRequest) (*Order, error) {
	if len(r.Bookings) > 0 {
		first, err := s.holdFor(who, r.Bookings[0])
		if err != nil {
			return nil, err
		}
		return s.show.orderOf(first)
	}
	o := s.newOrder(who)
	o.ExpiresAt = s.now.Add(s.cinema.Hold)
	if who.Staff {
		o.ExpiresAt = s.now.Add(s.cinema.MaxHold)
	}
	return o, nil
}

func (s *Stream) newOrder(who Holder) *Order {
	o := &Order{home: s, Order: &booking.Order{
		ID: s.nextID(), Cinema: s.cinema.ID, Status: booking.Pending, Currency: s.cinema.Currency,
		CreatedAt: s.now, Buyer: who.Buyer, AtCounter: who.Staff, Channel: who.Source.Channel(who.Staff, who.Program),
	}}
	private.Of(o.Order).Since, private.Of(o.Order).Source = s.now, string(who.Source)
	o.store()
	return o
}

// holdFor returns a hold that can become part of an order at the stream's cinema.
func (s *Stream) holdFor(who Holder, id booking.ID) (*booking.Booking, error) {
	stream, err := s.peer(id.Show)
	if err != nil {
		return nil, err
	}
	if stream.show == nil {
		return nil, NoBooking(id)
	}
	b, err := stream.show.Booking(id)
	switch {
	case err != nil:
		return nil, err
	case who.Confined && !who.Source.Covers(b):
		return nil, NoBooking(id)
	case who.Buyer != "" && !b.BelongsTo(who.Buyer):
		return nil, fault.New(fault.NotFound, "this buyer has no booking %s", id)
	case stream.cinema.ID != s.cinema.ID:
		return nil, OtherCinema(id)
	case private.Of(b).InOrder && b.Live():
		return nil, fault.New(fault.InAnotherOrder, "the booking %s is part of the order %s already", id, b.Order)
	}
	return b, stream.show.checkHeld(b)
}

// OtherCinema refuses a hold for an order at another cinema.
func OtherCinema(id booking.ID) error {
	return fault.New(fault.Invalid, "the booking %s is at another cinema, and an order is at one only", id)
}

// Change alters what is not paid for yet. Any page on which the buyer could pay for the order as it was is closed.
// A confirmed order can only be given add-ons, which are then to be paid for.
func (o *Order) Change(who Holder, r *booking.OrderRequest) error {
	if err := o.setMetadata(who, r.Metadata); err != nil || o.before != nil && onlyMetadata(r) {
		return err
	}
	if o.Status == booking.Confirmed {
		return o.addAddOns(who, r)
	}
	if err := o.checkUnpaid(); err != nil {
		return err
	}
	was := o.Clone()
	if err := cmp.Or(o.setBookings(who, r.Bookings), o.setLines(who, r)); err != nil {
		return err
	}
	contact, business := o.Contact, o.Business
	given := &booking.Request{Name: r.Name, Email: r.Email, Phone: r.Phone, Language: r.Language}
	if err := cmp.Or(o.home.setContact(&contact, given), setBusiness(&business, r.Business)); err != nil {
		return err
	}
	switch {
	case len(o.Bookings)+len(o.Lines) == 0:
		return fault.New(fault.Invalid, "the order is empty: give it a booking, an add-on, a gift card or a membership")
	case r.AddTo != booking.ID{}:
		return fault.New(fault.Invalid, "add_to is for add-ons that are added once the order is paid for")
	}
	o.setContact(contact, business)
	if err := o.checkMember(); err != nil {
		return err
	}
	if len(o.Lines) > 0 || len(o.Bookings) > 1 {
		o.store()
	}
	if o.before != nil && reflect.DeepEqual(was, o.Clone()) {
		return nil
	}
	if !o.Lone() && !who.Staff && reservation(o.Payments) != nil {
		return fault.New(fault.Invalid, "these seats are reserved for the counter, so nothing can be added to them online")
	}
	o.emit(o.lead(), EventNoted, booking.EventDetails{})
	o.changed()
	return nil
}

// changed follows a change to what is to be paid for. Part payments go back if they no longer fit.
func (o *Order) changed() {
	if o.Balance() < 0 || money.OpenToGiftCards(o.Order) < 0 {
		o.returnParts(booking.WrongAmount)
	}
	o.abandonAttempts()
}

// setBookings makes the order's holds those named, unless that is nil.
func (o *Order) setBookings(who Holder, ids []booking.ID) (err error) {
	if ids == nil {
		return nil
	}
	if len(ids) > maxBookings/2 {
		return fault.New(fault.Invalid, "an order can have at most %d bookings, not %d", maxBookings/2, len(ids))
	}
	for i, id := range ids {
		switch {
		case slices.Contains(ids[:i], id):
			return fault.New(fault.Invalid, "the booking %s is named twice", id)
		case o.Booking(id) == nil:
			err = cmp.Or(err, o.addHold(who, id)) // going on gathers all the shows that are wanted
		}
	}
	if err != nil {
		return err
	}
	for _, b := range slices.Clone(o.Bookings) {
		if !slices.Contains(ids, b.ID) {
			o.dropHold(b)
		}
	}
	for _, b := range o.Bookings {
		o.ExpiresAt = slices.MinFunc([]time.Time{o.ExpiresAt, b.ExpiresAt}, time.Time.Compare)
	}
	o.setDeadline(o.ExpiresAt)
	return nil
}

func (o *Order) addHold(who Holder, id booking.ID) error {
	hold, err := o.home.holdFor(who, id)
	switch {
	case err != nil:
		return err
	case who.Buyer == "" && !who.Staff && hold.Buyer != o.Buyer:
		return fault.New(fault.Invalid, "the booking %s is another buyer's, and an order is one buyer's only", id)
	case private.Of(hold).Source != private.Of(o.Order).Source:
		return fault.New(fault.Invalid, "the booking %s was made through another channel or key, and an order is made through one only", id)
	case IsReserved(hold) && !who.Staff:
		return fault.New(fault.InAnotherOrder, "the booking %s is reserved for the counter, and is paid for there", id)
	case slices.ContainsFunc(hold.Payments, func(p booking.Payment) bool { return p.Provider != booking.Counter }):
		// Money can still come for an attempt that has failed, and must find its order.
		return fault.New(fault.InAnotherOrder, "a payment was begun for the booking %s alone, so it can only be an order's first", id)
	}
	show := o.ShowOf(hold)
	if own := show.edit(OrderOfOne(hold, o.Cinema)); IsReserved(hold) {
		own.closeAttempt(reservation(own.Payments))
		if err := own.Save(); err != nil {
			return err
		}
		hold = own.Bookings[0]
	}
	o.Bookings = append(o.Bookings, hold.Clone())
	o.store()
	if !o.HasContact() {
		language := cmp.Or(o.Language, hold.Language)
		o.Contact = hold.Contact
		o.Language = language
	}
	o.Business = cmp.Or(o.Business, hold.Business)
	if o.Metadata == nil {
		o.Metadata = hold.Metadata
	}
	return nil
}

// dropHold releases a hold, and leaves the rest of the order as it is.
func (o *Order) dropHold(b *booking.Booking) {
	o.store()
	o.ShowOf(b).release(b, booking.Cancelled, booking.ByBuyer)
	o.drop(b)
}

func (o *Order) drop(b *booking.Booking) {
	o.Bookings = slices.DeleteFunc(o.Bookings, func(other *booking.Booking) bool { return other == b })
	o.dropped, o.edited = append(o.dropped, b), true
}

// setLines replaces those of the pending add-ons, gift cards and memberships that the request gives.
func (o *Order) setLines(who Holder, r *booking.OrderRequest) error {
	sold := slices.DeleteFunc(slices.Clone(o.Lines), func(l booking.Line) bool { return l.Pending })
	old := o.Lines[len(sold):]
	lines, err := money.AppendAddOns(nil, old, o.Venue(), r.AddOns, who.Staff, o.home.now)
	if err != nil {
		return err
	}
	lines, err = o.appendGiftCards(lines, old, who, r)
	if err != nil {
		return err
	}
	lines, err = o.appendMemberships(lines, old, who, r.Memberships)
	if err != nil {
		return err
	}
	for i := range lines {
		lines[i].Pending = true
	}
	if len(lines)+len(old) > 0 {
		o.Lines = slices.Concat(sold, lines)
	}
	return nil
}

// addAddOns begins a change to a confirmed order, in place of any other that is not paid for.
func (o *Order) addAddOns(who Holder, r *booking.OrderRequest) error {
	more := r.Bookings != nil || r.GiftCards != nil || r.Recipients != nil || r.Memberships != nil || r.Business != nil
	if r.AddOns == nil || more || cmp.Or(r.Name, r.Email, r.Phone) != nil {
		return fault.New(fault.AlreadyPaid, "this order is paid for already, so only add-ons can be added to it")
	}
	if err := o.beginChange(who); err != nil {
		return err
	}
	if err := o.setLines(who, r); err != nil || !o.Unpaid() {
		return err
	}
	to := slices.IndexFunc(o.Bookings, func(b *booking.Booking) bool {
		return isConfirmed(b) && (b.ID == r.AddTo || r.AddTo == booking.ID{} && o.ShowOf(b).toCome())
	})
	switch {
	case to < 0 && r.AddTo != booking.ID{}:
		return fault.New(fault.NotFound, "this order has no paid booking %s", r.AddTo)
	case to < 0 && len(o.Bookings) > 0, to >= 0 && !o.ShowOf(o.Bookings[to]).toCome():
		return fault.New(fault.SalesClosed, "the show is over, so nothing can be added to its tickets")
	}
	private.Of(o.Order).AddTo = to + 1
	o.emit(o.lead(), EventNoted, booking.EventDetails{})
	return nil
}

// toCome reports whether the show is still to end.
func (s *Show) toCome() bool {
	return !s.Cancelled() && s.now.Before(s.Cinema.Over(s.Start, s.Minutes))
}

// beginChange readies a confirmed order for something more to be paid for.
func (o *Order) beginChange(who Holder) error {
	if len(o.Bookings) >= maxBookings || len(o.Payments) >= maxPayments {
		return fault.New(fault.Invalid, "this order has been changed as often as it can be: make a new one")
	}
	if o.Unpaid() {
		o.end(booking.Cancelled, booking.ByBuyer)
	}
	o.store()
	private.Of(o.Order).Since, o.ExpiresAt = o.home.now, o.home.now.Add(o.Venue().Hold)
	if who.Staff {
		o.ExpiresAt = o.home.now.Add(o.Venue().MaxHold)
	}
	return nil
}

// Transfer makes what is not paid for another buyer's, without the coupons and the points, which were the first one's.
// The holds stay the same ones, so they gain no time, and an offer remains one.
func (o *Order) Transfer(buyer string) error {
	if err := o.checkUnpaid(); err != nil || o.WasConfirmed() {
		return cmp.Or(err, errAlreadyPaid)
	}
	changed := o.Buyer != buyer
	for _, b := range o.Bookings {
		show, was := o.ShowOf(b), b.Clone()
		seats, err := show.heldBy(b)
		if err == nil {
			err = show.checkHoldLimits(Holder{Buyer: buyer, Staff: b.AtCounter}, len(seats), b.ID.Number, nil)
		}
		if err != nil {
			return err
		}
		b.Buyer = buyer
		if err := show.fill(b, seats, &booking.Request{Coupon: new(""), Points: new(int64(0))}, Holder{}); err != nil {
			return err
		}
		changed = o.holdChanged(was, b) || changed
	}
	o.Buyer = buyer
	if changed && !o.edited {
		o.emit(o.lead(), EventNoted, booking.EventDetails{})
	}
	if changed {
		o.changed()
	}
	return nil
}
