package web

import (
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Call is a request, with its form parsed, and the means to answer it.
type Call struct {
	*http.Request
	W http.ResponseWriter
	// Language is the one to answer in.
	Language *i18n.Language
	site     *Site
	// response is the buffer that W writes to.
	response *bufferedResponse
	// wholeBody is the body without the limit on a form's size.
	wholeBody    io.ReadCloser
	basketHidden bool
	client       string
	preview      func() Preview
	choice       languageChoice
}

// Client identifies the network address that the request came from, for rate limits.
func (c *Call) Client() string {
	if c.client == "" {
		c.client = c.site.app.Clients.Of(c.Request)
	}
	return c.client
}

// Redirect sends the browser on, with a GET.
func (c *Call) Redirect(to string) error {
	http.Redirect(c.W, c.Request, to, http.StatusSeeOther)
	return nil
}

// Send answers with a whole body.
func (c *Call) Send(mediaType string, body []byte) error {
	c.AcquireSlot()
	c.W.Header().Set("Content-Type", mediaType)
	_, _ = c.W.Write(body) // it fails only when the visitor has gone
	return nil
}

// Attach has the browser save the answer as a file.
func (c *Call) Attach(filename string) {
	c.W.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": filename}))
}

// SendFile is Send for a file that the browser saves.
func (c *Call) SendFile(filename, mediaType string, body []byte) error {
	c.Attach(filename)
	return c.Send(mediaType, body)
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

// AllowExternalForms lets the page's forms be redirected to another site, such as a payment provider's.
func (c *Call) AllowExternalForms() {
	schemes := " https:"
	if !secure(c.site.app) {
		schemes += " http:"
	}
	c.W.Header().Set("Content-Security-Policy", contentSecurityPolicy+schemes)
}

// AllowBlobWorkers lets the page's scripts start workers whose code they make themselves.
func (c *Call) AllowBlobWorkers() {
	c.W.Header().Set("Content-Security-Policy", contentSecurityPolicy+"; worker-src blob:")
}

// Cookie returns a cookie's value, or "".
func (c *Call) Cookie(name string) string { return cookieValue(c.site.app, c.Request, name) }

func cookieValue(a *app.App, r *http.Request, name string) string {
	cookie, err := r.Cookie(cookieName(a, name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

// SetCookie sets a cookie that scripts cannot read and other sites' forms do not carry.
func (c *Call) SetCookie(name, value string, until time.Time) {
	c.setCookie(name, value, int(until.Sub(c.site.app.Now()).Seconds()))
}

// DeleteCookie removes a cookie.
func (c *Call) DeleteCookie(name string) { c.setCookie(name, "", -1) }

func (c *Call) setCookie(name, value string, seconds int) {
	http.SetCookie(c.W, &http.Cookie{
		Name: cookieName(c.site.app, name), Value: value, Path: "/", MaxAge: seconds,
		HttpOnly: true, Secure: secure(c.site.app), SameSite: http.SameSiteLaxMode,
	})
}

// cookieName uses, where it can, the prefix that keeps a sibling domain from planting the cookie.
func cookieName(a *app.App, name string) string {
	if secure(a) {
		return "__Host-usher-" + name
	}
	return "usher-" + name
}

// ParseUpload reads a multipart form of at most so many megabytes into memory. Until then, such a form has no fields.
// It may be called again with a lower limit.
func (c *Call) ParseUpload(megabytes int64) error {
	c.Body = http.MaxBytesReader(c.W, c.wholeBody, megabytes<<20)
	err := c.ParseMultipartForm(megabytes << 20)
	if _, large := errors.AsType[*http.MaxBytesError](err); large || c.ContentLength > megabytes<<20 {
		return fault.New(fault.TooLarge, "an upload here can be at most %d MB", megabytes)
	}
	if err != nil {
		return fault.New(fault.Invalid, "the upload could not be read")
	}
	return nil
}

// Files returns the files that were chosen in a field of the form that ParseUpload has read.
func (c *Call) Files(field string) (files []importer.File, err error) {
	if c.MultipartForm == nil {
		return nil, nil
	}
	for _, part := range c.MultipartForm.File[field] {
		content, err := part.Open()
		if err != nil {
			return nil, err
		}
		data, err := io.ReadAll(content) // it is in memory, and so needs no closing
		if err != nil {
			return nil, err
		}
		files = append(files, importer.File{Name: part.Filename, Data: data})
	}
	return files, nil
}
