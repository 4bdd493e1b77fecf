package web

import (
	"errors"
	"net/http"

	"github.com/usher-cinema/usher/fault"
)

// ParseUpload reads a multipart form of at most so many megabytes into memory. Until then, such a form has no fields.
func (c *Call) ParseUpload(megabytes int64) error {
	c.Body = http.MaxBytesReader(c.W, c.wholeBody, megabytes<<20)
	err := c.ParseMultipartForm(megabytes << 20)
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return fault.New(fault.TooLarge, "an upload here can be at most %d MB", megabytes)
	}
	if err != nil {
		return fault.New(fault.Invalid, "the upload could not be read")
	}
	return nil
}
