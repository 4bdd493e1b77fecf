package booking

import (
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/private"
)

// The ways of paying in which Usher does not handle the money, and so cannot send it back.
const (
	// External is a payment that a caller took itself and reported.
	External = "external"
	// Counter is a buyer's promise to pay at the cinema.
	Counter = "counter"
	// Cash and Card are taken by staff, the card on a terminal that Usher has no part in.
	Cash = "cash"
	Card = "card"
	// Exchange is what was paid for other tickets, which were given back for these. No money moves.
	Exchange = "exchange"
)

// PaymentStatus is where an attempt to pay stands.
//
//	pending → success | failed;  failed → success
type PaymentStatus string

// The statuses of a payment.
const (
	PaymentPending PaymentStatus = "pending"
	PaymentSuccess PaymentStatus = "success"
	PaymentFailed  PaymentStatus = "failed"
)

// Payment is one attempt to pay.
type Payment struct {
	ID EntryID `json:"id"`
	// Provider is a payment account's name, [External], [Counter], [Cash], [Card] or [Exchange].
	Provider string        `json:"provider"`
	Status   PaymentStatus `json:"status" enum:"pending,success,failed"`
	// Amount is what was asked for or, after success, what came.
	Amount    int64     `json:"amount"`
	Currency  string    `json:"currency"`
	Reference string    `json:"reference,omitempty" doc:"The provider's or the caller's id of the money"`
	URL       string    `json:"url,omitempty" doc:"The page to pay on, while there is one"`
	Unused    Reason    `json:"unused,omitempty" doc:"Why this money bought nothing and is owed back"`
	Disputed  int64     `json:"disputed,omitempty" doc:"Taken back by the buyer's bank"`
	Test      bool      `json:"test,omitempty" doc:"It goes through a test account, so no money moves"`
	CreatedAt time.Time `json:"created_at"`

	paymentFields //nolint:unused // private.Of reaches it
}

// AtProvider reports whether a provider handles this payment.
func (p *Payment) AtProvider() bool {
	return !slices.Contains([]string{"", External, Counter, Cash, Card, Exchange}, p.Provider)
}

// Open reports whether the buyer is still expected to complete this attempt.
func (p *Payment) Open() bool { return p.Status == PaymentPending && !private.Of(p).Abandoned }

// Awaited reports whether the provider has made a page for this attempt, and has yet to say what came of it.
func (p *Payment) Awaited() bool { return p.Status == PaymentPending && private.Of(p).Page != "" }

// RefundStatus is where a refund stands.
//
//	due → paid | failed | void;  paid → failed;  failed → paid | void;  due | failed ⇄ withheld
type RefundStatus string

// The statuses of a refund.
const (
	RefundDue    RefundStatus = "due"
	RefundPaid   RefundStatus = "paid"
	RefundFailed RefundStatus = "failed"
	// RefundVoid was replaced by a refund that somebody made at the provider.
	RefundVoid RefundStatus = "void"
	// RefundWithheld is money that the buyer's bank has taken back in a dispute. It falls due if the cinema wins.
	RefundWithheld RefundStatus = "withheld"
)

// Refund is money owed back from one payment.
type Refund struct {
	ID       EntryID      `json:"id"`
	Booking  ID           `json:"booking"`
	Payment  EntryID      `json:"payment"`
	Status   RefundStatus `json:"status" enum:"due,paid,failed,void,withheld"`
	Amount   int64        `json:"amount"`
	Currency string       `json:"currency"`
	Reason   Reason       `json:"reason"`
	// ByHand is set where Usher cannot send the money: it never had it, or the provider failed to.
	ByHand    bool      `json:"by_hand" doc:"Somebody must pay it, and then mark it paid"`
	Reference string    `json:"reference,omitempty" doc:"The provider's id of the refund"`
	CreatedAt time.Time `json:"created_at"`
	Payout
}

// Payout is how a refund was paid. It is empty until then.
type Payout struct {
	PaidAt time.Time `json:"paid_at,omitzero"`
	Method string    `json:"method,omitempty" doc:"How the money went back, named as a payment's provider is"`
	// Staff is who paid it by hand, if that is known.
	Staff catalog.ID `json:"-"`
}

// Reason says why a booking ended or money is owed back.
type Reason string

// The reasons. Those that can also refuse a payment are spelled like that refusal's code.
const (
	ByBuyer Reason = "cancelled-by-buyer"
	// ByStaff is a cancellation outside the refund policy.
	ByStaff Reason = "cancelled-by-staff"
	// Unseated is a booking for which a move left no room.
	Unseated Reason = "unseated"
	// DisputeLost cancels tickets whose money the buyer's bank has taken back for good.
	DisputeLost Reason = "dispute-lost"
	// TestEnded is a test sale that was cancelled when the cinema went live.
	TestEnded Reason = "test-ended"
	// Exchanged marks an amount that was carried over to other tickets, and so never goes back.
	// CheaperSeats is the part that those did not use up.
	Exchanged        Reason = "exchanged"
	CheaperSeats     Reason = "cheaper-seats"
	PaymentDeclined  Reason = "payment-failed"
	MadeAtProvider   Reason = "made-at-provider"
	TooLate                 = Reason(fault.HoldExpired)
	AlreadyCancelled        = Reason(fault.BookingCancelled)
	PaidTwice               = Reason(fault.AlreadyPaid)
	WrongAmount             = Reason(fault.WrongAmount)
	CouponGone              = Reason(fault.CouponRefused)
	PointsGone              = Reason(fault.NotEnoughPoints)
	ShowCalledOff           = Reason(fault.ShowCancelled)
)

// Payment returns the attempt with this id, or nil.
func (b *Booking) Payment(id EntryID) *Payment {
	for i := range b.Payments {
		if b.Payments[i].ID == id {
			return &b.Payments[i]
		}
	}
	return nil
}

// OpenPage returns the attempt whose page the buyer can pay on, or nil.
func (b *Booking) OpenPage() *Payment {
	if i := slices.IndexFunc(b.Payments, func(p Payment) bool { return p.Open() && p.URL != "" }); i >= 0 {
		return &b.Payments[i]
	}
	return nil
}

// AwaitsProvider reports whether any of the booking's attempts is [Payment.Awaited].
func (b *Booking) AwaitsProvider() bool {
	return slices.ContainsFunc(b.Payments, func(p Payment) bool { return p.Awaited() })
}

// Refund returns the refund with this id, or nil.
func (b *Booking) Refund(id EntryID) *Refund {
	for i := range b.Refunds {
		if b.Refunds[i].ID == id {
			return &b.Refunds[i]
		}
	}
	return nil
}

// Purchase returns the payment that bought the tickets. It is nil before then, and for a free booking.
func (b *Booking) Purchase() *Payment {
	for p := range b.Purchases {
		return p
	}
	return nil
}

// Purchases yields [Booking.Purchase] and, after an exchange for dearer seats, the payment of the difference.
func (b *Booking) Purchases(yield func(*Payment) bool) {
	for i := range b.Payments {
		if p := &b.Payments[i]; p.Status == PaymentSuccess && p.Unused == "" && !yield(p) {
			return
		}
	}
}

// Kept is what was paid for the booking, less all refunds.
func (b *Booking) Kept() (amount int64) {
	for p := range b.Purchases {
		amount += max(0, b.Refundable(p))
	}
	return amount
}

// Refundable is the part of a payment that no refund has a claim on yet.
func (b *Booking) Refundable(p *Payment) int64 {
	left := p.Amount
	for _, refund := range b.Refunds {
		if refund.Payment == p.ID && refund.Status != RefundVoid {
			left -= refund.Amount
		}
	}
	return left
}
