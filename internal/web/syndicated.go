package web

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"time"
)

const (
	// maxCachedBytes bounds each route's cache, in which an answer counts as entryBytes more than its address and body.
	maxCachedBytes = 16 << 20
	entryBytes     = 1 << 10
	// syndicatedClient sets a client's reads from elsewhere apart from its reads of the shop.
	syndicatedClient = "syndicated:"
)

// Syndicated adds a route for what is shown elsewhere: on other sites, on screens and in calendars. Any origin may read it.
//
// The handler sees no header or cookie, and only the named parameters, so everybody can share its answer for maxAge.
// Requests are limited apart from the shop's, so a busy site or a screen never uses up the reads of a buyer at the same address.
func (s *Site) Syndicated(pattern string, maxAge time.Duration, handle Handler, parameters ...string) {
	cache := &responseCache{maxAge: maxAge}
	render := coalesced(concurrencyLimited(handle))
	s.route(pattern, addressLanguage, func(c *Call) error {
		header := c.W.Header()
		header.Set("Access-Control-Allow-Origin", "*")
		header.Set("Cross-Origin-Resource-Policy", "cross-origin")
		if err := s.app.Limits.Reads.Take(c.Context(), syndicatedClient+c.Client()); err != nil {
			return err
		}
		request := anonymous(c.Request, parameters)
		address := c.languageKey() + request.URL.RequestURI()
		answer := cache.get(address, s.app.Now())
		if answer == nil {
			answer = &savedResponse{Headers: http.Header{}}
			if err := render(&Call{Request: request, W: answer, Language: c.Language, choice: c.choice, site: s, response: c.response}); err != nil {
				return err
			}
			answer.Headers.Set("Cache-Control", fmt.Sprintf("public, max-age=%.0f", maxAge.Seconds()))
			answer.Headers.Set("ETag", fmt.Sprintf(`W/"%.8x"`, sha256.Sum256(answer.Body)))
			cache.put(address, answer)
		}
		c.AcquireSlot()
		if answer.Status != http.StatusOK {
			answer.replay(c.W)
			return nil
		}
		maps.Copy(header, answer.Headers.Clone())
		http.ServeContent(c.W, c.Request, "", time.Time{}, bytes.NewReader(answer.Body))
		return nil
	})
}

// anonymous copies a request with nothing but its path and some of its parameters.
func anonymous(r *http.Request, parameters []string) *http.Request {
	bare := r.Clone(r.Context())
	bare.Method, bare.Header, bare.Form = http.MethodGet, http.Header{}, url.Values{}
	for _, name := range parameters {
		if values, given := r.Form[name]; given {
			bare.Form[name] = values
		}
	}
	bare.URL.RawQuery = bare.Form.Encode()
	return bare
}

// responseCache drops all of its answers at once, when the oldest has reached maxAge.
type responseCache struct {
	maxAge time.Duration

	mu      sync.Mutex
	since   time.Time
	answers map[string]*savedResponse
	bytes   int
}

func (r *responseCache) get(address string, now time.Time) *savedResponse {
	r.mu.Lock()
	defer r.mu.Unlock()
	if now.Sub(r.since).Abs() >= r.maxAge {
		r.since, r.answers, r.bytes = now, map[string]*savedResponse{}, 0
	}
	return r.answers[address]
}

func (r *responseCache) put(address string, answer *savedResponse) {
	r.mu.Lock()
	defer r.mu.Unlock()
	size := entryBytes + len(address) + len(answer.Body)
	if r.answers[address] == nil && r.bytes+size <= maxCachedBytes {
		r.answers[address] = answer
		r.bytes += size
	}
}
