package rules

import (
	"cmp"
	"errors"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
)

// Order is a copy of an order and its bookings, which a decision edits. All rules about money are its methods.
//
// An order that is one booking has no row of its own. Any other is fetched as a record, under the head of the stream that it
// began in. Either way its bookings carry a copy of its payments and refunds, which only Save changes.
type Order struct {
	*booking.Order
	home *Stream
	// before is the order as the journal or the database has it, and nil for a new one.
	before *booking.Order
	// via is the booking that the caller named, if it named one.
	via *booking.Booking
	// dropped are holds that have just left the order, and made those that are in no journal yet.
	dropped []*booking.Booking
	made    []booking.ID
	edited  bool
	attempt booking.EntryID
	// memos go into the ledger with the order.
	memos money.Memos
}

// OrderView is an order as a decision has left it. It must not be changed.
type OrderView struct {
	*booking.Order
	Venue *catalog.Cinema
	// Shows has that of each booking.
	Shows []*catalog.Show
	// Via is the booking that the caller named, which may have left the order.
	Via *booking.Booking
	// Attempt is the payment that the decision has started or stopped, if any.
	Attempt booking.EntryID
}

// NoOrder is the error for an order that does not exist, or that is somebody else's.
func NoOrder(id booking.ID) error { return fault.New(fault.NotFound, "there is no order %s", id) }

// OrderOfOne returns the order of a booking that has never been part of a larger one.
func OrderOfOne(b *booking.Booking, cinema catalog.ID) *booking.Order {
	o := &booking.Order{
		ID: b.ID, Cinema: cinema, Status: b.Status, Currency: b.Currency, CreatedAt: b.CreatedAt, ExpiresAt: b.ExpiresAt,
		Closing: b.Closing, RebookedAs: b.RebookedAs, Buyer: b.Buyer, Contact: b.Contact, AtCounter: b.AtCounter, Test: b.Test,
		Business: b.Business, Bookings: []*booking.Booking{b}, Payments: b.Payments, Refunds: b.Refunds, Channel: b.Channel,
		Metadata: b.Metadata,
	}
	private.Of(o).Source = private.Of(b).Source
	TallyOrder(o)
	return o
}

// Order opens the order with an id, or that of the booking with that id.
func (s *Stream) Order(id booking.ID) (*Order, error) {
	if s.show == nil {
		return s.storedOrder(id)
	}
	b, err := s.show.Booking(id)
	if fault.CodeOf(err) == fault.NotFound {
		err = NoOrder(id)
	}
	if err != nil {
		return nil, err
	}
	return s.show.orderOf(b)
}

// OrderOf opens the order of one of the show's bookings, for a caller that has named the booking.
func (s *Show) OrderOf(b *booking.Booking) (*Order, error) {
	o, err := s.orderOf(b)
	if err != nil {
		return nil, err
	}
	o.via = o.Booking(b.ID)
	if o.via == nil {
		o.via, err = s.Booking(b.ID) // opening the order may have ended it
	}
	return o, err
}

func (s *Show) orderOf(b *booking.Booking) (*Order, error) {
	if !private.Of(b).InOrder {
		return s.edit(OrderOfOne(b, s.Cinema.ID)), nil
	}
	home, err := s.peer(b.Order.Show)
	if err != nil {
		return nil, err
	}
	o, err := home.storedOrder(b.Order)
	if fault.CodeOf(err) == fault.NotFound && !b.Live() && !b.HadTickets() { // its order was pruned before it
		return s.edit(OrderOfOne(b, s.Cinema.ID)), nil
	}
	return o, err
}

func (s *Stream) edit(before *booking.Order) *Order {
	return &Order{Order: before.Clone(), home: s, before: before}
}

// storedOrder first lets the order lapse if that is due, so no promise depends on its worker.
func (s *Stream) storedOrder(id booking.ID) (*Order, error) {
	before, err := s.readOrder(id)
	if err != nil {
		return nil, err
	}
	o := s.edit(before)
	o.expire()
	if !o.edited {
		return o, nil
	}
	err = o.Save()
	return s.edit(o.Order), err
}

// readOrder returns an order that has a row, with its bookings. It must not be changed.
func (s *Stream) readOrder(id booking.ID) (*booking.Order, error) {
	stored, err := s.orderRecord(id)
	if err != nil {
		return nil, err
	}
	before := new(*stored)
	before.Bookings = make([]*booking.Booking, len(stored.Bookings))
	for i, b := range stored.Bookings {
		// Going on after an error gathers all that is wanted in one round.
		stream, failure := s.peer(b.ID.Show)
		if failure == nil {
			before.Bookings[i], failure = stream.show.Booking(b.ID)
		}
		err = cmp.Or(err, failure)
	}
	if err != nil {
		return nil, err
	}
	TallyOrder(before)
	return before, nil
}

