package office

import (
	"encoding/base64"
	"path"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/text/display"
)

const (
	maxFiles = 20
	// maxMegabytes leaves a form room for kept files, which base64 makes a third larger, and for new ones beside them.
	maxMegabytes = 8
)

var errTooMuch = fault.New(fault.TooLarge, "an import here can have %d files of %d MB together; import them in parts", maxFiles, maxMegabytes)

// CarriedFile is a file that travels in the preview's hidden fields until it is imported, so that no server has to store it.
type CarriedFile struct{ Name, Data string }

// Carry readies files for {{template "kept"}}.
func Carry(files []importer.File) (all []CarriedFile) {
	for _, file := range files {
		all = append(all, CarriedFile{file.Name, base64.RawURLEncoding.EncodeToString(file.Data)})
	}
	return all
}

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
type Encoding struct{ Value, Text string }

// Encodings are those that an upload offers.
var Encodings = []Encoding{
	{Text: "Unicode (UTF-8)"}, {Value: "windows-1252", Text: "Western European (Windows)"},
	{Value: "macintosh", Text: "Western European (Mac)"},
	{Value: "windows-1250", Text: "Central European"}, {Value: "windows-1257", Text: "Baltic"}, {Value: "windows-1251", Text: "Cyrillic"},
	{Value: "windows-1253", Text: "Greek"}, {Value: "windows-1254", Text: "Turkish"}, {Value: "windows-1255", Text: "Hebrew"},
	{Value: "windows-1256", Text: "Arabic"}, {Value: "windows-874", Text: "Thai"}, {Value: "windows-1258", Text: "Vietnamese"},
	{Value: "gb18030", Text: "Simplified Chinese"}, {Value: "big5", Text: "Traditional Chinese"}, {Value: "shift_jis", Text: "Japanese"},
	{Value: "euc-kr", Text: "Korean"}, {Value: "utf-16le", Text: "Unicode (UTF-16)"},
}
