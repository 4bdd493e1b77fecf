package email

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"mime"
	"mime/quotedprintable"
	"path"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/notify"
)

// mimeWriter writes a message whose lines end in CRLF. It writes into one buffer, before a connection is taken.
type mimeWriter struct{ bytes.Buffer }

// lineLength is the most that base64 allows, and about what a header should keep to.
const lineLength = 76

// header folds a value at its spaces. A line break counts as one, so no value can begin another header.
func (w *mimeWriter) header(name, value string) {
	w.WriteString(name + ":")
	column := len(name) + 1
	for i, word := range strings.FieldsFunc(value, func(r rune) bool { return r <= ' ' }) {
		if i > 0 && column+len(word) >= lineLength {
			w.WriteString("\r\n")
			column = 0
		}
		w.WriteByte(' ')
		w.WriteString(word)
		column += 1 + len(word)
	}
	w.WriteString("\r\n")
}

// multipart writes a first part and then others, and needs no frame for one alone.
// Neither base64 nor quoted-printable can have "=_", so the boundary need not be random.
func (w *mimeWriter) multipart(kind string, first func(), others ...func()) {
	if len(others) == 0 {
		first()
		return
	}
	boundary := "=_" + kind
	w.header("Content-Type", "multipart/"+kind+`; boundary="`+boundary+`"`)
	for _, part := range append([]func(){first}, others...) {
		w.WriteString("\r\n--" + boundary + "\r\n")
		part()
	}
	w.WriteString("\r\n--" + boundary + "--\r\n")
}

func (w *mimeWriter) text(mediaType string, content []byte) {
	w.header("Content-Type", mediaType+"; charset=UTF-8")
	w.WriteString("Content-Transfer-Encoding: quoted-printable\r\n\r\n")
	encoder := quotedprintable.NewWriter(w)
	_, _ = encoder.Write(content) // a buffer takes everything
	encoder.Close()
}

// file is an attachment, unless it has an id by which the HTML shows it.
func (w *mimeWriter) file(f notify.File, contentID string) {
	name, disposition := map[string]string{"name": f.Name}, "attachment"
	mediaType := cmp.Or(f.MediaType, mime.TypeByExtension(path.Ext(f.Name)), "application/octet-stream")
	w.header("Content-Type", mediaType+strings.TrimPrefix(mime.FormatMediaType("x", name), "x"))
	if contentID != "" {
		w.header("Content-ID", "<"+contentID+">")
		disposition = "inline"
	}
	w.header("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": f.Name}))
	w.WriteString("Content-Transfer-Encoding: base64\r\n\r\n")
	for line := range slices.Chunk(f.Content, lineLength/4*3) {
		w.Write(append(base64.StdEncoding.AppendEncode(w.AvailableBuffer(), line), '\r', '\n'))
	}
}
