package stripe

import (
	"context"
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
	if err != nil {
		return payment.State{}, err
	}
	return payment.State{Status: payment.PageClosed, Charges: []payment.Charge{charge}}, nil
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

func (p *Provider) charge(ctx context.Context, taken *sdk.Charge) (charge payment.Charge, err error) {
	charge.ID = taken.ID
	charge.Amount = fromStripe(taken.AmountCaptured, taken.Currency)
	charge.Currency = strings.ToUpper(string(taken.Currency))
	if taken.Refunds != nil && !taken.Refunds.HasMore {
		for _, refund := range slices.Backward(taken.Refunds.Data) {
			charge.Refunds = append(charge.Refunds, refundOf(refund))
		}
	} else if charge.Refunds, err = p.refunds(ctx, taken.ID); err != nil {
		return charge, err
	}
	if taken.Disputed {
		charge.Disputed, err = p.disputed(ctx, taken.ID)
	}
	return charge, err
}

// disputed leaves out inquiries (the "warning" statuses), which move no money.
func (p *Provider) disputed(ctx context.Context, charge string) (int64, error) {
	var total int64
	for dispute, err := range p.api.V1Disputes.List(ctx, &sdk.DisputeListParams{Charge: &charge}).All(ctx) {
		if err != nil {
			return 0, failure("list disputes", err)
		}
		if slices.Contains(withdrawn, dispute.Status) {
			total += fromStripe(dispute.Amount, dispute.Currency)
		}
	}
	return total, nil
}

var withdrawn = []sdk.DisputeStatus{sdk.DisputeStatusNeedsResponse, sdk.DisputeStatusUnderReview, sdk.DisputeStatusLost}
