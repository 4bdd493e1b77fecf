package stripe

import (
	"context"
	"errors"
	"net/http"

	sdk "github.com/stripe/stripe-go/v85"
)

// Verify implements [payment.Verifiable]. Only a key that may read Checkout Sessions is told that one does not exist.
func (p *Provider) Verify(ctx context.Context) error {
	_, err := p.api.V1CheckoutSessions.Retrieve(ctx, "cs_usher_verify", nil)
	if e, ok := errors.AsType[*sdk.Error](err); err == nil || ok && e.HTTPStatusCode == http.StatusNotFound {
		return nil
	}
	return failure("check the key", err)
}
