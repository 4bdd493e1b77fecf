package booking

import (
	"time"

	"github.com/usher-cinema/usher/catalog"
)

// Request makes a hold or changes one. A change keeps whatever it leaves out.
type Request struct {
	// Seats names the seats. Count asks for the best available instead, or for places at an unreserved show.
	Seats       []string `json:"seats,omitzero" doc:"Seat ids"`
	Count       int      `json:"count,omitempty" doc:"Instead of seats: this many of the best available, side by side, or of the places at an unreserved show"`
	Class       string   `json:"class,omitempty" doc:"With count: only seats of this class"`
	Wheelchairs int      `json:"wheelchairs,omitempty" doc:"With count: how many of the places are wheelchair spaces"`
	// Quantities is a Count and the types of its tickets in one.
	Quantities map[string]int `json:"quantities,omitempty" doc:"Instead of count and ticket_types: how many tickets of each type"`

	// TicketTypes goes by seat. A new seat that it leaves out gets the cinema's first type.
	// A change that names no type at all moves those of the seats given up to the new ones, in order.
	TicketTypes map[string]string `json:"ticket_types,omitempty" doc:"Ticket type by seat id. Without any, new seats take the types of those given up"`
	// AddOns gives quantities by name, and replaces all earlier ones.
	AddOns map[string]int64 `json:"add_ons,omitzero" doc:"Quantity by name. Replaces all earlier add-ons"`
	Coupon *string          `json:"coupon,omitempty" doc:"A code, or an empty string for none"`
	Points *int64           `json:"points,omitempty" doc:"The most loyalty points to spend"`

	Name     *string `json:"name,omitempty"`
	Email    *string `json:"email,omitempty"`
	Phone    *string `json:"phone,omitempty"`
	Language *string `json:"language,omitempty" doc:"Of what the buyer is sent, such as de. Empty for that of the cinema's locale"`

	Business *Business `json:"business,omitempty" doc:"Whom the invoice is made out to. An empty object takes that off"`
	Metadata Metadata  `json:"metadata,omitzero" doc:"Your own notes on its order, in place of all earlier ones"`
}

// Size is how many tickets the request asks for, and 0 if it leaves that as it is.
func (r *Request) Size() int {
	sum := 0
	for _, quantity := range r.Quantities {
		sum += min(max(quantity, 0), catalog.MaxPlanSeats)
	}
	return max(len(r.Seats), r.Count, sum)
}

// Checkout starts a payment.
type Checkout struct {
	Provider  string `json:"provider,omitempty" doc:"One of the cinema's payment accounts, or counter. Default: the first"`
	ReturnURL string `json:"return_url,omitempty" doc:"Where the provider sends the buyer back to. It must be registered"`
	GiftCard  string `json:"gift_card,omitempty" doc:"Instead of a provider: the code of a card, which pays as much as it can"`
	// Total guards against paying a total other than the one that the buyer saw.
	Total *int64 `json:"total,omitempty" doc:"The amount to pay that the buyer was shown. If it has changed, nothing starts"`
}

// Started is a payment that has begun. A free booking needs none: it is confirmed, and only Booking or Order is set.
type Started struct {
	ID       EntryID       `json:"id,omitzero"`
	Provider string        `json:"provider,omitempty"`
	Status   PaymentStatus `json:"status,omitempty" enum:"pending,success,failed"`
	// URL is the provider's page. There is none for paying at the counter.
	URL       string    `json:"url,omitempty" doc:"Send the buyer here. Absent for the counter and for a free booking"`
	ExpiresAt time.Time `json:"expires_at" doc:"When the hold now ends"`
	Booking   *Booking  `json:"booking,omitempty" doc:"Where a booking was named"`
	Order     *Order    `json:"order,omitempty" doc:"Where an order was named"`
}

// Report tells of a payment that the caller took itself.
type Report struct {
	// ID is the caller's. It belongs to one booking for good.
	ID     string        `json:"id" doc:"Your id of the payment. It belongs to one booking for good"`
	Status PaymentStatus `json:"status" enum:"pending,success,failed"`
	// Amount is needed for success only.
	Amount   int64  `json:"amount,omitempty" doc:"Minor units received. Needed for success"`
	Currency string `json:"currency,omitempty" doc:"Default: the booking's"`
	Method   string `json:"method,omitempty" doc:"One of the cinema's tenders, such as cash"`
}

// Cancellation releases a hold or cancels tickets.
type Cancellation struct {
	// Seats is nil for the whole booking.
	Seats []string `json:"seats,omitzero" doc:"Only these tickets. Default: the whole booking"`
	// Tickets names them by their [Ticket.ID], as an unreserved show has no seats.
	Tickets []string `json:"tickets,omitzero" doc:"The same by their ids, as at an unreserved show"`
	// Refund guards against getting back less than the buyer was quoted.
	Refund *int64 `json:"refund,omitempty" doc:"The amount quoted to the buyer. If it has changed, nothing is cancelled"`
	// HoldOnly guards against cancelling tickets that were paid for a moment ago.
	HoldOnly bool `json:"hold_only,omitempty" doc:"Release a hold, but refuse to cancel tickets"`
	// Override is the share to give back, whatever the refund policy says, and even for tickets that were used.
	Override *catalog.Percent `json:"-"`
}

// Named is Seats and Tickets together, and nil if both are.
func (c Cancellation) Named() []string { return joined(c.Seats, c.Tickets) }

func joined(seats, tickets []string) []string {
	if tickets == nil {
		return seats
	}
	return append(append([]string{}, seats...), tickets...)
}

// Quote is what a cancellation would return now.
type Quote struct {
	Seats    []string `json:"seats"`
	Amount   int64    `json:"amount"`
	Currency string   `json:"currency"`
	Points   int64    `json:"points,omitempty" doc:"Loyalty points given back"`
}

// ShowCancellation is how far the cancelling of a show has got.
type ShowCancellation struct {
	Show         catalog.ID `json:"show"`
	Done         bool       `json:"done" doc:"Every booking is cancelled, and Usher has no refund left to send"`
	BookingsLeft int64      `json:"bookings_left" doc:"Bookings still to be cancelled"`
	Sending      int64      `json:"refunds_sending" doc:"Refunds on their way through a provider"`
	ByHand       int64      `json:"refunds_by_hand" doc:"Refunds that somebody must pay by hand"`
	Paid         int64      `json:"refunds_paid"`
}
