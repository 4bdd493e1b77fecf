package web

import (
	"context"
	"maps"
	"net/http"
	"strconv"
	"time"

	"golang.org/x/sync/singleflight"
)

const sharedTimeout = 20 * time.Second

// Coalesced is Public for a costly page that is the same for everybody, but for the link to a basket.
// Those who ask for an
// address while it is being made get that very page, so a crowd costs little more than one visitor.
func (s *Site) Coalesced(pattern string, handle Handler) {
	s.Unlimited(pattern, rateLimited(s.app.Limits.Reads, coalesced(concurrencyLimited(handle))))
}

func coalesced(handle Handler) Handler {
	var making singleflight.Group
	return func(c *Call) error {
		made, err, _ := making.Do(c.languageKey()+strconv.FormatBool(c.hasBasket())+c.URL.RequestURI(), func() (any, error) {
			// The first visitor may leave while the others still wait.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(c.Context()), sharedTimeout)
			defer cancel()
			page := &savedResponse{Headers: http.Header{}, Status: http.StatusOK}
			return page, handle(&Call{Request: c.WithContext(ctx), W: page, Language: c.Language, choice: c.choice, site: c.site, response: c.response})
		})
		if err == nil {
			c.AcquireSlot()
			made.(*savedResponse).replay(c.W)
		}
		return err
	}
}

// savedResponse is an [http.ResponseWriter] whose response can be sent any number of times.
type savedResponse struct {
	Status  int
	Headers http.Header `json:"Header"`
	Body    []byte
}

func (r *savedResponse) Header() http.Header    { return r.Headers }
func (r *savedResponse) WriteHeader(status int) { r.Status = status }

func (r *savedResponse) Write(part []byte) (int, error) {
	r.Body = append(r.Body, part...)
	return len(part), nil
}

func (r *savedResponse) replay(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.Headers.Clone())
	w.WriteHeader(r.Status)
	_, _ = w.Write(r.Body) // it fails only when the visitor has gone
}
