package booking

import (
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
)

// Order is one buyer's purchase at one cinema: seats at any number of shows, add-ons, gift cards and memberships.
// The money belongs to it.
//
// It is confirmed whole, once its balance reaches zero. A confirmed order has a balance again while
// an exchange or further add-ons wait to be paid for. If those lapse, the order stays as it was.
type Order struct {
	// ID is that of the booking that the order began with, if it began with one.
	ID     ID         `json:"id"`
	Cinema catalog.ID `json:"cinema"`
	Status Status     `json:"status" enum:"pending,confirmed,cancelled,expired"`

	Total       int64  `json:"total" doc:"What the buyer pays, in all"`
	Currency    string `json:"currency"`
	BalanceDue  int64  `json:"balance_due" doc:"The part of the total that is still to be paid"`
	RefundTotal int64  `json:"refund_total" doc:"All the money owed back so far"`
	RefundDue   int64  `json:"refund_due" doc:"The part of refund_total that is not yet paid back"`

	CreatedAt  time.Time `json:"created_at"`
	ExpiresAt  time.Time `json:"expires_at" doc:"When what is not paid for lapses. Its holds share the earliest of their deadlines"`
	Closing    bool      `json:"closing,omitempty" doc:"It has lapsed, and waits up to 30 seconds for the provider's last word"`
	RebookedAs ID        `json:"rebooked_as,omitzero" doc:"The new order that has this expired one's seats and payment"`

	Channel string `json:"channel" doc:"What it was made through: online, counter, api or a partner's channel"`
	Buyer   string `json:"buyer,omitempty"`
	Contact
	Business  *Business `json:"business,omitempty" doc:"Whom its invoices are made out to"`
	Metadata  Metadata  `json:"metadata,omitempty" doc:"What a program has noted on it. Buyers never see it"`
	AtCounter bool      `json:"at_counter,omitempty" doc:"Staff made the order"`
	Test      bool      `json:"test,omitempty" doc:"It was paid for through a test account"`

	Bookings  []*Booking `json:"bookings"`
	Lines     []Line     `json:"lines" doc:"What belongs to none of its bookings: add-ons, gift cards and memberships"`
	Payments  []Payment  `json:"payments"`
	Refunds   []Refund   `json:"refunds"`
	GiftCards []GiftCard `json:"gift_cards,omitempty" doc:"Those that it has bought, once it is confirmed"`

	orderFields //nolint:unused // private.Of reaches it
}

// Booking returns the order's booking with this id, or nil.
func (o *Order) Booking(id ID) *Booking {
	if i := slices.IndexFunc(o.Bookings, func(b *Booking) bool { return b.ID == id }); i >= 0 {
		return o.Bookings[i]
	}
	return nil
}

// Lone reports whether the order is one booking, and has never been more.
func (o *Order) Lone() bool { return !private.Of(o).Stored }

// WasConfirmed reports whether the order was ever confirmed.
func (o *Order) WasConfirmed() bool {
	return slices.ContainsFunc(o.Bookings, (*Booking).HadTickets) || slices.ContainsFunc(o.Lines, func(l Line) bool { return !l.Pending })
}

// Unpaid reports whether the order, or a change to it, is waiting to be paid for.
func (o *Order) Unpaid() bool {
	if o.Status != Confirmed {
		return o.Status == Pending
	}
	return slices.ContainsFunc(o.Bookings, func(b *Booking) bool { return !b.HadTickets() }) ||
		slices.ContainsFunc(o.Lines, func(l Line) bool { return l.Pending })
}

// Clone returns a copy that shares nothing with o.
func (o *Order) Clone() *Order {
	c := *o
	c.Lines, c.GiftCards, c.Business = cloneLines(o.Lines), slices.Clone(o.GiftCards), o.Business.Clone()
	c.Payments, c.Refunds, c.Metadata = slices.Clone(o.Payments), slices.Clone(o.Refunds), maps.Clone(o.Metadata)
	c.Bookings = make([]*Booking, len(o.Bookings))
	for i, b := range o.Bookings {
		c.Bookings[i] = b.Clone()
	}
	return &c
}

// WithoutCodes returns a copy that lacks the codes of the gift cards which the order has bought, since those are money.
func (o *Order) WithoutCodes() *Order {
	c := o.Clone()
	for i := range c.GiftCards {
		c.GiftCards[i].Code = ""
	}
	for i, line := range c.Lines {
		if card := line.GiftCard; card != nil {
			c.Lines[i].GiftCard = &GiftCard{Amount: card.Amount, Recipient: card.Recipient}
		}
	}
	return c
}

