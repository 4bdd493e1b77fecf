// Package notify is the interface for observers, which hear of events after their commit.
//
// Delivery is at least once, and in order for each booking. Every observer has a queue of its
// own in the database, so one that is slow or down delays neither sales nor other observers.
package notify

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Observer hears of events. It is called for several bookings at once, and has 25 seconds for each call.
// After an error the call is repeated, with growing waits, for about three days, and then given up.
type Observer interface {
	Observe(context.Context, Notice) error
}

// ObserverFunc makes a function an [Observer].
type ObserverFunc func(context.Context, Notice) error

// Observe calls f.
func (f ObserverFunc) Observe(ctx context.Context, n Notice) error { return f(ctx, n) }

// ErrUndeliverable marks an observer's error as final, so that the delivery is given up at once.
var ErrUndeliverable = errors.New("undeliverable")

// Selective is an observer that wants only some events. No work is stored for the rest.
type Selective interface {
	Observer
	Interest() Interest
}

// Limited is an observer that says for how many bookings it may be called at once. Others are called for 16.
type Limited interface {
	Observer
	AtOnce() int
}

// Interest selects events. The zero value selects all that are about a show, a booking or a party.
type Interest struct {
	// Types is empty for every type.
	Types []booking.EventType `json:"types,omitempty"`
	// With keeps to the bookings and waiting parties that have something.
	With Trait `json:"with,omitempty"`
	// Orders adds the events that are about an order and none of its bookings. Their notices have no Show.
	Orders bool `json:"orders,omitempty"`
	// Channel keeps to one channel's sales and waiting parties, and to the moves and cancellations of the public shows that it may sell.
	Channel string `json:"channel,omitempty"`
}

// Trait is something that a booking may have.
type Trait string

// The traits.
const (
	WithEmail  Trait = "email"
	WithPhone  Trait = "phone"
	WithPoints Trait = "points" // the booking earns loyalty points
)

// Notice is an event with its context.
type Notice struct {
	Event booking.Event
	// Show and Booking are as they stand now, which may be later than the event.
	// Booking is nil for an event about the show itself. The lists in a show and its cinema are shared, and must not be changed.
	Show    *catalog.Show
	Booking *booking.Booking
	// Order is the booking's, or the one that the event is about. Shows has that of each of its bookings.
	Order  *booking.Order
	Shows  []*catalog.Show
	Cinema *catalog.Cinema
	// Party is set in place of Booking for an event about a party on the waitlist that has had no offer.
	Party *booking.Party
	// ShowCancelled is set from the moment of the call-off, which each booking's own cancellation follows.
	ShowCancelled bool
	// CancelledShows is the same for Shows, in an order that is more than one booking.
	CancelledShows []catalog.ID
	// OrderLink is the private page of such an order.
	OrderLink string
	// Link is the buyer's private page for the booking. Whoever has it can use and cancel
	// the tickets. For a Party, it is the page of its place. It is empty where Usher does not know its public URL.
	Link string
	// LinkKey and OrderLinkKey have 30 letters and digits. After the public URL and "/t?", each leads to its link.
	LinkKey, OrderLinkKey string
	// Files makes the booking's valid tickets: a QR code for each seat, a PDF and a calendar
	// entry. It is nil unless [Notice.HasTickets]. For an event about a confirmed order, it makes
	// those of all its bookings and a PDF of its gift cards, or only of the [Notice.GiftCard].
	Files func() ([]File, error)
	// Calendar makes the calendar entry alone, which says so if the booking is cancelled. It is nil for one that never had tickets.
	Calendar func() File
	// Documents reads the Order's invoices and credit notes, as they stand now. It gives none if the database fails.
	Documents func() []booking.Document

	private.Fields[noticeFields]
}

type noticeFields struct{ Languages i18n.Chooser }

// Contact is that of the notice's booking, party or order, and zero without any. With a [Notice.GiftCard], it is the recipient's.
func (n Notice) Contact() booking.Contact {
	switch card := n.GiftCard(); {
	case card != nil:
		return booking.Contact{Name: card.Name, Email: card.Email, Language: n.Order.Language}
	case n.Booking != nil:
		return n.Booking.Contact
	case n.Party != nil:
		return n.Party.Contact
	case n.Order != nil:
		return n.Order.Contact
	}
	return booking.Contact{}
}

// Concerns reports whether the notice is for an [Interest] with this Channel.
func (n Notice) Concerns(channel string) bool {
	switch {
	case channel == "":
		return true
	case n.Booking != nil:
		return n.Booking.Channel == channel
	case n.Party != nil:
		return n.Party.Channel == channel
	case n.Order != nil:
		return n.Order.Channel == channel
	case n.Event.Type != booking.EventShowMoved && n.Event.Type != booking.EventShowCancelled:
		return false
	}
	_, sells := n.Show.TermsOf(channel)
	return sells && !n.Show.Visibility.Hidden()
}

// GiftCard is the card of a [booking.EventGiftCardAddressed], and nil for any other event.
func (n Notice) GiftCard() *booking.GiftCard {
	if n.Event.Type != booking.EventGiftCardAddressed {
		return nil
	}
	return n.Order.Lines[n.Event.Lines[0]].GiftCard
}

// ID is the same for every delivery of one event, and has only letters, digits and a hyphen.
func (n Notice) ID() string { return n.Event.Show.String() + "-" + catalog.ID(n.Event.Number).String() }

// HasTickets reports whether the booking's tickets are valid.
func (n Notice) HasTickets() bool {
	return n.Booking != nil && n.Booking.Status == booking.Confirmed && !n.ShowCancelled
}

// File is something to attach to a message.
type File struct {
	Name      string
	MediaType string
	Content   []byte
	// Seat is set on the QR code of one ticket, which is meant to be shown in the message itself.
	// At an unreserved show it is the ticket's id.
	Seat string
	// Show names the show of such a code, among the tickets of an order.
	Show string
	// Caption is set on any other QR code that is meant to be shown, such as a member's card.
	Caption string
}

// Remote is an observer that delivers everything to one endpoint, which can ask to hear no more.
//
// After an error that wraps [ErrGone] it is disabled on every server: what it is still owed is given up, and no further
// work is stored for it. It is enabled again in the office, by a retry of one of its deliveries, or by starting with another endpoint.
type Remote interface {
	Observer
	// Endpoint tells one endpoint from another. It is stored, so it must hold no secret.
	Endpoint() string
}

// ErrGone is the error of a [Remote] whose endpoint wants no more events. It wraps [ErrUndeliverable].
var ErrGone = fmt.Errorf("%w, and the endpoint is disabled", ErrUndeliverable)

// Delivery is a message, or a call to a provider, that has failed.
type Delivery struct {
	ID       string         `json:"id"`
	Receiver string         `json:"receiver" doc:"An observer, or payments/ACCOUNT for work with a provider"`
	Subject  string         `json:"subject" doc:"The id of the booking, show or payment"`
	Event    *booking.Event `json:"event,omitempty"`
	Failures int64          `json:"failures"`
	Error    string         `json:"error"`
	NextTry  time.Time      `json:"next_try_at,omitzero"`
}
