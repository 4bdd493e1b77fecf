// Package stripe takes payments through Stripe's hosted Checkout.
package stripe

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	sdk "github.com/stripe/stripe-go/v85"

	"github.com/usher-cinema/usher/internal/core/apiclient"
	"github.com/usher-cinema/usher/payment"
)

// The metadata keys under which Stripe keeps Usher's ids.
const (
	attemptKey = "usher_attempt"
	orderKey   = "usher_refund"
)

// requestsPerPurchase are one to make the session, and one to check it once it is paid.
const requestsPerPurchase = 2

// Config describes one Stripe account.
type Config struct {
	// Key is a secret key (sk_) or a restricted key (rk_).
	Key string
	// WebhookSecret is the endpoint's signing secret. Without one, every webhook is refused.
	WebhookSecret string
	// BaseURL replaces https://api.stripe.com.
	BaseURL string
	// RequestsPerSecond is the pace of all servers on one database together.
	// The default, 20, stays under the 25 that Stripe allows for one endpoint.
	RequestsPerSecond int
}

// Provider is a [payment.Provider] for one Stripe account.
type Provider struct {
	client        *apiclient.Client
	api           *sdk.Client
	webhookSecret string
	testMode      bool
}

var _ payment.Provider = (*Provider)(nil)

var keyFormat = regexp.MustCompile(`^[sr]k_\w+$`)

// New checks the configuration. It does not contact Stripe.
func New(config Config) (*Provider, error) {
	if !keyFormat.MatchString(config.Key) {
		return nil, errors.New("stripe: the key must start with sk_ or rk_ and have no spaces")
	}
	baseURL, err := apiclient.BaseURL(cmp.Or(config.BaseURL, sdk.APIURL))
	if err != nil {
		return nil, fmt.Errorf("stripe: %w", err)
	}
	client, err := apiclient.New(cmp.Or(config.RequestsPerSecond, 20))
	if err != nil {
		return nil, fmt.Errorf("stripe: %w", err)
	}
	backends := sdk.NewBackendsWithConfig(&sdk.BackendConfig{
		URL:             &baseURL,
		HTTPClient:      client.Client,
		EnableTelemetry: new(false),
		LeveledLogger:   &sdk.LeveledLogger{Level: sdk.LevelNull},
		// Usher repeats calls itself, and the library's pauses ignore the context.
		MaxNetworkRetries: sdk.Int64(0),
	})
	return &Provider{
		client:        client,
		api:           sdk.NewClient(config.Key, sdk.WithBackends(backends)),
		webhookSecret: config.WebhookSecret,
		testMode:      strings.HasPrefix(config.Key[2:], "_test_"),
	}, nil
}

// InTestMode implements [payment.Testable].
func (p *Provider) InTestMode() bool { return p.testMode }

// TestPagePrefix begins the id of every Checkout Session that is made with test keys.
func (*Provider) TestPagePrefix() string { return "cs_test_" }

// PurchasesPerSecond implements [payment.Paced].
func (p *Provider) PurchasesPerSecond() float64 {
	return float64(p.client.RequestsPerSecond) / requestsPerPurchase
}

// SharePace implements [payment.Paced].
func (p *Provider) SharePace(servers int) { p.client.Share(servers) }
