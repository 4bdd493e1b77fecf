package stripe

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/stripe/stripe-go/v85/webhook"

	"github.com/usher-cinema/usher/payment"
)

// Notice reads only ids, which every API version spells alike,
// so the endpoint's version need not be the library's.
func (p *Provider) Notice(header http.Header, body []byte) (payment.Notice, error) {
	if p.webhookSecret == "" {
		return payment.Notice{}, errors.New("stripe: no webhook secret is configured")
	}
	if err := webhook.ValidatePayload(body, header.Get("Stripe-Signature"), p.webhookSecret); err != nil {
		return payment.Notice{}, fmt.Errorf("stripe: %w", err)
	}
	var event struct {
		ID   string `json:"id"`
		Type string `json:"type"`
		Data struct {
			Object map[string]any `json:"object"`
		} `json:"data"`
	}
	if err := json.Unmarshal(body, &event); err != nil {
		return payment.Notice{}, fmt.Errorf("stripe: read a webhook: %w", err)
	}
	notice := payment.Notice{ID: event.ID, Type: event.Type}
	object := event.Data.Object
	metadata, _ := object["metadata"].(map[string]any)
	notice.Attempt, _ = metadata[attemptKey].(string)
	switch object["object"] {
	case "checkout.session":
		notice.Page, _ = object["id"].(string)
	case "charge":
		notice.Charge, _ = object["id"].(string)
	case "refund", "dispute":
		notice.Charge, _ = object["charge"].(string)
	}
	return notice, nil
}
