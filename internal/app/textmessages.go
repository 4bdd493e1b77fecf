package app

import (
	"cmp"
	"context"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/notify/sms"
)

// TextMessages is how buyers are texted: through a Twilio account, or else through a webhook.
type TextMessages struct {
	Twilio *TwilioAccount `json:"twilio,omitempty"`
	URL    string         `json:"url,omitempty" doc:"In place of twilio: a gateway of your own"`
	Secret string         `json:"secret,omitempty" doc:"Signs what url is sent. It is never given back, and stays if left out"`
	sms.Options
	TrialTo string `json:"trial_to,omitempty" doc:"A mobile number for a trial text, without which a new gateway is refused. It is not stored"`
}

// TwilioAccount needs From, WhatsAppFrom or both.
type TwilioAccount struct {
	AccountSID   string `json:"account_sid"`
	AuthToken    string `json:"auth_token,omitempty" doc:"It is never given back, and stays if left out for the same account"`
	From         string `json:"from,omitempty" doc:"Sends SMS: a number, a sender name, or the SID of a messaging service"`
	WhatsAppFrom string `json:"whatsapp_from,omitempty"`
}

// TextMessages returns what is stored, without its secrets.
func (a *App) TextMessages(ctx context.Context) (TextMessages, error) {
	stored, err := a.Integrations.Stored(ctx)
	texts := cmp.Or(stored.Texts, &integrations.Texts{})
	settings := TextMessages{URL: texts.URL, Options: texts.Options}
	if account := texts.Twilio; account.AccountSID != "" {
		settings.Twilio = &TwilioAccount{AccountSID: account.AccountSID, From: account.From, WhatsAppFrom: account.WhatsAppFrom}
	}
	return settings, err
}

// SetTextMessages replaces what is stored.
func (a *App) SetTextMessages(ctx context.Context, t TextMessages) error {
	texts := integrations.Texts{Gateway: integrations.Gateway{URL: t.URL, Secret: t.Secret}, Options: t.Options}
	if account := t.Twilio; account != nil {
		if t.URL+t.Secret != "" {
			return fault.New(fault.Invalid, "give either a Twilio account or another gateway, and not both")
		}
		texts.Twilio = sms.Config{
			AccountSID: account.AccountSID, AuthToken: account.AuthToken, From: account.From, WhatsAppFrom: account.WhatsAppFrom,
		}
	}
	to, err := a.trialNumber(ctx, t.TrialTo)
	if err != nil {
		return err
	}
	return a.Integrations.SetTexts(ctx, texts, to)
}

// TryTextMessages sends a trial text through the gateway that is in use.
func (a *App) TryTextMessages(ctx context.Context, to string) error {
	to, err := a.trialNumber(ctx, to)
	if err != nil {
		return err
	}
	return a.Integrations.TryTexts(ctx, to)
}

func (a *App) trialNumber(ctx context.Context, typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	return a.Texts.Parse(ctx, typed)
}
