package api

import (
	"net/http"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
)

type newWebhook struct {
	URL     string              `json:"url"`
	Types   []booking.EventType `json:"types,omitempty" doc:"The events to hear of. Default: the usual ones"`
	Channel string              `json:"channel,omitempty" doc:"The only channel whose sales it hears of. Default: all"`
}

func (s server) webhookRoutes() []route {
	const one = "/v1/webhooks/{name}"
	routes := group("Webhooks",
		handle(route{
			Method: "GET", Path: "/v1/webhooks", ID: "listWebhooks", Summary: "List the webhooks",
			Description: "One that the server was started with is not among them.",
		}, func(c *call, _ none) (catalog.Page[app.Webhook], error) {
			return onePage(s.Webhooks(c.Context()))
		}),
		handle(route{
			Method: "POST", Path: "/v1/webhooks", ID: "addWebhook", Summary: "Add a webhook", Status: http.StatusCreated,
			Description: "The same url, types and channel again give the same webhook.",
		}, s.addWebhook),
		handle(route{Method: "GET", Path: one, ID: "getWebhook", Summary: "Get a webhook with its secret"},
			func(c *call, _ none) (app.Webhook, error) { return s.webhook(c, c.PathValue("name")) }),
		handle(route{
			Method: "DELETE", Path: one, ID: "removeWebhook", Summary: "Remove a webhook", Status: http.StatusNoContent,
			Description: "What it is still owed is given up.",
		}, func(c *call, _ none) (none, error) {
			name := c.PathValue("name")
			return none{}, s.audited(c, "Remove a webhook", func() (string, error) {
				return "Removed " + name, s.Integrations.RemoveWebhook(c.Context(), name)
			})
		}),
		handle(route{
			Method: "POST", Path: one + "/replace-secret", ID: "replaceWebhookSecret", Summary: "Replace a webhook's secret",
			Description: "The old one signs beside the new for a day. Each call makes another.",
		}, func(c *call, _ none) (app.Webhook, error) {
			name := c.PathValue("name")
			err := s.audited(c, "Replace a webhook's secret", func() (string, error) {
				return name + " has a new secret", s.Integrations.RotateWebhookSecret(c.Context(), name)
			})
			if err != nil {
				return app.Webhook{}, err
			}
			return s.webhook(c, name)
		}),
		handle(route{
			Method: "POST", Path: one + "/enable", ID: "enableWebhook", Summary: "Switch on a webhook that has answered 410",
			Status: http.StatusNoContent,
		}, func(c *call, _ none) (none, error) { return none{}, s.EnableWebhook(c.Context(), c.PathValue("name")) }),
	)
	return forOwners(routes)
}

// forOwners keeps routes to the keys that manage the whole chain.
func forOwners(routes []route) []route {
	for i := range routes {
		routes[i].Right, routes[i].ChainWide = keys.Manage, true
	}
	return routes
}

func (s server) webhook(c *call, name string) (app.Webhook, error) {
	c.w.Header()["Cache-Control"] = noStore
	return s.Webhook(c.Context(), name)
}

func (s server) addWebhook(c *call, r newWebhook) (app.Webhook, error) {
	if err := s.recordKey(c, r); err != nil {
		return app.Webhook{}, err
	}
	var name string
	err := s.audited(c, "Add a webhook", func() (_ string, err error) {
		name, err = s.Integrations.AddWebhook(c.Context(), r.URL, r.Types, r.Channel)
		return "Added " + name, err
	})
	if err != nil {
		return app.Webhook{}, err
	}
	return s.webhook(c, name)
}
