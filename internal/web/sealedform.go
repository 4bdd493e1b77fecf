package web

import (
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"net/url"
)

// SealForm encrypts the request's form under a secret, so that a page can carry it past a question.
func (c *Call) SealForm(secret string) string {
	return base64.RawURLEncoding.EncodeToString(formCipher(secret).Seal(nil, nil, []byte(c.PostForm.Encode()), nil))
}

// RestoreForm puts a sealed form in place of the request's own. It reports whether the secret opened it.
func (c *Call) RestoreForm(secret, sealed string) bool {
	encrypted, _ := base64.RawURLEncoding.DecodeString(sealed) // what is damaged does not open
	plain, err := formCipher(secret).Open(nil, nil, encrypted, nil)
	if err != nil {
		return false
	}
	c.PostForm, _ = url.ParseQuery(string(plain)) // SealForm wrote it
	c.Form = nil                                  // which ParseForm makes again from PostForm and the address
	return c.ParseForm() == nil
}

func formCipher(secret string) cipher.AEAD {
	key := sha256.Sum256([]byte("form " + secret))
	return newAEAD(key[:])
}
