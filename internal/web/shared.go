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

// Shared is Public for a costly page that is the same for everybody. Those who ask for an
// address while it is being made get that very page, so a crowd costs little more than one visitor.
func (s *Site) Shared(pattern string, handle Handler) {
	s.Unlimited(pattern, counted(s.app.Limits.Reads, shared(queued(handle))))
}

func shared(handle Handler) Handler {
	var making singleflight.Group
	return func(c *Call) error {
		made, err, _ := making.Do(c.URL.RequestURI(), func() (any, error) {
			// The first visitor may leave while the others still wait.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(c.Context()), sharedTimeout)
			defer cancel()
			page := &recording{header: http.Header{}, status: http.StatusOK}
			return page, handle(&Call{Request: c.WithContext(ctx), W: page, site: c.site, answer: c.answer})
		})
		if err == nil {
			c.AwaitTurn()
			made.(*recording).replay(c.W)
		}
		return err
	}
}

// recording is an answer that is kept to be sent many times.
type recording struct {
	header http.Header
	status int
	bytes.Buffer
}

func (r *recording) Header() http.Header    { return r.header }
func (r *recording) WriteHeader(status int) { r.status = status }

func (r *recording) replay(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header.Clone())
	w.WriteHeader(r.status)
	_, _ = w.Write(r.Bytes()) // it fails only when the visitor has gone
}
