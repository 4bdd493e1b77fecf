package web

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/json"
	"maps"
	"net/http"
	"strings"

	"github.com/usher-cinema/usher/internal/core/logs"
)

const maxRecorded = 1 << 20

// keptAnswer is an answer that can be given again.
type keptAnswer struct {
	Status int
	Header http.Header
	Body   []byte
}

// recorder copies a redirect, or a page that reports no refusal, on its way to the visitor. It leaves downloads alone.
type recorder struct {
	http.ResponseWriter
	// copied is nil unless the answer is one to keep.
	copied *keptAnswer
}

func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func (r *recorder) WriteHeader(status int) {
	if status == http.StatusSeeOther || status == http.StatusOK && strings.HasPrefix(r.Header().Get("Content-Type"), "text/html") {
		r.copied = &keptAnswer{Status: status, Header: r.Header().Clone()}
		r.copied.Header.Del(logs.IDHeader)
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
	return cipherOf(key).Seal(nil, nil, plain, nil)
}

// replay gives a sealed answer again.
func replay(w http.ResponseWriter, key, sealed []byte) error {
	plain, err := cipherOf(key).Open(nil, nil, sealed, nil)
	if err != nil {
		return err
	}
	var answer keptAnswer
	if err := json.Unmarshal(plain, &answer); err != nil {
		return err
	}
	maps.Copy(w.Header(), answer.Header)
	w.WriteHeader(answer.Status)
	_, _ = w.Write(answer.Body) // it fails only when the visitor has gone
	return nil
}

func cipherOf(key []byte) cipher.AEAD {
	// The key has 32 bytes, so neither can fail.
	block, _ := aes.NewCipher(key)
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}
