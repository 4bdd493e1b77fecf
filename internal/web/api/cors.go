package api

import (
	"net/http"
	"strings"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/core/logs"
)

// No answer allows credentials: the API reads no cookie, and a token is sent by the page that has it.
const (
	allowedHeaders = "Authorization, Content-Type, Idempotency-Key, Last-Event-ID, Usher-Pass"
	exposedHeaders = "Content-Disposition, ETag, Retry-After, " + logs.IDHeader
	preflightAge   = "600"
)

var errKeyInBrowser = fault.New(fault.Forbidden, "an API key must not be in a web page, where anybody can read it: use a buyer token")

// forWebApps reports whether a page on a listed origin may call the route.
func (r *route) forWebApps() bool { return r.Right == "" || r.TakesBuyerToken() }

// allowOrigin lets a page on another site read the answer, if it may.
func (s server) allowOrigin(c *call, r *route) error {
	header := c.w.Header()
	if r.Right == "" {
		header["Access-Control-Allow-Origin"] = anyOrigin
	}
	origin := c.Header["Origin"]
	if origin == nil || !r.forWebApps() || !s.Origins.Allows(c.Context(), origin[0]) {
		return nil
	}
	header.Set("Access-Control-Expose-Headers", exposedHeaders)
	header.Add("Vary", "Origin")
	if r.Right == "" {
		return nil
	}
	header.Set("Access-Control-Allow-Origin", origin[0])
	if secret, _ := bearer(c.Request); strings.HasPrefix(secret, keys.Prefix) {
		return errKeyInBrowser
	}
	return nil
}

// preflight answers a browser that asks whether a page may call a route.
func (s server) preflight(w http.ResponseWriter, request *http.Request, r *route) error {
	origin := request.Header.Get("Origin")
	switch {
	case !r.forWebApps():
		return errKeyInBrowser
	case !s.Origins.Allows(request.Context(), origin):
		return fault.New(fault.Forbidden, "%.80q is not among the web apps: an owner lists them in the office, under Connections", origin)
	}
	header := w.Header()
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Allow-Methods", r.Method)
	header.Set("Access-Control-Allow-Headers", allowedHeaders)
	header.Set("Access-Control-Max-Age", preflightAge)
	header.Set("Vary", "Origin, Access-Control-Request-Method")
	w.WriteHeader(http.StatusNoContent)
	return nil
}

type webApps struct {
	Origins []string `json:"origins" doc:"Such as https://www.example.com. At most 50"`
}

func (s server) webAppRoutes() []route {
	const path = "/v1/web-apps"
	return group("Management", forOwners([]route{
		handle(route{Method: "GET", Path: path, ID: "getWebApps", Summary: "Get the origins whose pages may book"}, s.getWebApps),
		handle(route{
			Method: "PUT", Path: path, ID: "putWebApps", Summary: "Replace the origins whose pages may book",
			Description: "Their pages may call the public routes and those that take a buyer token, and be a payment's return_url.",
		}, s.putWebApps),
	})...)
}

func (s server) getWebApps(c *call, _ none) (webApps, error) {
	origins, err := s.Origins.List(c.Context())
	return webApps{origins}, err
}

func (s server) putWebApps(c *call, apps webApps) (webApps, error) {
	if apps.Origins == nil {
		return apps, fault.New(fault.Invalid, "origins must be a list, which may be empty")
	}
	err := s.audited(c, "Change the web apps", func() (string, error) { return "Saved", s.Origins.Set(c.Context(), apps.Origins) })
	if err != nil {
		return apps, err
	}
	return s.getWebApps(c, none{})
}
