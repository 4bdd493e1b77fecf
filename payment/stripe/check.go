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

// disputed leaves out inquiries (the "warning" statuses) and blocked disputes, which move no money.
func (p *Provider) disputed(ctx context.Context, charge *sdk.Charge) (total, lost int64, err error) {
	var open int64
	for dispute, err := range p.api.V1Disputes.List(ctx, &sdk.DisputeListParams{Charge: &charge.ID}).All(ctx) {
		if err != nil {
			return 0, 0, failure("list disputes", err)
		}
		switch status := dispute.Status; {
		case status == sdk.DisputeStatusNeedsResponse, status == sdk.DisputeStatusUnderReview:
			open += dispute.Amount
		case status == sdk.DisputeStatusLost:
			lost += dispute.Amount
		case status == sdk.DisputeStatusPrevented && repaid(dispute):
			// What went back as a refund is in the books as one.
			lost += min(dispute.Amount, charge.AmountCaptured-charge.AmountRefunded)
		}
	}
	return fromStripe(open+lost, charge.Currency), fromStripe(lost, charge.Currency), nil
}

// repaid reports whether a dispute was prevented by giving the buyer the money, which Stripe calls a resolution.
func repaid(dispute *sdk.Dispute) bool {
	var moved int64
	for _, transaction := range dispute.BalanceTransactions {
		moved += transaction.Amount
	}
	details := dispute.PaymentMethodDetails
	resolved := details != nil && details.Card != nil && details.Card.CaseType == sdk.DisputePaymentMethodDetailsCardCaseTypeResolution
	return resolved || moved < 0
}
