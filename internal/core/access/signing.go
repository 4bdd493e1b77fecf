package access

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"strings"
)

// SigningKey signs short texts, so that a client can keep them and no server has to.
// What it signs for one purpose is worthless for another.
type SigningKey []byte

// Sign returns the signature of a text.
func (k SigningKey) Sign(purpose, text string) []byte {
	mac := hmac.New(sha256.New, k)
	mac.Write([]byte(purpose + " " + text))
	return mac.Sum(nil)[:18]
}

// Digest is Sign, written so that it can stand in a URL.
func (k SigningKey) Digest(purpose, text string) string {
	return base64.RawURLEncoding.EncodeToString(k.Sign(purpose, text))
}

// Seal returns a text, which must have no dot, together with its signature.
func (k SigningKey) Seal(purpose, text string) string { return text + "." + k.Digest(purpose, text) }

// Open undoes Seal.
func (k SigningKey) Open(purpose, sealed string) (text string, genuine bool) {
	text, _, _ = strings.Cut(sealed, ".")
	return text, hmac.Equal([]byte(sealed), []byte(k.Seal(purpose, text)))
}
