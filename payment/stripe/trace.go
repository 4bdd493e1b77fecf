package stripe

import (
	"context"
	"iter"
	"time"

	sdk "github.com/stripe/stripe-go/v85"

	"github.com/usher-cinema/usher/payment"
)

var _ payment.Traceable = (*Provider)(nil)

// Charges implements [payment.Traceable]. A charge has the metadata of its payment intent, which tells ours from others'.
func (p *Provider) Charges(ctx context.Context, from, to time.Time) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		params := &sdk.ChargeListParams{CreatedRange: &sdk.RangeQueryParams{GreaterThanOrEqual: from.Unix(), LesserThanOrEqual: to.Unix()}}
		params.Limit = sdk.Int64(100)
		for charge, err := range p.api.V1Charges.List(ctx, params).All(ctx) {
			if err != nil {
				yield("", failure("list charges", err))
				return
			}
			ours := charge.Metadata[attemptKey] != ""
			if ours && charge.Status == sdk.ChargeStatusSucceeded && !yield(charge.ID, nil) {
				return
			}
		}
	}
}

// Trace implements [payment.Traceable], in three requests.
func (p *Provider) Trace(ctx context.Context, id string) (payment.Origin, error) {
	charge, err := p.api.V1Charges.Retrieve(ctx, id, nil)
	if err != nil {
		return payment.Origin{}, failure("read a charge", err)
	}
	if charge.PaymentIntent == nil {
		return payment.Origin{}, nil
	}
	params := &sdk.CheckoutSessionListParams{PaymentIntent: &charge.PaymentIntent.ID}
	for session, err := range p.api.V1CheckoutSessions.List(ctx, params).All(ctx) {
		if err != nil {
			return payment.Origin{}, failure("find a charge's checkout session", err)
		}
		if session.Metadata[attemptKey] == "" {
			continue
		}
		origin := payment.Origin{
			Attempt: session.Metadata[attemptKey], Page: session.ID, ReturnURL: session.SuccessURL,
			Description: p.description(ctx, session.ID), PaidAt: time.Unix(charge.Created, 0),
		}
		if buyer := session.CustomerDetails; buyer != nil {
			origin.Email, origin.Phone = buyer.Email, buyer.Phone
		}
		return origin, nil
	}
	return payment.Origin{}, nil
}

// description is empty if it cannot be read, which must not hide the payment.
func (p *Provider) description(ctx context.Context, session string) string {
	params := &sdk.CheckoutSessionListLineItemsParams{Session: &session}
	for item, err := range p.api.V1CheckoutSessions.ListLineItems(ctx, params).All(ctx) {
		if err == nil {
			return item.Description
		}
	}
	return ""
}
