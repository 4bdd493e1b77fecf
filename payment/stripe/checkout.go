package stripe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	sdk "github.com/stripe/stripe-go/v85"

	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/payment"
)

// Open creates a Checkout Session.
func (p *Provider) Open(ctx context.Context, attempt payment.Attempt) (payment.Page, error) {
	amount, err := toStripe(attempt.Amount, attempt.Currency)
	if err != nil {
		return payment.Page{}, err
	}
	metadata := map[string]string{attemptKey: attempt.ID}
	params := &sdk.CheckoutSessionCreateParams{
		Mode:              new("payment"),
		ClientReferenceID: &attempt.ID,
		Metadata:          metadata,
		PaymentIntentData: &sdk.CheckoutSessionCreatePaymentIntentDataParams{Metadata: metadata},
		SuccessURL:        &attempt.ReturnURL,
		CancelURL:         &attempt.ReturnURL,
		ExpiresAt:         new(attempt.StartedAt.Add(lifetime(attempt)).Unix()),
		// The buyer pays the total that they were shown, and not a conversion of it.
		AdaptivePricing: &sdk.CheckoutSessionCreateAdaptivePricingParams{Enabled: new(false)},
		LineItems: []*sdk.CheckoutSessionCreateLineItemParams{{
			Quantity: sdk.Int64(1),
			PriceData: &sdk.CheckoutSessionCreateLineItemPriceDataParams{
				Currency:   new(strings.ToLower(attempt.Currency)),
				UnitAmount: &amount,
				ProductData: &sdk.CheckoutSessionCreateLineItemPriceDataProductDataParams{
					Name: new(fmt.Sprintf("%.250s", cmp.Or(attempt.Description, "Tickets"))),
				},
			},
		}},
	}
	if attempt.Email != "" {
		params.CustomerEmail = new(names.ASCIIEmail(attempt.Email))
	}
	params.ExcludedPaymentMethodTypes = sdk.StringSlice(slowMethods)
	params.SetIdempotencyKey("usher-open-" + attempt.ID)
	session, err := p.api.V1CheckoutSessions.Create(ctx, params)
	if err != nil {
		return payment.Page{}, failureOrRefusal("create a checkout session", err)
	}
	return payment.Page{ID: session.ID, URL: session.URL}, nil
}

// lifetime does not read the clock, as a retry must send the same parameters. Stripe wants
// 30 minutes or more, so an hour leaves half an hour for retries. Under a day, a session has
// lapsed before Stripe forgets its idempotency key, and no retry can make a second one.
func lifetime(attempt payment.Attempt) time.Duration {
	return min(max(attempt.Deadline.Sub(attempt.StartedAt), time.Hour), 23*time.Hour)
}

// slowMethods are not offered: debits, transfers and vouchers whose outcome is known only days after a hold has ended.
var slowMethods = []string{
	"acss_debit", "au_becs_debit", "bacs_debit", "boleto", "customer_balance", "konbini",
	"multibanco", "nz_bank_account", "oxxo", "payto", "sepa_debit", "sofort", "us_bank_account",
}

// Close expires a Checkout Session.
func (p *Provider) Close(ctx context.Context, page string) error {
	// This gets a random idempotency key: under a fixed one Stripe would replay a failure for a day.
	_, err := p.api.V1CheckoutSessions.Expire(ctx, page, nil)
	if err == nil {
		return nil
	}
	// Stripe rejects the call for a session that is no longer open, with no code that says so.
	if isFinal(err) {
		session, err := p.api.V1CheckoutSessions.Retrieve(ctx, page, nil)
		if err != nil {
			return failure("read a checkout session", err)
		}
		if session.Status != sdk.CheckoutSessionStatusOpen {
			return nil
		}
	}
	return failure("expire a checkout session", err)
}

// Verify implements [payment.Verifiable]. Only a key that may read Checkout Sessions is told that one does not exist.
func (p *Provider) Verify(ctx context.Context) error {
	_, err := p.api.V1CheckoutSessions.Retrieve(ctx, "cs_usher_verify", nil)
	if e, ok := errors.AsType[*sdk.Error](err); err == nil || ok && e.HTTPStatusCode == http.StatusNotFound {
		return nil
	}
	return failure("check the key", err)
}
