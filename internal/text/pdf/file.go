package pdf

import (
	"bytes"
	"fmt"
	"strconv"
	"sync"
	"unicode/utf16"

	"github.com/klauspost/compress/zlib"
)

// file is the syntax of a PDF: numbered objects, and a table of where they are.
type file struct {
	out, zipped []byte
	offsets     []int
}

// reference is an object's number.
type reference int

func (r reference) String() string { return strconv.Itoa(int(r)) + " 0 R" }

func newFile() *file {
	// The comment's bytes tell programs that the file is binary.
	return &file{out: append(make([]byte, 0, 24<<10), "%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"...)}
}

// reserve numbers an object that others must refer to before it is set.
func (f *file) reserve() reference {
	f.offsets = append(f.offsets, 0)
	return reference(len(f.offsets))
}

func (f *file) set(r reference, format string, values ...any) {
	f.offsets[r-1] = len(f.out)
	f.out = fmt.Appendf(f.out, "%d 0 obj\n", int(r))
	f.out = append(fmt.Appendf(f.out, format, values...), "\nendobj\n"...)
}

func (f *file) add(format string, values ...any) reference {
	r := f.reserve()
	f.set(r, format, values...)
	return r
}

type compressor struct {
	zip *zlib.Writer
	out bytes.Buffer
}

// Setting up a compressor costs more than compressing a page.
var compressors = sync.Pool{New: func() any {
	zip, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // the level is valid
	return &compressor{zip: zip}
}}

// AppendZlib compresses quickly, in the format that PDF and PNG share.
func AppendZlib(out, content []byte) []byte {
	c := compressors.Get().(*compressor)
	defer compressors.Put(c)
	c.out.Reset()
	c.zip.Reset(&c.out)
	_, _ = c.zip.Write(content) // a buffer takes everything
	c.zip.Close()
	return append(out, c.out.Bytes()...)
}

// Streams up to these lengths are not worth compressing. A ticket's fonts would shrink by only three kilobytes.
const plainPage, plainFont = 0, 8 << 10

// addStream takes any more entries for the stream's dictionary.
func (f *file) addStream(entries string, content []byte, plainUpTo int) reference {
	if len(content) > plainUpTo {
		f.zipped = AppendZlib(f.zipped[:0], content)
		entries, content = "/Filter/FlateDecode"+entries, f.zipped
	}
	return f.add("<</Length %d%s>>\nstream\n%s\nendstream", len(content), entries, content)
}

func (f *file) finish(root, info reference) []byte {
	size, start := len(f.offsets)+1, len(f.out)
	out := fmt.Appendf(f.out, "xref\n0 %d\n0000000000 65535 f \n", size)
	for _, offset := range f.offsets {
		out = fmt.Appendf(out, "%010d 00000 n \n", offset)
	}
	return fmt.Appendf(out, "trailer\n<</Size %d/Root %v/Info %v>>\nstartxref\n%d\n%%%%EOF\n", size, root, info, start)
}

// appendUTF16 writes text in hexadecimal, so that nothing in it needs escaping.
func appendUTF16(out []byte, text string) []byte {
	for _, r := range text {
		for _, unit := range utf16.AppendRune(make([]uint16, 0, 2), r) {
			out = appendHex(out, int(unit))
		}
	}
	return out
}

func appendHex(out []byte, unit int) []byte {
	const digits = "0123456789abcdef"
	return append(out, digits[unit>>12&15], digits[unit>>8&15], digits[unit>>4&15], digits[unit&15])
}
