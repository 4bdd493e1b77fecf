package razorpay

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"

	"github.com/usher-cinema/usher/payment"
)

// try is what Razorpay calls a payment: one go at paying a link.
type try struct {
	ID        string `json:"id"`
	Status    string `json:"status"`
	Amount    int64  `json:"amount"`
	Currency  string `json:"currency"`
	CreatedAt int64  `json:"created_at"`
	// Fee is Razorpay's, with its tax. Where the buyer bears it, it is part of Amount.
	Fee int64 `json:"fee"`
	// Captured stays true after a refund, and false for an authorisation that Razorpay gave back.
	Captured bool `json:"captured"`
}

// Check takes one request for a link that nobody has come to, two for one that is
// unpaid, and four for one that is paid. It never reports [payment.PageFailed],
// since a bank can approve a failed try up to three days later.
//
// Only captured money is a charge. While the link is open, Check captures a try that is
// merely authorised, so that an account set to manual capture sells tickets too. Afterwards
// it leaves one alone: it would buy nothing, and Razorpay gives it back by itself.
func (p *Provider) Check(ctx context.Context, page string) (payment.State, error) {
	var l link
	if err := p.get(ctx, linkPath(page), &l); err != nil {
		return payment.State{}, err
	}
	tries, err := p.tries(ctx, l)
	if err != nil {
		return payment.State{}, err
	}
	var charges []payment.Charge
	var unread error
	for _, t := range tries {
		if t.Status == "authorized" && l.isOpen() && len(charges) == 0 {
			t.Captured, err = p.capture(ctx, t)
			if err != nil {
				return payment.State{}, err
			}
		}
		if t.Captured {
			charge, err := p.charge(ctx, t, l)
			charges, unread = append(charges, charge), errors.Join(unread, err)
		}
	}
	// A paid link whose payment does not show yet is money on its way, like a try that the bank has not answered.
	ended := l.Status == "cancelled" || l.Status == "expired"
	underWay := slices.ContainsFunc(tries, func(t try) bool { return t.Status == "created" })
	if len(charges) == 0 && (!ended || underWay) {
		return payment.State{Status: payment.PageOpen}, nil
	}
	return payment.State{Status: payment.PageClosed, Charges: charges, Incomplete: unread != nil}, unread
}

// tries lists a link's, oldest first. They come from its order, which also
// has those that a bank approved after the link was paid or cancelled.
func (p *Provider) tries(ctx context.Context, l link) ([]try, error) {
	var found collection[try]
	if l.OrderID != "" {
		if err := p.get(ctx, "/orders/"+url.PathEscape(l.OrderID)+"/payments", &found); err != nil {
			return nil, err
		}
	}
	// Razorpay's reference does not promise an order id, so the link's own list counts as well.
	for _, paid := range l.Payments {
		if slices.ContainsFunc(found.Items, func(t try) bool { return t.ID == paid.ID }) {
			continue
		}
		var t try
		if err := p.get(ctx, paymentPath(paid.ID), &t); err != nil {
			return nil, err
		}
		found.Items = append(found.Items, t)
	}
	slices.SortFunc(found.Items, func(a, b try) int {
		return cmp.Or(cmp.Compare(a.CreatedAt, b.CreatedAt), cmp.Compare(a.ID, b.ID))
	})
	return found.Items, nil
}

func (p *Provider) capture(ctx context.Context, t try) (captured bool, err error) {
	err = p.post(ctx, paymentPath(t.ID)+"/capture", nil, map[string]any{"amount": t.Amount, "currency": t.Currency}, &t)
	if isBadRequest(err) { // Razorpay's automatic capture may have come first
		err = p.get(ctx, paymentPath(t.ID), &t)
	}
	return t.Captured, err
}

// charge returns all that it could read, even with an error.
func (p *Provider) charge(ctx context.Context, t try, l link) (payment.Charge, error) {
	charge := payment.Charge{ID: t.ID, Amount: t.withoutFee(l.Amount), Currency: t.Currency}
	// The payment's refunded amount cannot spare this request: it leaves out refunds that failed.
	refunds, refundsErr := p.refunds(ctx, t.ID)
	disputed, lost, disputesErr := p.disputed(ctx, t)
	charge.Refunds = refundsWithin(charge.Amount, refunds)
	// Razorpay can list each phase of one chargeback as a dispute of its own.
	charge.Disputed, charge.Lost = min(disputed, charge.Amount), min(lost, charge.Amount)
	return charge, errors.Join(refundsErr, disputesErr)
}

func paymentPath(id string) string { return "/payments/" + url.PathEscape(id) }

type dispute struct {
	ID        string `json:"id"`
	PaymentID string `json:"payment_id"`
	Amount    int64  `json:"amount"`
	Status    string `json:"status"`
	Phase     string `json:"phase"`
	CreatedAt int64  `json:"created_at"`
}

// claimsMoney leaves out fraud alerts and requests for information, unless they were lost.
func (d dispute) claimsMoney() bool {
	inquiry := d.Phase == "fraud" || d.Phase == "retrieval"
	return d.Status == "lost" || !inquiry && (d.Status == "open" || d.Status == "under_review")
}

// disputed reads the account's disputes back to the time of the payment, since Razorpay
// documents no way to ask for those of one payment.
func (p *Provider) disputed(ctx context.Context, t try) (total, lost int64, err error) {
	counted := map[string]bool{}
	for d, err := range list[dispute](ctx, p, "/disputes") {
		if err != nil {
			return 0, 0, err
		}
		if d.CreatedAt < t.CreatedAt {
			break
		}
		if d.PaymentID != t.ID || !d.claimsMoney() || counted[d.ID] {
			continue
		}
		counted[d.ID] = true
		total += d.Amount
		if d.Status == "lost" {
			lost += d.Amount
		}
	}
	return total, lost, nil
}
