package sms

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/webhook"
)

type relay struct{ endpoint *webhook.Observer }

// Webhook posts each text to an endpoint, signed as Usher's other webhooks are, for it to pass on to any service.
// The configuration's Types do not apply.
func Webhook(c webhook.Config) (Gateway, error) {
	endpoint, err := webhook.New(c)
	if err != nil {
		return nil, err
	}
	return relay{endpoint}, nil
}

func (relay) Channels() []Channel { return []Channel{SMS} }

// Payload is the body of a request to a gateway of your own.
type Payload struct {
	Type      string      `json:"type" enum:"text.send"`
	Timestamp time.Time   `json:"timestamp"`
	Data      RelayedText `json:"data"`
}

// RelayedText is a [Text] as such a gateway gets it.
type RelayedText struct {
	To         string            `json:"to"`
	Kind       Kind              `json:"kind"`
	Text       string            `json:"text"`
	Variables  map[string]string `json:"variables"`
	TemplateID string            `json:"template_id,omitempty"`
	Link       string            `json:"link,omitempty"`
	Code       string            `json:"code,omitempty"`
	ValidFor   int               `json:"valid_for,omitempty"`
}

func (r relay) Send(ctx context.Context, t Text) error {
	data := RelayedText{
		To: t.To, Kind: t.Kind, Text: t.Body, Variables: t.Variables, TemplateID: t.Template.ID,
		Link: t.Variables["link"], Code: t.Variables["code"], ValidFor: int(t.Lasts.Seconds()),
	}
	err := r.endpoint.Post(ctx, t.ID, Payload{"text.send", time.Now().UTC(), data})
	if errors.Is(err, notify.ErrGone) { // which ends this text only: buyers could not sign in at a disabled gateway
		return fmt.Errorf("%w: the gateway answered 410", notify.ErrUndeliverable)
	}
	return err
}
