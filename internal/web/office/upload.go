package office

import (
	"encoding/base64"
	"path"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

const (
	maxFiles = 20
	// maxMegabytes leaves a form room for kept files, which base64 makes a third larger, and for new ones beside them.
	maxMegabytes = 8
)

var errTooMuch = fault.New(fault.TooLarge, "an import here can have %d files of %d MB together; import them in parts", maxFiles, maxMegabytes)

// Upload is the part of a view that every import has. Its files travel in the preview's hidden fields
// until they are imported, so that no server has to store them.
type Upload struct{ Files []importer.File }

// Encoded is a file's content for {{template "kept"}}.
func (Upload) Encoded(file importer.File) string {
	return base64.RawURLEncoding.EncodeToString(file.Data)
}

// Encodings are those that an upload offers.
func (Upload) Encodings() []Encoding { return encodings }

// Uploaded returns the files that were chosen, or else those that the page has kept. Venue files come first.
func (c *Call) Uploaded() (files []importer.File, err error) {
	if err := c.ParseUpload(maxUploadMegabytes); err != nil {
		if fault.CodeOf(err) == fault.TooLarge {
			return nil, errTooMuch
		}
		return nil, err
	}
	files, err = c.Files("files")
	if err == nil && len(files) == 0 {
		files, err = carriedFiles(c.PostForm["kept_name"], c.PostForm["kept_data"])
	}
	size := 0
	for i, file := range files {
		files[i].Name = fileName(file.Name)
		size += len(file.Data)
	}
	switch {
	case err != nil:
		return nil, fault.New(fault.Invalid, "the upload could not be read; choose the files again").Because(err)
	case len(files) == 0:
		return nil, fault.New(fault.Invalid, "choose a file to import")
	case len(files) > maxFiles || size > maxMegabytes<<20:
		return nil, errTooMuch
	}
	isVenue := func(f importer.File) bool { return strings.EqualFold(path.Ext(f.Name), ".toml") }
	venues := slices.DeleteFunc(slices.Clone(files), func(f importer.File) bool { return !isVenue(f) })
	return append(venues, slices.DeleteFunc(files, isVenue)...), nil
}

func carriedFiles(names, contents []string) (files []importer.File, err error) {
	for i, name := range names[:min(len(names), len(contents))] {
		data, err := base64.RawURLEncoding.DecodeString(contents[i])
		if err != nil {
			return nil, err
		}
		files = append(files, importer.File{Name: name, Data: data})
	}
	return files, nil
}

// fileName keeps the end of a name, which says what kind the file is. Every problem repeats it.
func fileName(given string) string {
	const longest = 255
	name := []rune(display.Line(given))
	return string(name[max(0, len(name)-longest):])
}

// Encoding is a choice for [importer.Options.Encoding].
type Encoding struct {
	Value string
	Text  i18n.Text
}

var encodings = []Encoding{
	{"", i18n.Message("Unicode (UTF-8)")},
	{"windows-1252", i18n.Message("Western European (Windows)")}, {"macintosh", i18n.Message("Western European (Mac)")},
	{"windows-1250", i18n.Message("Central European")}, {"windows-1257", i18n.Message("Baltic")},
	{"windows-1251", i18n.Message("Cyrillic")}, {"windows-1253", i18n.Message("Greek")}, {"windows-1254", i18n.Message("Turkish")},
	{"windows-1255", i18n.Message("Hebrew")}, {"windows-1256", i18n.Message("Arabic")},
	{"windows-874", i18n.Message("Thai")}, {"windows-1258", i18n.Message("Vietnamese")},
	{"gb18030", i18n.Message("Simplified Chinese")}, {"big5", i18n.Message("Traditional Chinese")},
	{"shift_jis", i18n.Message("Japanese")}, {"euc-kr", i18n.Message("Korean")}, {"utf-16le", i18n.Message("Unicode (UTF-16)")},
}
