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
)

// onceField tells one showing of a form from the next.
const onceField = "once"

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
	sealed, finish, err := c.site.app.Idempotency.ClaimForm(c.Context(), s.id, s.sender)
	if err != nil {
		return err
	}
	if finish == nil {
		return replay(c.W, s.key, sealed)
	}
	// A browser drops its first request when it sends the second, which needs the first's whole answer.
	c.Request = c.WithContext(context.WithoutCancel(c.Context()))
	r := &recorder{ResponseWriter: c.W}
	c.W = r
	defer func() { finish(r.seal(s.key)) }()
	return handle()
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