// OrderRequest places an order or changes one. A change keeps whatever it leaves out.
// Only add-ons can be added to a confirmed order, which then has a balance again.
type OrderRequest struct {
	Bookings []ID             `json:"bookings,omitzero" doc:"Ids of holds. A change releases those that it no longer names"`
	AddOns   map[string]int64 `json:"add_ons,omitzero" doc:"Quantity by name. Replaces all that are not paid for yet"`
	// AddTo is for add-ons that are added to a confirmed order.
	AddTo ID `json:"add_to,omitzero" doc:"The paid booking that the add-ons are for. Default: the first"`

	GiftCards  []int64     `json:"gift_cards,omitzero" doc:"The amount of each gift card to buy. Replaces all earlier ones"`
	Recipients []Recipient `json:"recipients,omitzero" doc:"Whom each of gift_cards is for, in the same order"`

	Memberships []string `json:"memberships,omitzero" doc:"The name of each membership to buy or renew. Replaces all earlier ones"`

	Name     *string `json:"name,omitempty"`
	Email    *string `json:"email,omitempty"`
	Phone    *string `json:"phone,omitempty"`
	Language *string `json:"language,omitempty" doc:"Of what the buyer is sent, such as de. Empty for that of the cinema's locale"`

	Business *Business `json:"business,omitempty" doc:"Whom the invoice is made out to. An empty object takes that off"`
	Metadata Metadata  `json:"metadata,omitzero" doc:"Your own notes, in place of all earlier ones. It can be changed at any time"`
}

// OrderCancellation releases an order that is not paid for, or cancels one that is: the parts that it names, or else all.
type OrderCancellation struct {
	Bookings []ID             `json:"bookings,omitzero" doc:"Only these bookings"`
	AddOns   map[string]int64 `json:"add_ons,omitzero" doc:"Only so many of the order's own add-ons, by name"`
	Lines    []int            `json:"lines,omitzero" doc:"Only these of the order's own lines, by index from 0"`

	Refund   *int64 `json:"refund,omitempty" doc:"The amount quoted to the buyer. If it has changed, nothing is cancelled"`
	HoldOnly bool   `json:"hold_only,omitempty" doc:"Release what is not paid for, but cancel nothing that is"`
	// Override is the share to give back, whatever the refund policy says, and even for what was used or collected.
	Override *catalog.Percent `json:"-"`
}

// Swap gives tickets back for as many others.
type Swap struct {
	Seats   []string   `json:"seats,omitzero" doc:"The tickets to give back. Default: all"`
	Tickets []string   `json:"tickets,omitzero" doc:"The same by their ids, as at an unreserved show"`
	Show    catalog.ID `json:"show,omitzero" doc:"The show of the new seats, at the same cinema. Default: the same show"`
	To      []string   `json:"to,omitzero" doc:"The new seats. Default: the best that are free side by side. An unreserved show takes none"`
	// Balance guards against a difference other than the one that the buyer saw.
	Balance *int64 `json:"balance,omitempty" doc:"What the buyer was told to pay or, if negative, would get back"`
	// Method is the tender in which staff take the difference. Without one, the new seats are held until it is paid.
	Method string `json:"-"`
	// Late lets staff exchange tickets although their show has begun.
	Late bool `json:"-"`
}

// Named is Seats and Tickets together, and nil if both are.
func (s Swap) Named() []string { return joined(s.Seats, s.Tickets) }

// ExchangeQuote is what an exchange would come to now.
type ExchangeQuote struct {
	Show     catalog.ID `json:"show"`
	Seats    []string   `json:"seats" doc:"The new seats, which are not held yet"`
	Total    int64      `json:"total" doc:"Of the new booking"`
	Credit   int64      `json:"credit" doc:"What the old tickets count for"`
	Balance  int64      `json:"balance" doc:"What there is to pay or, if negative, to get back"`
	Currency string     `json:"currency"`
}

// UnpaidInvoice is an order that was put on invoice. Giving such a payment another tender settles it.
type UnpaidInvoice struct {
	Order *Order `json:"order"`
	Owed  int64  `json:"owed" doc:"What is still to be paid of its payments on invoice"`
}
