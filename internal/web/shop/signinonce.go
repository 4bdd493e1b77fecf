package shop

import (
	"crypto/rand"
	"time"

	"github.com/usher-cinema/usher/internal/web"
)

// signingInCookie tells a double click from another browser that has the same link or code.
const signingInCookie = "signing-in"

// markBrowser goes before a page whose form signs in.
func (s shop) markBrowser(c *web.Call) {
	if c.Recall(signingInCookie) == "" {
		c.Remember(signingInCookie, rand.Text(), s.Now().Add(time.Hour))
	}
}

// signInOnce gives a second click the session of the first, which has used the link or the code up.
func signInOnce(c *web.Call, handle func() error) error {
	if browser := c.Recall(signingInCookie); browser != "" {
		return c.Once(browser, handle)
	}
	return handle()
}
