// Package booking describes what buyers hold and buy: bookings, orders, their payments and refunds,
// seat maps, and the events that tell of changes to them.
//
// Amounts are minor units. Totals include tax, and so do prices unless [Line.TaxAdded] is set. Times are in the cinema's zone.
package booking

import (
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
)

// Status is where a booking stands.
//
//	pending → confirmed → cancelled;  pending → cancelled;  pending → expired
type Status string

// The statuses of a booking. A pending one is a hold.
const (
	Pending   Status = "pending"
	Confirmed Status = "confirmed"
	Cancelled Status = "cancelled"
	Expired   Status = "expired"
)

// Booking is one buyer's seats at one show, from the hold onwards.
type Booking struct {
	ID     ID         `json:"id"`
	Show   catalog.ID `json:"show"`
	Order  ID         `json:"order" doc:"The order that pays for it. A booking that was made alone has an order of the same id"`
	Status Status     `json:"status" enum:"pending,confirmed,cancelled,expired"`
	// Seats are in the plan's order. A ticket cancelled from a booking that stands is left out.
	// At an unreserved show these, and each line's Seat, are the ids of the tickets: see [catalog.TicketID].
	Seats     []string  `json:"seats"`
	Total     int64     `json:"total" doc:"What the buyer pays"`
	Currency  string    `json:"currency"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at" doc:"When the hold ends. It means nothing once the booking is confirmed"`
	Closing   bool      `json:"closing,omitempty" doc:"The hold has ended, and its seats are kept for up to 30 seconds in case the provider's page was paid in time"`
	// RebookedAs is set on an expired hold whose payment was found too late to confirm it.
	RebookedAs ID `json:"rebooked_as,omitzero" doc:"The new booking that has this expired hold's seats and payment"`
	// Replaces and Credit are set on a booking that an exchange has made, and ExchangedFor on the one that it has ended.
	Replaces     ID    `json:"replaces,omitzero" doc:"The booking whose tickets are given back for these"`
	Credit       int64 `json:"credit,omitempty" doc:"What those tickets are worth towards the total"`
	ExchangedFor ID    `json:"exchanged_for,omitzero" doc:"The booking that took over its last tickets"`
	// RefundTotal is all the money owed back so far, and RefundDue the part of it that is not yet paid.
	RefundTotal int64  `json:"refund_total" doc:"All the money owed back so far"`
	RefundDue   int64  `json:"refund_due" doc:"The part of refund_total that is not yet paid back"`
	Channel     string `json:"channel" doc:"What it was made through: online, counter, api or a partner's channel"`
	// Buyer is the reference that the booking was made for, if any.
	Buyer string `json:"buyer,omitempty"`
	Contact
	Business  *Business `json:"business,omitempty" doc:"Whom its order's invoices are made out to"`
	Metadata  Metadata  `json:"metadata,omitempty" doc:"That of its order"`
	Coupon    string    `json:"coupon,omitempty"`
	Points    int64     `json:"points,omitempty" doc:"Loyalty points put towards this booking"`
	Offered   bool      `json:"offered,omitempty" doc:"The hold was made for a party on the waitlist"`
	AtCounter bool      `json:"at_counter,omitempty" doc:"Staff made the booking"`
	Hire      bool      `json:"hire,omitempty" doc:"It has the whole room, at an agreed price"`
	Test      bool      `json:"test,omitempty" doc:"It was paid for through a test account, so its tickets are not real ones"`
	Moves     *Moves    `json:"moves,omitempty" doc:"Set once the cinema has changed its seats, screen or time"`
	Lines     []Line    `json:"lines"`
	Payments  []Payment `json:"payments,omitempty" doc:"Those of its order"`
	Refunds   []Refund  `json:"refunds,omitempty" doc:"Those of its order's refunds that are for this booking"`
	// RefundTiers and Loyalty are the cinema's as they were when the booking was confirmed.
	RefundTiers []catalog.RefundTier `json:"-"`
	Loyalty     catalog.Percent      `json:"-"`

	bookingFields //nolint:unused // private.Of reaches it
}

// Usher's own bookkeeping is embedded under these names, out of its users' reach.
//
//nolint:unused // private.Of reaches them
type (
	bookingFields = private.Fields[private.Booking]
	orderFields   = private.Fields[private.Order]
	paymentFields = private.Fields[private.Payment]
	partyFields   = private.Fields[private.Party]
)

// Contact is how a buyer is reached. Every part is optional.
type Contact struct {
	Name  string `json:"name,omitempty"`
	Email string `json:"email,omitempty"`
	Phone string `json:"phone,omitempty" doc:"E.164"`
	// Language is that of their mails, texts, tickets and invoices. The cinema's stands in for one that Usher lacks.
	Language string `json:"language,omitempty" doc:"Of what they are sent, such as de. Default: that of the cinema's locale"`
}

// HasContact reports whether there is a name, an address or a number.
func (c Contact) HasContact() bool { return c.Name != "" || c.Email != "" || c.Phone != "" }

// LineKind is what a line sells.
type LineKind string

// The kinds of line.
const (
	TicketLine     LineKind = "ticket"
	AddOnLine      LineKind = "add-on"
	FeeLine        LineKind = "fee"
	GiftCardLine   LineKind = "gift-card"
	MembershipLine LineKind = "membership"
)

