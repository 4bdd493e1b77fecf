package integrations

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/notify/webhook"
)

const (
	maxWebhooks   = 20
	webhookPrefix = "webhook-"
	// oldSecretLifetime is the time that a receiver has to change over to a new secret.
	oldSecretLifetime = 24 * time.Hour
	maxOldSecrets     = 5
)

var errNoWebhook = fault.New(fault.NotFound, "there is no such webhook")

// Webhook is an endpoint that hears of events.
type Webhook struct {
	URL    string              `json:"url"`
	Secret string              `json:"secret"`
	Types  []booking.EventType `json:"types,omitempty"`
	// Channel is the only one whose sales it hears of, if it is set.
	Channel string `json:"channel,omitempty"`
	// Old are the secrets that were replaced, the earliest first.
	Old []webhook.OldSecret `json:"old_secrets,omitempty"`
}

// Overlapping returns the old secrets that still sign. Like a signature's timestamp, they go by the machine's clock.
func (w Webhook) Overlapping() []webhook.OldSecret {
	return slices.DeleteFunc(slices.Clone(w.Old), func(s webhook.OldSecret) bool { return s.Expired(time.Now()) })
}

// NewWebhookSecret makes a secret that signs webhooks.
func NewWebhookSecret() string {
	return "whsec_" + base64.StdEncoding.EncodeToString([]byte(rand.Text()+rand.Text()))
}

func (w Webhook) open(n Network) (*webhook.Observer, error) {
	return webhook.New(webhook.Config{
		URL: w.URL, Secret: w.Secret, OldSecrets: w.Old, Types: w.Types, Channel: w.Channel, AllowPrivate: n.Private,
	})
}

// AddWebhook stores an endpoint with a new secret, and returns the name of its queue.
func (s *Service) AddWebhook(ctx context.Context, url string, types []booking.EventType, channel string) (name string, err error) {
	if err := names.CheckText("the address", url, 2000); err != nil {
		return "", err
	}
	hook := Webhook{URL: url, Secret: NewWebhookSecret(), Types: types, Channel: channel}
	observer, err := hook.open(s.network)
	if err != nil {
		return "", fault.New(fault.Invalid, "%v", err)
	}
	hook.Channel = observer.Interest().Channel
	name = webhookPrefix + strings.ToLower(rand.Text()[:8])
	err = s.edit(ctx, func(stored *Stored) error {
		// A retry must not have every event sent twice.
		for other, known := range stored.Webhooks {
			if known.URL == url && slices.Equal(known.Types, types) && known.Channel == hook.Channel {
				name = other
				return nil
			}
		}
		if len(stored.Webhooks) >= maxWebhooks {
			return fault.New(fault.Invalid, "there can be at most %d webhooks", maxWebhooks)
		}
		stored.Webhooks[name] = hook
		return nil
	})
	return name, err
}

// RotateWebhookSecret gives an endpoint a new secret. The old one signs beside it for a day, even if it is replaced again meanwhile.
func (s *Service) RotateWebhookSecret(ctx context.Context, name string) error {
	return s.edit(ctx, func(stored *Stored) error {
		hook, found := stored.Webhooks[name]
		if !found {
			return errNoWebhook
		}
		hook.Old = append(hook.Overlapping(), webhook.OldSecret{Secret: hook.Secret, Until: time.Now().Add(oldSecretLifetime)})
		if len(hook.Old) > maxOldSecrets {
			return fault.New(fault.Invalid, "a webhook's secret can be replaced at most %d times in a day", maxOldSecrets)
		}
		hook.Secret = NewWebhookSecret()
		stored.Webhooks[name] = hook
		return nil
	})
}

// RemoveWebhook forgets an endpoint, and gives up what it is still owed.
func (s *Service) RemoveWebhook(ctx context.Context, name string) error {
	var missing error
	err := s.edit(ctx, func(stored *Stored) error {
		if _, found := stored.Webhooks[name]; !found {
			missing = errNoWebhook
		}
		delete(stored.Webhooks, name)
		return nil
	})
	if err != nil || !strings.HasPrefix(name, webhookPrefix) || s.Fixed.Observers[name] != nil {
		return cmp.Or(err, missing)
	}
	// This also finishes a removal that was cut short.
	return cmp.Or(s.jobStore.Unsubscribe(ctx, name), missing)
}
