package razorpay

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/usher-cinema/usher/payment"
)

// subject is the little that a notice needs from each thing in a webhook.
type subject struct {
	Entity struct {
		ID        string `json:"id"`
		PaymentID string `json:"payment_id"`
		Notes     notes  `json:"notes"`
	} `json:"entity"`
}

// Notice verifies a webhook. Razorpay signs neither a time nor the event's id,
// so an old webhook can be sent again; all that it can cause is one more Check.
func (p *Provider) Notice(header http.Header, body []byte) (payment.Notice, error) {
	if p.webhookSecret == "" {
		return payment.Notice{}, errors.New("razorpay: no webhook secret is configured")
	}
	mac := hmac.New(sha256.New, []byte(p.webhookSecret))
	mac.Write(body)
	signature, err := hex.DecodeString(header.Get("X-Razorpay-Signature"))
	if err != nil || !hmac.Equal(signature, mac.Sum(nil)) {
		return payment.Notice{}, errors.New("razorpay: the webhook has no valid signature")
	}
	var event struct {
		Type    string `json:"event"`
		Payload struct {
			Link    subject `json:"payment_link"`
			Payment subject `json:"payment"`
			Refund  subject `json:"refund"`
			Dispute subject `json:"dispute"`
		} `json:"payload"`
	}
	if err := json.Unmarshal(body, &event); err != nil {
		return payment.Notice{}, fmt.Errorf("razorpay: read a webhook: %w", err)
	}
	about := event.Payload
	return payment.Notice{
		ID:      fmt.Sprintf("%.64s", cmp.Or(header.Get("X-Razorpay-Event-Id"), fmt.Sprintf("%x", sha256.Sum256(body)))),
		Type:    event.Type,
		Attempt: cmp.Or(about.Link.Entity.Notes.text(attemptKey), about.Payment.Entity.Notes.text(attemptKey)),
		Page:    about.Link.Entity.ID,
		Charge:  cmp.Or(about.Payment.Entity.ID, about.Refund.Entity.PaymentID, about.Dispute.Entity.PaymentID),
	}, nil
}
