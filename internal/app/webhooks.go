package app

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
)

// Webhook is an endpoint that the office or a program has added, and that hears of events.
type Webhook struct {
	Name       string              `json:"name" doc:"Also the name of its queue, in deliveries and metrics"`
	URL        string              `json:"url"`
	Types      []booking.EventType `json:"types,omitempty" doc:"Absent if it hears of the usual ones"`
	Channel    string              `json:"channel,omitempty" doc:"The only channel whose sales it hears of"`
	Secret     string              `json:"secret,omitempty" doc:"Signs what it is sent. Lists leave it out"`
	DisabledAt time.Time           `json:"disabled_at,omitzero" doc:"When the endpoint answered 410, since when it is sent nothing"`
}

// Webhooks lists them by name, without their secrets.
func (a *App) Webhooks(ctx context.Context) ([]Webhook, error) {
	hooks, err := a.webhooks(ctx)
	for i := range hooks {
		hooks[i].Secret = ""
	}
	return hooks, err
}

// Webhook returns one with its secret.
func (a *App) Webhook(ctx context.Context, name string) (Webhook, error) {
	hooks, err := a.webhooks(ctx)
	if err != nil {
		return Webhook{}, err
	}
	i := slices.IndexFunc(hooks, func(hook Webhook) bool { return hook.Name == name })
	if i < 0 {
		return Webhook{}, fault.New(fault.NotFound, "there is no such webhook")
	}
	return hooks[i], nil
}

func (a *App) webhooks(ctx context.Context) ([]Webhook, error) {
	stored, err := a.Integrations.Stored(ctx)
	if err != nil {
		return nil, err
	}
	disabled, err := a.Integrations.DisabledObservers(ctx)
	hooks := []Webhook{}
	for _, name := range slices.Sorted(maps.Keys(stored.Webhooks)) {
		given := stored.Webhooks[name]
		hook := Webhook{Name: name, URL: given.URL, Types: given.Types, Channel: given.Channel, Secret: given.Secret}
		if off := disabled[name]; off != nil {
			hook.DisabledAt = off.At
		}
		hooks = append(hooks, hook)
	}
	return hooks, err
}

// EnableWebhook has an endpoint that has asked for no more events hear of them again.
func (a *App) EnableWebhook(ctx context.Context, name string) error {
	if a.Integrations.InUse().Observers[name] == nil {
		return fault.New(fault.NotFound, "no such webhook is in use")
	}
	return a.Outbox.Enable(ctx, name)
}