// Line is one ticket, one kind of add-on, one gift card, one membership, or the booking fee. Amounts are rounded line by line.
type Line struct {
	Kind     LineKind `json:"kind" enum:"ticket,add-on,fee,gift-card,membership"`
	Name     string   `json:"name,omitempty" doc:"The ticket type, the add-on or the membership"`
	Seat     string   `json:"seat,omitempty"`
	Quantity int64    `json:"quantity,omitempty" doc:"Of an add-on"`
	Price    int64    `json:"price" doc:"For the whole line, before discount and points"`
	Discount int64    `json:"discount,omitempty" doc:"This line's share of the booking's discount"`
	Points   int64    `json:"points,omitempty" doc:"This line's share of the points spent"`
	// Tax is the part of [Line.Paid] that is tax at TaxRate. Read its parts with [Line.TaxParts].
	TaxRate   catalog.Percent `json:"tax_rate,omitempty"`
	Tax       int64           `json:"tax,omitempty" doc:"Included in what is paid for the line"`
	Taxes     *[]TaxPart      `json:"taxes,omitempty" doc:"The named parts that add up to tax_rate and tax. Absent for a plain rate"`
	TaxAdded  bool            `json:"tax_added,omitempty" doc:"The price is before tax, which is paid on top"`
	TaxCode   string          `json:"tax_code,omitempty" doc:"What invoices class the line as, such as an HSN or SAC code"`
	Cancelled bool            `json:"cancelled,omitempty"`
	Refund    int64           `json:"refund,omitempty" doc:"What goes back for the line's cancellation, or over to other tickets"`
	Returned  int64           `json:"returned,omitempty" doc:"What has gone back so far, in refunds, exchanges and disputes"`
	// Sale ties the line to its invoice, and is 0 for what the order was first confirmed with.
	Sale int `json:"sale,omitempty" doc:"Counts the additions and exchanges that have invoices of their own, from 1"`
	// AdmittedAt is when the ticket was let in at the door.
	AdmittedAt  time.Time `json:"admitted_at,omitzero" doc:"When the ticket was let in at the door"`
	CollectedAt time.Time `json:"collected_at,omitzero" doc:"When the add-on was handed over"`
	// Family is set on a ticket whose Price is its share of a family ticket's.
	Family     *FamilyShare `json:"family,omitempty" doc:"Set on a ticket whose price is its share of a family ticket's"`
	Compulsory bool         `json:"compulsory,omitempty" doc:"The add-on is sold with a ticket, and goes with it. Each ticket has a line of its own"`
	// Requires and Uses are only on a member's ticket.
	Requires string `json:"requires,omitempty" doc:"The name of the membership that the ticket was sold under"`
	Uses     string `json:"uses,omitempty" doc:"The id of the buyer's membership, if this is one of its number of tickets"`
	// ReportedValue is the ticket type's at the sale, with its tax, which is ReportedTax. No money moves for them.
	// They are the cinema's terms with its distributors, and so stay out of the JSON that buyers see.
	ReportedValue int64 `json:"-"`
	ReportedTax   int64 `json:"-"`
	// Pending, GiftCard and Term are only on an order's own lines. The last two are replaced, and never altered.
	Pending  bool      `json:"pending,omitempty" doc:"The line is not paid for yet"`
	GiftCard *GiftCard `json:"gift_card,omitempty"`
	Term     *Term     `json:"term,omitempty" doc:"Of a membership"`
}

// FamilyShare says which family ticket a ticket is part of.
type FamilyShare struct {
	Name        string `json:"name"`
	Number      int    `json:"number" doc:"Tells the booking's family tickets apart"`
	SinglePrice int64  `json:"single_price" doc:"What the ticket would cost by itself"`
}

// Complimentary is the ticket type that staff can give at any cinema, for nothing.
const Complimentary = "complimentary"

// Paid is the line's part of the booking's total, with its tax.
func (l Line) Paid() int64 {
	paid := l.Price - l.Discount - l.Points
	if l.TaxAdded {
		paid += l.Tax
	}
	return paid
}

// Live reports whether the booking has its seats.
func (b *Booking) Live() bool { return b.Status == Pending || b.Status == Confirmed }

// HadTickets reports whether the booking was ever confirmed.
func (b *Booking) HadTickets() bool {
	return b.Status == Confirmed || slices.ContainsFunc(b.Lines, func(l Line) bool { return l.Cancelled })
}

// Unreserved reports whether the booking's tickets are for any place in the room, and so have no seats.
func (b *Booking) Unreserved() bool { return len(b.Seats) > 0 && catalog.IsTicketID(b.Seats[0]) }

// Exchanged reports whether the booking ended by being exchanged for another.
func (b *Booking) Exchanged() bool { return b.ExchangedFor != ID{} }

// Clone returns a copy that shares nothing with b.
func (b *Booking) Clone() *Booking {
	c := *b
	c.Seats, c.Lines, c.Business = slices.Clone(b.Seats), cloneLines(b.Lines), b.Business.Clone()
	c.Metadata = maps.Clone(b.Metadata)
	own := private.Of(&c)
	own.Claims, own.Passes = slices.Clone(own.Claims), slices.Clone(own.Passes)
	c.Payments, c.Refunds, c.RefundTiers = slices.Clone(b.Payments), slices.Clone(b.Refunds), slices.Clone(b.RefundTiers)
	if b.Moves != nil {
		c.Moves = new(*b.Moves)
	}
	return &c
}
