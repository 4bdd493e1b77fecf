// Package private is what Usher keeps on the public values of package booking, and its users never see.
package private

import "time"

// Fields hides a T in the struct that embeds it. Only [Of] reaches it.
type Fields[T any] struct{ value T } //nolint:unused // Of reaches it through an interface

func (f *Fields[T]) get() *T { return &f.value } //nolint:unused // likewise

// Of returns the private fields of an order, a booking, a payment or a party.
func Of[T any](public interface{ get() *T }) *T { return public.get() }

// Booking is the private part of a booking.
type Booking struct {
	// Client stands for the network address that made the hold.
	Client string
	Claims []Claim
	// Source is set if a key with a channel made it, or one that reaches only its own sales: see rules.Source.
	Source string
	// Slot is the show as it stood when a hold expired with its page unanswered. A later move passes that hold by.
	Slot string
	// Passes are the digests of the waiting-room passes that the booking counts against.
	Passes []string
	// Places has, at an unreserved show, the id of the place for each ticket's line. It is replaced, and never altered.
	Places []string
	// Group is the number of tickets that the booking's coupon prices together, as 2 for two for one.
	Group int
	// InOrder is set once the booking's order is stored by itself. Until then the booking's row stands for both.
	InOrder bool
	// Given are the indexes of the lines that an exchange gives back, in the booking that it replaces, while it waits to be paid for.
	// GivenPoints and GivenPrepaid are the rest of what they are worth, as in money.Refund.
	Given                     []int
	GivenPoints, GivenPrepaid int64
	// RefundedElsewhere is what the order's purchases owe back for its other bookings.
	RefundedElsewhere int64
}

// Order is the private part of an order.
type Order struct {
	// Stored is set if the order has a row of its own, as it does once it is more than one booking.
	Stored bool
	// Since is when the part that is still to be paid for was begun.
	Since time.Time
	// AddTo is the index of the booking that gets the pending add-ons once they are paid for, counted from 1.
	AddTo int
	// Source is as in Booking.
	Source string
}

// Claim is a booking's draw on something that bookings of all shows share, such as a coupon's uses or points.
type Claim struct {
	Key    string `json:"key"`
	Amount int64  `json:"amount"`
	// Limit is what there is to draw on, beyond what has been granted to the key.
	Limit int64 `json:"limit,omitempty"`
}

// Payment is the private part of a payment.
type Payment struct {
	// Page is the provider's id of the page to pay on, which closes at Deadline and leads to ReturnURL.
	Page      string
	ReturnURL string
	Deadline  time.Time
	// Abandoned is set once the page should take no more money.
	Abandoned bool
	// Rebooked is set once the page and its money belong to the booking's RebookedAs.
	Rebooked bool
	// Prepaid was refunded for a cancellation that a restore has lost, and is taken off the next one's refund.
	Prepaid int64
	// ForChange is set on an attempt to pay for a change to an order that was confirmed before.
	ForChange bool
	// Lost is the part of the disputed amount that is gone for good.
	Lost int64
	// Card is the key of the gift card that paid.
	Card string
	// Billed is set on a payment for its order's first sale, if that has an invoice.
	Billed bool
	// Staff is the id of whoever took the money, or 0.
	Staff int64
}

// Party is the private part of a party on a waitlist.
type Party struct {
	// Client stands for the network address that joined.
	Client string
	// Source is as in Booking.
	Source string
}
