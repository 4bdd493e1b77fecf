package razorpay

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"

	"github.com/usher-cinema/usher/payment"
)

type refund struct {
	ID      string `json:"id"`
	Amount  int64  `json:"amount"`
	Status  string `json:"status"`
	Receipt string `json:"receipt"`
	Notes   notes  `json:"notes"`
}

// Refund looks for the order among the payment's refunds before it creates one,
// because Razorpay does not say how long it keeps an idempotency key.
func (p *Provider) Refund(ctx context.Context, order payment.RefundOrder) (payment.Refund, error) {
	if order.Amount <= 0 { // to Razorpay, no amount means everything
		return payment.Refund{}, fmt.Errorf("razorpay: %w: it cannot refund %d minor units", payment.ErrRefused, order.Amount)
	}
	refunds, err := p.refunds(ctx, order.Charge)
	if err != nil {
		return payment.Refund{}, err
	}
	for _, r := range refunds {
		// Notes can be edited at Razorpay, and a receipt cannot.
		if r.Notes.text(orderKey) == order.ID || r.Receipt == receipt(order.ID) {
			r.Notes = notes{orderKey: order.ID}
			return r.public(), nil
		}
	}
	amount, err := p.amountToRefund(ctx, order, refunds)
	if err != nil {
		return payment.Refund{}, err
	}
	var created refund
	header := http.Header{"X-Refund-Idempotency": {"usher-refund-" + order.ID}}
	err = p.post(ctx, paymentPath(order.Charge)+"/refund", header, map[string]any{
		"amount":  amount,
		"speed":   "normal",
		"receipt": receipt(order.ID),
		"notes":   notes{orderKey: order.ID},
	}, &created)
	if err != nil {
		return payment.Refund{}, markIfFinal(err)
	}
	return created.public(), nil
}

// receipt fits an order's id into the 40 characters that Razorpay gives a receipt.
func receipt(order string) string { return fmt.Sprintf("usher-%.16x", sha256.Sum256([]byte(order))) }

// refunds lists those of a payment, oldest first.
func (p *Provider) refunds(ctx context.Context, paymentID string) ([]refund, error) {
	var refunds []refund
	for r, err := range list[refund](ctx, p, paymentPath(paymentID)+"/refunds") {
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(refunds, func(seen refund) bool { return seen.ID == r.ID }) {
			refunds = append(refunds, r)
		}
	}
	slices.Reverse(refunds)
	return refunds, nil
}

func (r refund) public() payment.Refund {
	status := payment.RefundPending
	switch r.Status {
	case "processed":
		status = payment.RefundPaid
	case "failed":
		status = payment.RefundFailed
	}
	return payment.Refund{ID: r.ID, Order: r.Notes.text(orderKey), Amount: r.Amount, Status: status}
}
