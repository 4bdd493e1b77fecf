// Package sheet writes a table as CSV or xlsx, a row at a time, so that its size costs no memory.
// Text stays text in a spreadsheet, whatever it begins with, and amounts stay numbers.
package sheet

import (
	"io"
	"mime"
	"net/http"

	"github.com/usher-cinema/usher/fault"
)

// Format is a kind of file, named by its extension.
type Format string

// The formats.
const (
	CSV  Format = "csv"
	XLSX Format = "xlsx"
)

// ParseFormat reads the name of a format.
func ParseFormat(name string) (Format, error) {
	if format := Format(name); format == CSV || format == XLSX {
		return format, nil
	}
	return "", fault.New(fault.Invalid, "the format must be csv or xlsx, and not %.20q", name)
}

// MediaType is the format's Content-Type.
func (f Format) MediaType() string {
	if f == XLSX {
		return "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	}
	return "text/csv; charset=utf-8"
}

// Attach sets the headers with which a browser saves a response under a name, to which it adds the extension.
func (f Format) Attach(header http.Header, name string) {
	header.Set("Content-Type", f.MediaType())
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name + "." + string(f)}))
}

// Writer takes the rows of a table. After an error, every later call fails too.
type Writer interface {
	Row(cells ...Cell) error
	// Close completes the file, and leaves open what it is written to.
	Close() error
}

// NewWriter begins a table with its header.
func NewWriter(w io.Writer, format Format, header ...string) Writer {
	if format == XLSX {
		return newXLSX(w, header)
	}
	return newCSV(w, header)
}
