package booking

import (
	"cmp"
	"encoding/json"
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
	// Imported was taken by an earlier system, whose books have it.
	Imported = "imported"
	// Counter is a buyer's promise to pay at the cinema.
	Counter = "counter"
	// Cash and Card are taken by staff, the card on a terminal that Usher has no part in.
	Cash = "cash"
	Card = "card"
	// Invoice is the tender of an order that is paid for later. Once it is, the payment has the tender that settled it.
	Invoice = "invoice"
	// Exchange is how the ledger names value that goes from tickets to those that replace them. No money moves.
	Exchange = "exchange"
)

// Gift is the provider of a payment by gift card.
const Gift = "gift-card"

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
	// Provider is a payment account's name, [External], [Counter], [Cash], [Card] or [Gift].
	Provider string        `json:"provider"`
	Method   string        `json:"method,omitempty" doc:"The tender of an external payment, such as upi, where that is known"`
	Status   PaymentStatus `json:"status" enum:"pending,success,failed"`
	// Amount is what was asked for or, after success, what came.
	Amount    int64     `json:"amount"`
	Currency  string    `json:"currency"`
	Reference string    `json:"reference,omitempty" doc:"The provider's or the caller's id of the money"`
	URL       string    `json:"url,omitempty" doc:"The page to pay on, while there is one"`
	Part      bool      `json:"part,omitempty" doc:"It pays part of a balance that is still due, and goes back if the rest never comes"`
	GiftCard  string    `json:"gift_card,omitempty" doc:"The last characters of the code of the gift card that paid"`
	Unused    Reason    `json:"unused,omitempty" doc:"Why this money bought nothing and is owed back"`
	Disputed  int64     `json:"disputed,omitempty" doc:"Taken back by the buyer's bank"`
	Test      bool      `json:"test,omitempty" doc:"It goes through a test account, so no money moves"`
	CreatedAt time.Time `json:"created_at"`

	paymentFields //nolint:unused // private.Of reaches it
}

// AtProvider reports whether a provider handles this payment.
func (p *Payment) AtProvider() bool {
	return !slices.Contains([]string{"", External, Imported, Counter, Cash, Card, Gift}, p.Provider)
}

// Tender is how the money came, as cash-up and the reports name it.
func (p *Payment) Tender() string { return cmp.Or(p.Method, p.Provider) }

// Bought reports whether the money has bought something.
func (p *Payment) Bought() bool { return p.Status == PaymentSuccess && p.Unused == "" && !p.Part }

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
	Order    ID           `json:"order"`
	Booking  ID           `json:"booking" doc:"The booking that it is for. Empty in an order that has none"`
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

// MarshalJSON leaves the booking empty if there is none.
func (r Refund) MarshalJSON() ([]byte, error) {
	type members Refund
	return json.Marshal(struct {
		members
		Booking string `json:"booking"`
	}{members(r), r.Booking.OrEmpty()})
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
	// Added is a change that adds add-ons to a confirmed order.
	Added Reason = "added"
	// Exchanged cancels tickets that were given back for others. CheaperSeats is the part of their worth that those did not use up.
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
	GiftCardGone            = Reason(fault.GiftCardRefused)
	MembershipGone          = Reason(fault.MembershipRequired)
)
