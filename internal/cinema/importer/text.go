package importer

import (
	"bytes"
	"cmp"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

func (o Options) textEncoding() (encoding.Encoding, error) {
	found, err := htmlindex.Get(cmp.Or(o.Encoding, "utf-8"))
	if err != nil {
		return nil, fault.New(fault.Invalid, "%s must be a name such as windows-1252 or utf-16le, not %.40q", o.Names.encoding(), o.Encoding)
	}
	return found, nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// text decodes a file, and ends its lines with \n or \r\n. A byte-order mark overrides the encoding.
func (r *reader) text(file File, fallback encoding.Encoding, remedy i18n.Text) (string, bool) {
	if file.UTF8 || plainlyUTF8(file.Data) {
		fallback = unicode.UTF8
	}
	var decoded strings.Builder
	decoded.Grow(len(file.Data))
	source := transform.NewReader(bytes.NewReader(file.Data), unicode.BOMOverride(fallback.NewDecoder()))
	size, err := io.Copy(&decoded, io.LimitReader(source, MaxFileSize+1))
	if size > MaxFileSize {
		r.problems.Add(file.Name, "the file has more than %d MB of text; import it in parts", MaxFileSize>>20)
		return "", false
	}
	text := decoded.String()
	if strings.Count(text, "\r") > strings.Count(text, "\r\n") {
		text = lineEnds.Replace(text)
	}
	// Decoders put U+FFFD for what they cannot read, and NUL is UTF-16 read as something else.
	if bad := strings.IndexAny(text, "\ufffd\x00"); bad >= 0 || err != nil {
		name, _ := htmlindex.Name(fallback)
		r.problems.Add(at(file.Name, 1+strings.Count(text[:max(bad, 0)], "\n")), "this is not %s text; %s", strings.ToUpper(name), remedy)
		return "", false
	}
	return text, true
}

// plainlyUTF8 reports whether a file has UTF-8's sequences of several bytes, and no others. Text in another encoding all but never does.
// One encoding is named for all the files of an import, and would garble this one's names without any error.
func plainlyUTF8(data []byte) bool {
	return utf8.Valid(data) && utf8.RuneCount(data) < len(data) && bytes.IndexByte(data, 0) < 0
}

// utf8Text decodes the kinds of file that are UTF-8 by their specification, and ends their lines with \n.
func (r *reader) utf8Text(file File) (string, bool) {
	text, ok := r.text(file, unicode.UTF8, i18n.Message("save the file as UTF-8, since %s is for CSV files only", r.opts.Names.encoding()))
	return lineEnds.Replace(text), ok
}

// at is the source of something on a line of a file.
func at(file string, line int) string { return file + ":" + strconv.Itoa(line) }
