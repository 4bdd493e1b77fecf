package razorpay

import "context"

// Verify implements [payment.Verifiable], by a search that finds nothing.
func (p *Provider) Verify(ctx context.Context) error {
	return p.get(ctx, "/payment_links?reference_id=usher-verify", &struct{}{})
}
