package stripe

import (
	"context"

	sdk "github.com/stripe/stripe-go/v85"
)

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
