package web

import (
	"context"
	"crypto/sha256"
	"crypto/sha512"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/usher-cinema/usher/internal/store/requeststore"
)

const (
	// onceField tells one showing of a form from the next.
	onceField = "once"
	// answerLifetime is how long a form that is sent again counts as the same press of its button.
	answerLifetime = 2 * time.Minute
	// claimLease is how long a form waits for a server that died while handling it.
	claimLease = 9 * time.Second
	pollEvery  = 50 * time.Millisecond
)

var postForm = regexp.MustCompile(`<form[^>]* method="post"[^>]*>`)

// WithOnce gives every POST form in some templates the field that [Call.Once] needs.
func WithOnce(templates fs.FS) fs.FS { return onceFS{templates} }

type onceFS struct{ fs.FS }

func (f onceFS) ReadFile(name string) ([]byte, error) {
	source, err := fs.ReadFile(f.FS, name)
	return postForm.ReplaceAll(source, []byte(`$0<input type="hidden" name="`+onceField+`" value="{{random}}">`)), err
}

// Once handles a form that is sent twice, as by a double click, only once, and gives both the same answer,
// whichever servers they reach. A refusal is not kept, since it has had no effect.
//
// Session is the secret of whoever may see the answer. It is empty for a form that itself holds their password or code.
func (c *Call) Once(session string, handle func() error) error {
	if c.PostForm.Get(onceField) == "" {
		return handle()
	}
	s, err := c.submission(session)
	if err != nil {
		return err
	}
	a := c.site.app
	for {
		sealed, found, err := requeststore.New(a.Store).SubmissionAnswer(c.Context(), s.id, a.Now())
		if err != nil {
			return err
		}
		if len(sealed) > 0 {
			return replay(c.W, s.key, sealed)
		}
		// A browser drops its first request when it sends the second, which needs the first's whole answer.
		detached := context.WithoutCancel(c.Context())
		if !found {
			claimed, err := requeststore.New(a.Store).ClaimSubmission(detached, s.id, s.sender, a.Now(), a.Now().Add(claimLease))
			if err != nil {
				return err
			}
			if claimed {
				c.Request = c.WithContext(detached)
				return c.handleFirst(s, handle)
			}
		}
		select {
		case <-c.Context().Done():
			return c.Context().Err()
		case <-time.After(pollEvery):
		}
	}
}

// submission is a form as it was sent. Its key encrypts the answer and is never stored, so only the same request can read that.
type submission struct{ id, key, sender []byte }

func (c *Call) submission(session string) (submission, error) {
	request := sha512.New()
	_, _ = fmt.Fprintf(request, "%q %q %q", session, c.URL.RequestURI(), c.PostForm) // a hash cannot fail
	if c.MultipartForm != nil {
		for _, field := range slices.Sorted(maps.Keys(c.MultipartForm.File)) {
			files, err := c.Files(field)
			if err != nil {
				return submission{}, err
			}
			for _, file := range files {
				_, _ = fmt.Fprintf(request, "%q %q %x", field, file.Name, sha256.Sum256(file.Data))
			}
		}
	}
	sum := request.Sum(nil)
	s := submission{id: sum[:32], key: sum[32:], sender: sum[:32]}
	if session != "" {
		sender := sha256.Sum256([]byte(session))
		s.sender = sender[:]
	}
	return s, nil
}

// handleFirst handles a form that it has claimed, and leaves either its answer or no trace.
func (c *Call) handleFirst(s submission, handle func() error) error {
	a, ctx := c.site.app, c.Context()
	r := &recorder{ResponseWriter: c.W}
	c.W = r
	stopRenewing := c.renew(s)
	defer func() {
		stopRenewing()
		var err error
		if sealed := r.seal(s.key); sealed != nil {
			err = requeststore.New(a.Store).SaveSubmission(ctx, s.id, sealed, a.Now().Add(answerLifetime))
		} else {
			err = requeststore.New(a.Store).ReleaseSubmission(ctx, s.id)
		}
		if err != nil {
			a.Logger.Error("could not record the answer to a form", "error", err)
		}
	}()
	return handle()
}

// renew keeps a claim for as long as its handler runs.
func (c *Call) renew(s submission) (stop func()) {
	a, ctx, done := c.site.app, c.Context(), make(chan struct{})
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(claimLease / 3):
				_ = requeststore.New(a.Store).SaveSubmission(ctx, s.id, []byte{}, a.Now().Add(claimLease)) // there are two more tries before it lapses
			}
		}
	})
	return func() {
		close(done)
		renewing.Wait()
	}
}
