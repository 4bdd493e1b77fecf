// Package web is what all of Usher's pages share: the layout, the assets, the brand,
// and the guards around a handler.
package web

import (
	"maps"
	"net/http"
	"strings"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/throttle"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/squeeze"
)

const (
	maxFormBytes          = 256 << 10
	contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; frame-ancestors 'none'; form-action 'self'"
)

// usualHeaders begin every answer. Their values are shared, and so are replaced but never changed.
var usualHeaders = http.Header{
	"Content-Security-Policy": {contentSecurityPolicy},
	"X-Content-Type-Options":  {"nosniff"},
	"Referrer-Policy":         {"same-origin"},
	"Cache-Control":           {"no-cache"},
	"Vary":                    {"Accept-Encoding"},
}

// Handler answers a request. An error that it returns becomes a page.
type Handler func(*Call) error

// Load returns a handler that first loads what the request is about, such as the show in its address.
func Load[C, T any](load func(C) (T, error), handle func(C, T) error) func(C) error {
	return func(c C) error {
		loaded, err := load(c)
		if err != nil {
			return err
		}
		return handle(c, loaded)
	}
}

// Site serves pages on a mux.
type Site struct {
	app     *app.App
	mux     *http.ServeMux
	origins *http.CrossOriginProtection
	// warnings has what WarnOnRefusal was given, by the route's pattern.
	warnings map[string]i18n.Text
	kept     squeeze.Cache[keptKey, keptPage]
}

// NewSite adds the assets, the images and the page for unknown addresses to a mux.
func NewSite(mux *http.ServeMux, a *app.App) *Site {
	s := &Site{app: a, mux: mux, origins: http.NewCrossOriginProtection(), warnings: map[string]i18n.Text{}}
	s.kept.Limit = maxKeptBytes
	s.route("GET /assets/{version}/{name}", withoutLanguage, serveAsset)
	s.route("GET /assets/{version}/theme/{colour}", withoutLanguage, serveTheme)
	s.route("GET /assets/{version}/messages/{language}", withoutLanguage, serveMessages)
	s.Public("GET /logo", s.serveLogo)
	s.Public("GET /posters/{movie}", s.servePicture(brand.Poster))
	s.Public("GET /stills/{movie}", s.servePicture(brand.Still))
	s.addSyndicatedAssets()
	s.Public("/", func(*Call) error { return ErrNoPage })
	return s
}

// ErrNoPage answers an address that leads nowhere.
var ErrNoPage = fault.New(fault.NotFound, "there is no such page")

// Public adds a route that anybody may find.
func (s *Site) Public(pattern string, handle Handler) {
	s.Unlimited(pattern, rateLimited(s.app.Limits.Reads, concurrencyLimited(handle)))
}

// rateLimited refuses a client that has made too many requests.
func rateLimited(meter *throttle.Meter, handle Handler) Handler {
	return func(c *Call) error {
		if err := meter.Take(c.Context(), c.Client()); err != nil {
			return err
		}
		return handle(c)
	}
}

// concurrencyLimited makes a read wait for a slot of its limiter. A POST does not wait, so that as many as possible share a commit.
func concurrencyLimited(handle Handler) Handler {
	return func(c *Call) error {
		if c.Method != http.MethodPost {
			if err := c.acquireOrRefuse(); err != nil {
				return err
			}
		}
		return handle(c)
	}
}

// Unlimited is Public for a route that costs next to nothing, and so does not count against its client.
func (s *Site) Unlimited(pattern string, handle Handler) { s.route(pattern, visitorsLanguage, handle) }

func (s *Site) route(pattern string, chooseLanguage func(*Call), handle Handler) {
	limiter := newLimiter()
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		a := &bufferedResponse{ResponseWriter: w, request: r, limiter: limiter}
		defer a.releaseSlot() // even after a panic
		maps.Copy(w.Header(), usualHeaders)
		c := &Call{Request: r, W: a, Language: i18n.Source, site: s, response: a, wholeBody: r.Body}
		chooseLanguage(c)
		s.serve(c, handle)
		a.send()
	})
}

func (s *Site) serve(c *Call, handle Handler) {
	defer func() {
		if cause := recover(); cause != nil {
			c.fail(s.app.Requests.Panicked(c.W, c.Request, cause))
		}
	}()
	err := s.checkRequest(c)
	if err == nil {
		err = handle(c)
	}
	if err != nil {
		c.fail(err)
	}
}

// Private adds a route whose address and content are kept from caches, search engines and other sites.
func (s *Site) Private(pattern string, handle Handler) {
	handle = rateLimited(s.app.Limits.Requests, concurrencyLimited(handle))
	s.Unlimited(pattern, func(c *Call) error {
		c.KeepPrivate()
		return handle(c)
	})
}

// KeepPrivate keeps the answer and its address from caches, search engines and other sites.
func (c *Call) KeepPrivate() {
	header := c.W.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("X-Robots-Tag", "noindex")
	// A browser that sends no Sec-Fetch-Site proves a form's origin by Origin alone, which no-referrer blanks.
	if c.Header.Get("Sec-Fetch-Site") != "" {
		header.Set("Referrer-Policy", "no-referrer")
	}
}

// WarnOnRefusal adds a text to the site's own refusals of a route, such as those of a limit, which its handler never sees.
func (s *Site) WarnOnRefusal(pattern string, text i18n.Text) { s.warnings[pattern] = text }

func (s *Site) checkRequest(c *Call) error {
	if s.origins.Check(c.Request) != nil {
		return fault.New(fault.Forbidden, "this form was sent from another site, so nothing was done")
	}
	c.Body = http.MaxBytesReader(c.W, c.Body, maxFormBytes)
	if c.ParseForm() != nil {
		return fault.New(fault.Invalid, "the address or the form could not be read")
	}
	return nil
}

func secure(a *app.App) bool { return strings.HasPrefix(a.PublicURL, "https://") }
