package stripe

import (
	"context"
	"slices"

	sdk "github.com/stripe/stripe-go/v85"

	"github.com/usher-cinema/usher/payment"
)

// Refund looks for the order among the charge's refunds before it creates one,
// because Stripe forgets an idempotency key after a day.
func (p *Provider) Refund(ctx context.Context, order payment.RefundOrder) (payment.Refund, error) {
	amount, err := toStripe(order.Amount, order.Currency)
	if err != nil {
		return payment.Refund{}, err
	}
	refunds, err := p.refunds(ctx, order.Charge)
	if err != nil {
		return payment.Refund{}, err
	}
	for _, refund := range refunds {
		if refund.Order == order.ID {
			return refund, nil
		}
	}
	params := &sdk.RefundCreateParams{
		Charge:   &order.Charge,
		Amount:   &amount,
		Reason:   sdk.String(sdk.RefundReasonRequestedByCustomer),
		Metadata: map[string]string{orderKey: order.ID},
	}
	params.SetIdempotencyKey("usher-refund-" + order.ID)
	refund, err := p.api.V1Refunds.Create(ctx, params)
	if err != nil {
		return payment.Refund{}, failureOrRefusal("create a refund", err)
	}
	return refundOf(refund), nil
}

// refunds lists those of a charge, oldest first.
func (p *Provider) refunds(ctx context.Context, charge string) ([]payment.Refund, error) {
	params := &sdk.RefundListParams{Charge: &charge}
	params.Limit = sdk.Int64(100)
	var refunds []payment.Refund
	for refund, err := range p.api.V1Refunds.List(ctx, params).All(ctx) {
		if err != nil {
			return nil, failure("list refunds", err)
		}
		refunds = append(refunds, refundOf(refund))
	}
	slices.Reverse(refunds)
	return refunds, nil
}

func refundOf(refund *sdk.Refund) payment.Refund {
	return payment.Refund{
		ID:     refund.ID,
		Order:  refund.Metadata[orderKey],
		Amount: fromStripe(refund.Amount, refund.Currency),
		Status: refundStatus(refund.Status),
	}
}

func refundStatus(status sdk.RefundStatus) payment.RefundStatus {
	switch status {
	case sdk.RefundStatusSucceeded:
		return payment.RefundPaid
	case sdk.RefundStatusFailed, sdk.RefundStatusCanceled:
		return payment.RefundFailed
	default:
		return payment.RefundPending
	}
}
