package stripe

import (
	"context"
	"errors"
	"slices"
	"strings"

	sdk "github.com/stripe/stripe-go/v85"

	"github.com/usher-cinema/usher/payment"
)

// Check takes one request, and more only for a charge with a dispute or with over ten refunds.
func (p *Provider) Check(ctx context.Context, page string) (payment.State, error) {
	params := &sdk.CheckoutSessionRetrieveParams{}
	params.AddExpand("payment_intent.latest_charge.refunds")
	session, err := p.api.V1CheckoutSessions.Retrieve(ctx, page, params)
	if err != nil {
		return payment.State{}, failure("read a checkout session", err)
	}
	// A payment intent succeeds once at most, so its latest charge is the only one with money.
	intent := session.PaymentIntent
	if intent == nil || intent.Status != sdk.PaymentIntentStatusSucceeded || intent.LatestCharge == nil {
		return payment.State{Status: unpaidStatus(session)}, nil
	}
	charge, err := p.charge(ctx, intent.LatestCharge)
	return payment.State{Status: payment.PageClosed, Charges: []payment.Charge{charge}, Incomplete: err != nil}, err
}

func unpaidStatus(session *sdk.CheckoutSession) payment.PageStatus {
	var intent sdk.PaymentIntentStatus
	if session.PaymentIntent != nil {
		intent = session.PaymentIntent.Status
	}
	failed := intent == sdk.PaymentIntentStatusRequiresPaymentMethod || intent == sdk.PaymentIntentStatusCanceled
	switch {
	case session.Status == sdk.CheckoutSessionStatusComplete && failed:
		return payment.PageFailed
	case session.Status == sdk.CheckoutSessionStatusExpired && intent != sdk.PaymentIntentStatusProcessing:
		return payment.PageClosed
	default:
		return payment.PageOpen
	}
}

// charge returns all that it could read, even with an error.
func (p *Provider) charge(ctx context.Context, taken *sdk.Charge) (payment.Charge, error) {
	charge := payment.Charge{
		ID: taken.ID, Amount: fromStripe(taken.AmountCaptured, taken.Currency), Currency: strings.ToUpper(string(taken.Currency)),
	}
	var refundsErr, disputesErr error
	if taken.Refunds != nil && !taken.Refunds.HasMore {
		for _, refund := range slices.Backward(taken.Refunds.Data) {
			charge.Refunds = append(charge.Refunds, refundOf(refund))
		}
	} else {
		charge.Refunds, refundsErr = p.refunds(ctx, taken.ID)
	}
	if taken.Disputed {
		charge.Disputed, charge.Lost, disputesErr = p.disputed(ctx, taken)
	}
	return charge, errors.Join(refundsErr, disputesErr)
}
