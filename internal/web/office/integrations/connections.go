package integrations

import (
	"cmp"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/webhook"
)

var keysPage = newPage("keys")

var rightDescriptions = map[keys.Right]i18n.Text{
	keys.Read:    i18n.Message("See every channel’s sales and buyers, and the reports. Without it, a key reaches only its own. Never give it to a partner"),
	keys.Book:    i18n.Message("Hold seats, cancel bookings and fetch tickets"),
	keys.Confirm: i18n.Message("Say that money was received or paid back"),
	keys.Counter: i18n.Message("Sell as a cashier, give complimentary tickets and cash up. It needs Read too"),
	keys.Admit:   i18n.Message("Scan tickets at a door"),
	keys.Manage:  i18n.Message("Change the set-up and the programme"),
}

type keysView struct {
	Keys         []keys.Key
	Cinemas      []*catalog.Cinema
	Rights       []keys.Right
	Descriptions map[keys.Right]i18n.Text
	// Secret is that of a key which has just been made.
	Name, Secret string
	// Channel is what was typed for a key that is refused.
	Channel string
}

// Reach says where a key works.
func (v keysView) Reach(key keys.Key) i18n.Text {
	var names []string
	for _, cinema := range v.Cinemas {
		if slices.Contains(key.Cinemas, cinema.ID) {
			names = append(names, cinema.Name)
		}
	}
	if len(names) == 0 {
		return i18n.Message("Every cinema")
	}
	return i18n.Commas(names)
}

func (p pages) keys(c *office.Call) error { return p.renderKeys(c, "", nil) }

func (p pages) renderKeys(c *office.Call, secret string, refusal error) error {
	all, unread := p.Keys.List(c.Context())
	cinemas, err := p.Search.AllCinemas(c.Context())
	if err := cmp.Or(unread, err); err != nil {
		return err
	}
	return c.Answer(refusal, keysPage, keysView{all, cinemas, keys.Rights, rightDescriptions, c.Typed("name"), secret, c.Typed("channel")})
}

func (p pages) createKey(c *office.Call) error {
	if !c.PostForm.Has("right") { // which would give it every one
		return p.renderKeys(c, "", fault.New(fault.Invalid, "tick what the key may do"))
	}
	scope := keys.Scope{Channel: c.Typed("channel")}
	for _, right := range c.PostForm["right"] {
		scope.Rights = append(scope.Rights, keys.Right(right))
	}
	for _, text := range c.PostForm["cinema"] {
		id, err := catalog.ParseID(text)
		if err != nil {
			return err
		}
		scope.Cinemas = append(scope.Cinemas, id)
	}
	secret, err := p.Keys.Create(c.Context(), c.Typed("name"), scope)
	c.SetOutcome("Created the key %s", c.Typed("name"))
	return p.renderKeys(c, secret, err)
}

func (p pages) revokeKey(c *office.Call) error {
	name := c.PostFormValue("name")
	if err := p.Keys.Revoke(c.Context(), name); err != nil {
		return err
	}
	return c.Done(keysPath, "The key %s is revoked", name)
}

var webhooksPage, deliveriesPage = newPage("webhooks"), newPage("deliveries")

type webhooksView struct {
	Stored        map[string]integrations.Webhook
	Fixed         []string
	Disabled      map[string]*integrations.Disabled
	Usual, Others []booking.EventType
	URL, Channel  string
	// ShowsSecrets is set while the password counts as just typed, since a secret lets its holder forge sales.
	ShowsSecrets bool
}

// Names lists types of events.
func (webhooksView) Names(types []booking.EventType) i18n.Text {
	var names []string
	for _, kind := range types {
		names = append(names, string(kind))
	}
	return i18n.Commas(names)
}

func (p pages) renderWebhooks(c *office.Call, refusal error) error {
	stored, err := p.Integrations.Stored(c.Context())
	if err != nil {
		return err
	}
	disabled, err := p.Integrations.DisabledObservers(c.Context())
	if err != nil {
		return err
	}
	fixed := p.Integrations.Fixed.Observers
	view := webhooksView{Stored: stored.Webhooks, Disabled: disabled, URL: c.Typed("url"), Channel: c.Typed("channel")}
	view.ShowsSecrets = c.Visit.Confirmed
	view.Usual, view.Others = webhook.Types()
	view.Fixed = slices.DeleteFunc(slices.Sorted(maps.Keys(fixed)), func(name string) bool {
		_, isWebhook := fixed[name].(notify.Remote)
		return !isWebhook
	})
	return c.Answer(refusal, webhooksPage, view)
}

func (p pages) addWebhook(c *office.Call) error {
	var types []booking.EventType
	for _, kind := range c.PostForm["type"] {
		types = append(types, booking.EventType(kind))
	}
	name, err := p.Integrations.AddWebhook(c.Context(), c.Typed("url"), types, c.Typed("channel"))
	if err != nil {
		return p.renderWebhooks(c, err)
	}
	return c.Done(webhooksPath, "Added %s", name)
}

func (p pages) removeWebhook(c *office.Call) error {
	name := c.PostFormValue("name")
	if err := p.Integrations.RemoveWebhook(c.Context(), name); err != nil {
		return err
	}
	return c.Done(webhooksPath, "Removed %s", name)
}

// showWebhookSecrets has only to go back, once the frame has asked for the password.
func showWebhookSecrets(c *office.Call) error { return c.Redirect(webhooksPath) }

func (p pages) rotateWebhookSecret(c *office.Call) error {
	name := c.PostFormValue("name")
	if err := p.Integrations.RotateWebhookSecret(c.Context(), name); err != nil {
		return p.renderWebhooks(c, err)
	}
	return c.Done(webhooksPath, "%s has a new secret. Give it to the receiver within 24 hours", name)
}

func (p pages) enableWebhook(c *office.Call) error {
	name := c.PostFormValue("name")
	if err := p.EnableWebhook(c.Context(), name); err != nil {
		return p.renderWebhooks(c, err)
	}
	return c.Done(webhooksPath, "%s hears of events again", name)
}

func (p pages) deliveries(c *office.Call) (err error) {
	view := struct {
		catalog.Page[notify.Delivery]
		Status string
	}{Status: cmp.Or(c.FormValue("status"), "failing")}
	view.Page, err = p.Outbox.Failures(c.Context(), view.Status, c.FormValue("cursor"))
	if err != nil {
		return err
	}
	return c.Page(deliveriesPage, view)
}

func (p pages) retry(c *office.Call) error {
	if err := p.Outbox.Retry(c.Context(), c.PostFormValue("id")); err != nil {
		return err
	}
	return c.Done(deliveriesPath, "The delivery is being tried again")
}
