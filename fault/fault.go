// Package fault names the ways in which a request to Usher can fail.
//
// Test for a cause with errors.Is, and reach the details with errors.As:
//
//	if errors.Is(err, fault.SeatsTaken) { … }
//
// An error that carries no [Code] is internal, and its text is not meant for buyers.
package fault

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Code is the stable name of a cause. The HTTP API ends a problem's type with it.
type Code string

func (c Code) Error() string { return string(c) }

// The request itself is at fault, and repeating it will not help.
const (
	Invalid             Code = "invalid-request"
	TooLarge            Code = "too-large"
	NotFound            Code = "not-found"
	Unauthorized        Code = "unauthorized"
	Forbidden           Code = "forbidden"
	UnknownSeat         Code = "unknown-seat"
	RepeatedSeat        Code = "repeated-seat"
	TooManySeats        Code = "too-many-seats"
	IdempotencyMismatch Code = "idempotency-mismatch"
)

// The request is sound, but the state of the show or the booking refuses it.
const (
	SeatsTaken         Code = "seats-taken"
	NoSeatsTogether    Code = "no-seats-together"
	SalesClosed        Code = "sales-closed"
	ShowBooked         Code = "show-booked"
	ShowCancelled      Code = "show-cancelled"
	HoldExpired        Code = "hold-expired"
	BookingCancelled   Code = "booking-cancelled"
	AlreadyPaid        Code = "already-paid"
	NotPaid            Code = "not-paid"
	WrongAmount        Code = "wrong-amount"
	AmountChanged      Code = "amount-changed"
	PaymentConflict    Code = "payment-conflict"
	CouponRefused      Code = "coupon-refused"
	NotEnoughPoints    Code = "not-enough-points"
	CancellationClosed Code = "cancellation-closed"
	RefundUnderWay     Code = "refund-under-way"
	NotOnSale          Code = "not-on-sale"
	QueueRequired      Code = "queue-required"
	LoneSeat           Code = "lone-seat"
	CompanionSeat      Code = "companion-seat"
	PartOfSofa         Code = "part-of-sofa"
	AlreadyWaiting     Code = "already-waiting"
	SeatsFree          Code = "seats-free"
	QuotaReached       Code = "quota-reached"
	WaitlistFull       Code = "waitlist-full"
	StillInUse         Code = "still-in-use"
	PreviewOutdated    Code = "preview-outdated"
	DoesNotFit         Code = "does-not-fit"
	SignInRequired     Code = "sign-in-required"
	ReservationLimit   Code = "reservation-limit"
	GiftCardRefused    Code = "gift-card-refused"
	MembershipRequired Code = "membership-required"
	InAnotherOrder     Code = "in-another-order"
	AlreadyCollected   Code = "already-collected"
	CursorExpired      Code = "cursor-expired"
)

// Usher or a service behind it could not do the work.
const (
	// RateLimited means that the caller has asked for too much, and may try again later.
	RateLimited Code = "rate-limited"
	// Unavailable means that the request certainly had no effect.
	Unavailable Code = "unavailable"
	// OutcomeUnknown means that the request may have had its effect.
	// Repeat it with the same idempotency key to find out.
	OutcomeUnknown Code = "outcome-unknown"
	// ProviderFailed means that the payment provider gave no page to pay on. The hold stands.
	ProviderFailed Code = "provider-failed"
)

// Error is a failure with a message that is fit to show to a buyer.
type Error struct {
	Code    Code
	Message string
	// Seats names the seats at fault, for SeatsTaken and the other codes about seats.
	Seats []string
	// RetryAfter is how long to wait before trying again, where that is known.
	RetryAfter time.Duration
	// Cause is for logs only.
	Cause error

	format string
	args   []any
}

// New returns an error with a formatted message.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), format: format, args: args}
}

// Parts returns the format and the arguments of the message, by which it is translated.
func (e *Error) Parts() (format string, args []any) {
	if e.format == "" {
		return strings.ReplaceAll(e.Message, "%", "%%"), nil
	}
	return e.format, e.args
}

// Because records the underlying error and returns e.
func (e *Error) Because(cause error) *Error {
	e.Cause = cause
	return e
}

func (e *Error) Error() string {
	if e.Cause != nil {
		return e.Message + ": " + e.Cause.Error()
	}
	return e.Message
}

// Is reports whether target is e's code.
func (e *Error) Is(target error) bool { return target == error(e.Code) }

// Unwrap returns the cause, if any.
func (e *Error) Unwrap() error { return e.Cause }

// CodeOf returns err's code, or "" if err is nil or internal.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return ""
}
