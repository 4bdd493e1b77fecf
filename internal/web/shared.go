package web

import (
	"bytes"
	"context"
	"maps"
	"net/http"
	"time"

	"golang.org/x/sync/singleflight"
)

const sharedTimeout = 20 * time.Second

// Coalesced is Public for a costly page that is the same for everybody. Those who ask for an
// address while it is being made get that very page, so a crowd costs little more than one visitor.
func (s *Site) Coalesced(pattern string, handle Handler) {
	s.Unlimited(pattern, rateLimited(s.app.Limits.Reads, coalesced(concurrencyLimited(handle))))
}

func coalesced(handle Handler) Handler {
	var making singleflight.Group
	return func(c *Call) error {
		made, err, _ := making.Do(c.URL.RequestURI(), func() (any, error) {
			// The first visitor may leave while the others still wait.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(c.Context()), sharedTimeout)
			defer cancel()
			page := &sharedResponse{header: http.Header{}, status: http.StatusOK}
			return page, handle(&Call{Request: c.WithContext(ctx), W: page, site: c.site, response: c.response})
		})
		if err == nil {
			c.AcquireSlot()
			made.(*sharedResponse).replay(c.W)
		}
		return err
	}
}

// sharedResponse is an answer that is kept to be sent many times.
type sharedResponse struct {
	header http.Header
	status int
	bytes.Buffer
}

func (r *sharedResponse) Header() http.Header    { return r.header }
func (r *sharedResponse) WriteHeader(status int) { r.status = status }

func (r *sharedResponse) replay(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header.Clone())
	w.WriteHeader(r.status)
	_, _ = w.Write(r.Bytes()) // it fails only when the visitor has gone
}