func (s *Stream) orderRecord(id booking.ID) (*booking.Order, error) {
	for _, change := range slices.Backward(s.journal.Orders) {
		if change.After.ID == id {
			return change.After, nil
		}
	}
	o, err := lookUp(s.records.Orders, &s.records.Wanted.Orders, id)
	if err == nil && o == nil {
		err = NoOrder(id)
	}
	return o, err
}

// Apply runs a rule on the order and saves it. A refusal that comes from [CommitThenRefuse] is saved too.
func (o *Order) Apply(rule func(*Order) error) (*OrderView, error) {
	refusal := rule(o)
	if _, committed := errors.AsType[*committedError](refusal); refusal != nil && !committed {
		return nil, refusal
	}
	if err := cmp.Or(o.Save(), refusal); err != nil {
		return nil, err
	}
	view := &OrderView{Order: o.Order, Venue: o.home.cinema, Via: o.via, Attempt: o.attempt}
	for _, b := range o.Bookings {
		view.Shows = append(view.Shows, o.ShowOf(b).Show)
	}
	return view, nil
}

// ApplyTo is [Order.Apply] for a rule about one booking, which it returns.
func (s *Show) ApplyTo(b *booking.Booking, rule func(*Order, *booking.Booking) error) (*booking.Booking, error) {
	o, err := s.OrderOf(b)
	if err != nil {
		return nil, err
	}
	unchanged := false
	view, err := o.Apply(func(o *Order) error {
		defer func() { unchanged = !o.edited }()
		return rule(o, o.via)
	})
	switch {
	case err != nil:
		return nil, err
	case unchanged:
		return s.Booking(b.ID)
	}
	return view.Via, nil
}

// Venue returns the order's cinema.
func (o *Order) Venue() *catalog.Cinema { return o.home.cinema }

// Edited reports whether the decision has changed the order since it was opened or saved.
func (o *Order) Edited() bool { return o.edited }

func isConfirmed(b *booking.Booking) bool { return b.Status == booking.Confirmed }

// standing is true of an order's own line that is paid for and not cancelled.
func standing(l booking.Line) bool { return !l.Pending && !l.Cancelled }

func holdsOf(o *booking.Order) (holds []*booking.Booking) {
	for _, b := range o.Bookings {
		if b.Status == booking.Pending {
			holds = append(holds, b)
		}
	}
	return holds
}

// FirstBefore is the order's first booking as it was when the order was opened, and nil if it had none.
func (o *Order) FirstBefore() *booking.Booking {
	if o.before == nil || len(o.before.Bookings) == 0 {
		return nil
	}
	return o.before.Bookings[0]
}

// ShowOf returns the show of one of the order's bookings.
func (o *Order) ShowOf(b *booking.Booking) *Show {
	stream, _ := o.home.peer(b.Show)
	return stream.show
}

// lead is the booking that stands for the order in the events of its payments: the first
// that has tickets, or else seats. It is nil if there is no booking at all.
func (o *Order) lead() *booking.Booking {
	if len(o.Bookings) == 0 {
		return nil
	}
	confirmed, live := slices.IndexFunc(o.Bookings, isConfirmed), slices.IndexFunc(o.Bookings, (*booking.Booking).Live)
	return o.Bookings[cmp.Or(confirmed+1, live+1, len(o.Bookings))-1]
}

// emit numbers an event in the stream of one of the order's bookings, or for nil in its own. The result is valid until the next call.
func (o *Order) emit(b *booking.Booking, kind booking.EventType, details booking.EventDetails) *Event {
	o.edited = true
	if b != nil {
		return o.ShowOf(b).emit(b, kind, details)
	}
	details.Order = o.ID
	event := o.home.emit(nil, kind, details)
	event.Of = o.Order
	return event
}

// announce is emit for the events that only an order of more than one booking has.
func (o *Order) announce(kind booking.EventType, details booking.EventDetails) {
	if !o.Lone() {
		o.emit(nil, kind, details)
	}
}

// store gives the order a row of its own.
func (o *Order) store() {
	private.Of(o.Order).Stored = true
	for _, b := range o.Bookings {
		b.Order, private.Of(b).InOrder = o.ID, true
	}
}

// setContact changes the contact and the business of the order and of all its bookings.
func (o *Order) setContact(c booking.Contact, business *booking.Business) {
	o.Contact, o.Business = c, business
	for _, b := range o.Bookings {
		b.Contact, b.Business = c, business
	}
}

// lockAllowances asks for all that the order has a claim on, and some more, in one go.
func (o *Order) lockAllowances(more ...private.Claim) error {
	spent, reserved := CardClaims(o.Order)
	claims := slices.Concat(more, spent, reserved)
	for _, b := range o.Bookings {
		claims = append(claims, keepClaims(private.Of(b).Claims, func(c private.Claim) bool { return !isReservedSeats(c) })...)
	}
	return cmp.Or(o.wantMembers(), o.home.lockClaims(claims))
}
