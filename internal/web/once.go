package web

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/internal/core/logs"
)

// onceField holds a random value that differs each time a form is rendered.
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

const maxRecorded = 1 << 20

// recorder copies a redirect, or a page that reports no refusal, on its way to the visitor. It leaves downloads alone.
type recorder struct {
	http.ResponseWriter
	// copied is nil unless the answer is one to keep.
	copied *savedResponse
}

func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func (r *recorder) WriteHeader(status int) {
	if status == http.StatusSeeOther || status == http.StatusOK && strings.HasPrefix(r.Header().Get("Content-Type"), "text/html") {
		r.copied = &savedResponse{Status: status, Headers: r.Header().Clone()}
		r.copied.Headers.Del(logs.IDHeader)
	}
	r.ResponseWriter.WriteHeader(status)
}

func (r *recorder) Write(part []byte) (int, error) {
	switch {
	case r.copied == nil:
	case len(r.copied.Body)+len(part) > maxRecorded:
		r.copied = nil
	default:
		r.copied.Body = append(r.copied.Body, part...)
	}
	return r.ResponseWriter.Write(part)
}

// seal encrypts the answer, which may show a key or set a session's cookie. It is nil if there is none to keep.
func (r *recorder) seal(key []byte) []byte {
	if r.copied == nil {
		return nil
	}
	plain, _ := json.Marshal(r.copied) // it has only plain values
	return newAEAD(key).Seal(nil, nil, plain, nil)
}

// replay gives a sealed answer again.
func replay(w http.ResponseWriter, key, sealed []byte) error {
	plain, err := newAEAD(key).Open(nil, nil, sealed, nil)
	if err != nil {
		return err
	}
	var answer savedResponse
	if err := json.Unmarshal(plain, &answer); err != nil {
		return err
	}
	answer.replay(w)
	return nil
}

func newAEAD(key []byte) cipher.AEAD {
	// The key has 32 bytes, so neither can fail.
	block, _ := aes.NewCipher(key)
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}
