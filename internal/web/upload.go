package web

import (
	"errors"
	"io"
	"net/http"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/importer"
)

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
