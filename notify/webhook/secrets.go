package webhook

import (
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

const minSecretSize = 24

// OldSecret is a secret that is being replaced. It signs beside the new one, so that a receiver may have either.
type OldSecret struct {
	Secret string `json:"secret"`
	// Until is when it stops signing. Default: never.
	Until time.Time `json:"until,omitzero"`
}

// Expired reports whether the secret has stopped signing.
func (s OldSecret) Expired(now time.Time) bool { return !s.Until.IsZero() && !now.Before(s.Until) }

type signer struct {
	OldSecret
	key *standardwebhooks.Webhook
}

// newSigners puts the present secret first.
func newSigners(c Config) (signers []signer, err error) {
	which := "secret"
	for _, s := range append([]OldSecret{{Secret: c.Secret}}, c.OldSecrets...) {
		raw, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(s.Secret, "whsec_"))
		if err != nil || len(raw) < minSecretSize {
			return nil, fmt.Errorf("a webhook's %s must be whsec_ and then at least %d random bytes in base64, "+
				`as from: echo "whsec_$(openssl rand -base64 32)"`, which, minSecretSize)
		}
		key, err := standardwebhooks.NewWebhookRaw(raw)
		if err != nil {
			return nil, err
		}
		signers, which = append(signers, signer{s, key}), "old secret"
	}
	return signers, nil
}

// sign gives the signatures of all secrets that have not expired, with spaces between them.
func (o *Observer) sign(id string, now time.Time, body []byte) (string, error) {
	var signatures []string
	for _, s := range o.signers {
		if s.Expired(now) {
			continue
		}
		signature, err := s.key.Sign(id, now, body)
		if err != nil {
			return "", err
		}
		signatures = append(signatures, signature)
	}
	return strings.Join(signatures, " "), nil
}
