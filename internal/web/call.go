package web

import (
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"time"
)

// Call is a request, with its form parsed, and the means to answer it.
type Call struct {
	*http.Request
	W    http.ResponseWriter
	site *Site
	// answer is beneath W, and its compressor.
	answer *answer
	// wholeBody is the body without the limit on a form's size.
	wholeBody io.ReadCloser
}

// Client stands for the network address that the request came from.
func (c *Call) Client() string { return c.site.app.Clients.Of(c.Request) }

// Redirect sends the browser on, with a GET.
func (c *Call) Redirect(to string) error {
	http.Redirect(c.W, c.Request, to, http.StatusSeeOther)
	return nil
}

// Send answers with a whole body.
func (c *Call) Send(mediaType string, body []byte) error {
	c.AwaitTurn()
	c.W.Header().Set("Content-Type", mediaType)
	_, _ = c.W.Write(body) // it fails only when the visitor has gone
	return nil
}

// Attach has the browser save the answer as a file.
func (c *Call) Attach(filename string) {
	c.W.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": filename}))
}

// SendJSON answers a page's own script.
func (c *Call) SendJSON(value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return c.Send("application/json", body)
}

// CacheForever is for an answer whose address changes whenever its content does.
func (c *Call) CacheForever() {
	c.W.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
}

// LetFormsLeave lets the page's forms be redirected to another site, such as a payment provider's.
func (c *Call) LetFormsLeave() {
	schemes := " https:"
	if !c.site.secure() {
		schemes += " http:"
	}
	c.W.Header().Set("Content-Security-Policy", policy+schemes)
}

// LetWorkersRun lets the page's scripts start workers whose code they make themselves.
func (c *Call) LetWorkersRun() {
	c.W.Header().Set("Content-Security-Policy", policy+"; worker-src blob:")
}

// Recall returns a cookie's value, or "".
func (c *Call) Recall(name string) string {
	cookie, err := c.Cookie(c.cookieName(name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

// Remember sets a cookie that scripts cannot read and other sites' forms do not carry.
func (c *Call) Remember(name, value string, until time.Time) {
	c.setCookie(name, value, int(until.Sub(c.site.app.Now()).Seconds()))
}

// Forget removes a cookie.
func (c *Call) Forget(name string) { c.setCookie(name, "", -1) }

func (c *Call) setCookie(name, value string, seconds int) {
	http.SetCookie(c.W, &http.Cookie{
		Name: c.cookieName(name), Value: value, Path: "/", MaxAge: seconds,
		HttpOnly: true, Secure: c.site.secure(), SameSite: http.SameSiteLaxMode,
	})
}

// cookieName uses, where it can, the prefix that keeps a sibling domain from planting the cookie.
func (c *Call) cookieName(name string) string {
	if c.site.secure() {
		return "__Host-usher-" + name
	}
	return "usher-" + name
}
