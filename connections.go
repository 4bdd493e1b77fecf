package usher

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/app"
)

// These have the members that the API documents.
type (
	// Webhook is an endpoint that is stored in the database, so that every server sends to it. See also [Options.Observers].
	Webhook = app.Webhook
	// TextMessages is how buyers are texted: through a Twilio account, or else through a webhook at URL.
	TextMessages = app.TextMessages
	// TwilioAccount needs From, WhatsAppFrom or both.
	TwilioAccount = app.TwilioAccount
	// Pages are the shop's Terms, Privacy and Contact, as plain text.
	Pages = brand.Pages
)

// Webhooks lists the stored ones by name, without their secrets.
func (u *Usher) Webhooks(ctx context.Context) ([]Webhook, error) { return u.app.Webhooks(ctx) }

// Webhook returns one with its secret.
func (u *Usher) Webhook(ctx context.Context, name string) (Webhook, error) {
	return u.app.Webhook(ctx, name)
}

// AddWebhook has a public address told of some types of event, or of the usual ones. The same again gives the same webhook.
func (u *Usher) AddWebhook(ctx context.Context, url string, types ...booking.EventType) (Webhook, error) {
	return u.AddChannelWebhook(ctx, "", url, types...)
}

// AddChannelWebhook is AddWebhook for an endpoint that hears only of one channel's sales, such as a partner's.
func (u *Usher) AddChannelWebhook(ctx context.Context, channel, url string, types ...booking.EventType) (Webhook, error) {
	name, err := u.app.Integrations.AddWebhook(ctx, url, types, channel)
	if err != nil {
		return Webhook{}, err
	}
	return u.app.Webhook(ctx, name)
}

// ReplaceWebhookSecret gives a webhook another. The old one signs beside it for a day.
func (u *Usher) ReplaceWebhookSecret(ctx context.Context, name string) (Webhook, error) {
	if err := u.app.Integrations.RotateWebhookSecret(ctx, name); err != nil {
		return Webhook{}, err
	}
	return u.app.Webhook(ctx, name)
}

// EnableWebhook has an endpoint that has answered 410 hear of events again.
func (u *Usher) EnableWebhook(ctx context.Context, name string) error {
	return u.app.EnableWebhook(ctx, name)
}

// RemoveWebhook forgets an endpoint, and gives up what it is still owed.
func (u *Usher) RemoveWebhook(ctx context.Context, name string) error {
	return u.app.Integrations.RemoveWebhook(ctx, name)
}

// TextMessages returns the stored gateway, templates and limits, without the secrets.
func (u *Usher) TextMessages(ctx context.Context) (TextMessages, error) {
	return u.app.TextMessages(ctx)
}

// SetTextMessages replaces them. A secret that is left out stays, and a new gateway must first take a trial text to TrialTo.
func (u *Usher) SetTextMessages(ctx context.Context, t TextMessages) error {
	return u.app.SetTextMessages(ctx, t)
}

// TryTextMessages sends a trial text to a mobile number.
func (u *Usher) TryTextMessages(ctx context.Context, to string) error {
	return u.app.TryTextMessages(ctx, to)
}

// RemoveTextMessages forgets the stored gateway. Texts wait a week for another.
func (u *Usher) RemoveTextMessages(ctx context.Context) error {
	return u.app.Integrations.RemoveTexts(ctx)
}

// WebApps returns the origins whose pages may call the API with a buyer token.
func (u *Usher) WebApps(ctx context.Context) ([]string, error) { return u.app.Origins.List(ctx) }

// SetWebApps replaces them. Each is such as https://www.example.com.
func (u *Usher) SetWebApps(ctx context.Context, origins ...string) error {
	return u.app.Origins.Set(ctx, origins)
}

// Pages returns all three. One that is not written is empty.
func (u *Usher) Pages(ctx context.Context) (Pages, error) { return u.app.Brand.Pages(ctx) }

// ChangePages replaces those that are not nil. An empty text removes its page.
func (u *Usher) ChangePages(ctx context.Context, p Pages) error {
	return u.app.Brand.ChangePages(ctx, p)
}
