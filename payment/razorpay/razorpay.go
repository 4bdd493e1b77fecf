// Package razorpay takes payments through Razorpay's Payment Links.
//
// Razorpay counts in ISO 4217 minor units, as Usher does, so no amount is converted.
package razorpay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/usher-cinema/usher/internal/core/apiclient"
	"github.com/usher-cinema/usher/payment"
)

// requestsPerPurchase are one to make the link, and four to check it once it is paid.
const requestsPerPurchase = 5

// Config describes one Razorpay account.
type Config struct {
	KeyID     string
	KeySecret string
	// WebhookSecret is the one entered with the webhook. Without it, every webhook is refused.
	WebhookSecret string
	// BaseURL replaces https://api.razorpay.com.
	BaseURL string
	// RequestsPerSecond is the pace of all servers on one database together.
	// Razorpay does not publish its rate limit. The default is 10.
	RequestsPerSecond int
}

// Provider is a [payment.Provider] for one Razorpay account.
type Provider struct {
	client           *apiclient.Client
	baseURL          string
	keyID, keySecret string
	webhookSecret    string
}

var _ payment.Provider = (*Provider)(nil)

// New checks the configuration. It does not contact Razorpay.
func New(config Config) (*Provider, error) {
	if config.KeyID == "" || config.KeySecret == "" {
		return nil, errors.New("razorpay: both the key id and the key secret are needed")
	}
	baseURL, err := apiclient.BaseURL(cmp.Or(config.BaseURL, "https://api.razorpay.com"))
	if err != nil {
		return nil, fmt.Errorf("razorpay: %w", err)
	}
	client, err := apiclient.New(cmp.Or(config.RequestsPerSecond, 10))
	if err != nil {
		return nil, fmt.Errorf("razorpay: %w", err)
	}
	return &Provider{
		client:        client,
		baseURL:       baseURL,
		keyID:         config.KeyID,
		keySecret:     config.KeySecret,
		webhookSecret: config.WebhookSecret,
	}, nil
}

// InTestMode implements [payment.Testable].
func (p *Provider) InTestMode() bool { return strings.HasPrefix(p.keyID, "rzp_test_") }

// Minimum implements [payment.Limited].
func (*Provider) Minimum(currency string) int64 {
	if currency == "INR" {
		return 1_00
	}
	return 0
}

// PurchasesPerSecond implements [payment.Paced].
func (p *Provider) PurchasesPerSecond() float64 {
	return float64(p.client.RequestsPerSecond) / requestsPerPurchase
}

// SharePace implements [payment.Paced].
func (p *Provider) SharePace(servers int) { p.client.Share(servers) }

// Verify implements [payment.Verifiable], by a search that finds nothing.
func (p *Provider) Verify(ctx context.Context) error {
	return p.get(ctx, "/payment_links?reference_id=usher-verify", &struct{}{})
}
