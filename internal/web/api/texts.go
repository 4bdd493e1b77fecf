package api

import (
	"net/http"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
)

type trialText struct {
	To string `json:"to" doc:"A mobile number"`
}

func (s server) textRoutes() []route {
	const path, action = "/v1/text-messages", "Set or try text messages"
	refusals := []fault.Code{fault.ProviderFailed}
	return forOwners(group("Text messages",
		handle(route{
			Method: "GET", Path: path, ID: "getTextMessages", Summary: "Get the gateway, templates and limits of texts",
			Description: "It is empty if none is stored, as when the server was started with its own.",
		}, func(c *call, _ none) (app.TextMessages, error) { return s.TextMessages(c.Context()) }),
		handle(route{
			Method: "PUT", Path: path, ID: "putTextMessages", Summary: "Set the gateway, templates and limits of texts",
			Description: "It replaces them all, so start from a GET.", Refusals: refusals,
		}, func(c *call, t app.TextMessages) (app.TextMessages, error) {
			if err := s.audited(c, action, func() (string, error) { return "Saved", s.SetTextMessages(c.Context(), t) }); err != nil {
				return app.TextMessages{}, err
			}
			return s.TextMessages(c.Context())
		}),
		handle(route{
			Method: "DELETE", Path: path, ID: "removeTextMessages", Summary: "Remove the gateway for texts", Status: http.StatusNoContent,
			Description: "Texts wait a week for another.",
		}, func(c *call, _ none) (none, error) {
			return none{}, s.audited(c, action, func() (string, error) {
				return "The gateway for texts is removed", s.Integrations.RemoveTexts(c.Context())
			})
		}),
		handle(route{
			Method: "POST", Path: path + "/trial", ID: "tryTextMessages", Summary: "Send a trial text", Status: http.StatusNoContent,
			Description: "Each call sends another.", Refusals: refusals,
		}, func(c *call, r trialText) (none, error) { return none{}, s.TryTextMessages(c.Context(), r.To) }),
	))
}
