// Package workbook reads the cells of .xlsx files. It streams their XML and counts all that it keeps, since a
// small file can unzip to a large one, and one shared string can fill any number of cells.
package workbook

import (
	"archive/zip"
	"bytes"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

// The limits. Those on sizes, rows, cells and text hold for all that one [Reader] reads.
const (
	// MaxColumns is as many as a spreadsheet has.
	MaxColumns = 1 << 14
	// MaxCells counts the empty cells to the left of a value too.
	MaxCells = 8_000_000
	// MaxText counts a shared string once for each of its cells.
	MaxText = 64 << 20

	maxFilledCells = MaxCells / 2
	maxFilledRows  = 300_000
	maxUnzipped    = 256 << 20
	// A real workbook unzips to a few dozen times its size at most. A small one may do as it likes.
	maxInflation, smallSize = 100, 16 << 20
	// maxIdleXML bounds the time spent on XML without values, each of which may take xmlPerCell beside its text.
	maxIdleXML, xmlPerCell = 32 << 20, 200
	// tagCost is added to the bytes of a tag, since a short one takes nearly as long to decode as any.
	tagCost = 6
	// maxPart is for the parts that are not sheets.
	maxPart    = 32 << 20
	maxStrings = 1_000_000
	maxSheets  = 1000
	// maxEntries is for styles, fonts and relationships.
	maxEntries = 1 << 16
)

// ErrNoWorkbook is for a file that is no archive or lacks a part, as one with a password does.
var ErrNoWorkbook = i18n.Errorf("this cannot be read as an .xlsx workbook without a password")

// Reader reads workbooks until they exceed a limit together. Its zero value is ready.
type Reader struct {
	unzipped                        uint64
	filledRows, cells, filled, text int
	// idle counts the bytes of XML that have been read beyond what the values found in them need.
	idle int
}

// Workbook is the sheets of a file that are not hidden.
type Workbook struct {
	Sheets []Sheet
	// Epoch is the day from which its dates are counted.
	Epoch time.Time
}

// file is a workbook that is being read.
type file struct {
	*Reader
	parts   map[string]*zip.File
	strings []string
	formats []Format
	// uncalculated is set by programs that write formulas, and leave a zero for a spreadsheet to replace.
	uncalculated bool
}

// Read reads a file.
func (r *Reader) Read(data []byte) (*Workbook, error) {
	f, err := r.open(data)
	if err != nil {
		return nil, err
	}
	links, err := f.relationships("")
	if err != nil {
		return nil, err
	}
	main := links["officeDocument"]
	links, err = f.relationships(main)
	if err != nil {
		return nil, err
	}
	book, ids, err := f.readIndex(main)
	if err != nil {
		return nil, err
	}
	if err := f.readStrings(links.or("sharedStrings", main)); err != nil {
		return nil, err
	}
	if err := f.readStyles(links.or("styles", main)); err != nil {
		return nil, err
	}
	for i, id := range ids {
		sheet := &book.Sheets[i]
		sheet.Rows, err = f.readSheet(links[id])
		if err != nil {
			return nil, i18n.Errorf("the sheet %.40q cannot be read: %v", sheet.Name, err)
		}
	}
	return book, nil
}

// open goes by the sizes that an archive declares, which its reader holds it to.
func (r *Reader) open(data []byte) (*file, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, ErrNoWorkbook
	}
	f := &file{Reader: r, parts: map[string]*zip.File{}}
	var size uint64
	for _, part := range archive.File {
		f.parts[partName("", part.Name)] = part
		size += min(part.UncompressedSize64, maxUnzipped+1)
	}
	r.unzipped += size
	switch {
	case r.unzipped > maxUnzipped:
		return nil, i18n.Errorf("the workbook unzips to more than %d MB; import it in parts, or as CSV", maxUnzipped>>20)
	case size > max(smallSize, maxInflation*uint64(len(data))):
		return nil, i18n.Errorf("the workbook unzips to more than %d times its size; save it anew, or as CSV", maxInflation)
	}
	return f, nil
}

// partName resolves a name that is written in another part.
func partName(from, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if !path.IsAbs(name) {
		name = path.Join("/", path.Dir(from), name)
	}
	return strings.ToLower(name)
}

// links has the parts that one refers to, by the id of each reference and by the last word of its type.
type links map[string]string

// or falls back on the usual name, beside the main part.
func (l links) or(kind, main string) string {
	if l[kind] == "" {
		return partName(main, kind+".xml")
	}
	return l[kind]
}

func (f *file) relationships(of string) (links, error) {
	folder, name := path.Split(of)
	found := links{}
	err := f.walk(path.Join("/", folder, "_rels", name+".rels"), maxPart, func(e element) error {
		if e.opens("Relationship") {
			target := partName(of, e.attribute("Target"))
			found[e.attribute("Id")], found[path.Base(e.attribute("Type"))] = target, target
		}
		return atMost(len(found), maxEntries, "parts")
	})
	return found, err
}

// readIndex returns the workbook with the names of its sheets, and the id of the link to each.
func (f *file) readIndex(part string) (book *Workbook, ids []string, err error) {
	book = &Workbook{Epoch: time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)}
	err = f.walk(part, maxPart, func(e element) error {
		switch {
		case e.opens("workbookPr") && e.flag("date1904"):
			book.Epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		case e.opens("calcPr"):
			f.uncalculated = e.flag("fullCalcOnLoad")
		case e.opens("sheet") && e.attribute("state") != "hidden" && e.attribute("state") != "veryHidden":
			book.Sheets, ids = append(book.Sheets, Sheet{Name: fmt.Sprintf("%.64s", e.attribute("name"))}), append(ids, e.attribute("id"))
		}
		return atMost(len(ids), maxSheets, "sheets")
	})
	return book, ids, err
}

func (f *file) readStrings(part string) error {
	if f.parts[part] == nil {
		return nil
	}
	var text richText
	return f.walk(part, maxPart, func(e element) error {
		if e.closes("si") {
			f.strings = append(f.strings, text.take())
			f.credit(f.strings[len(f.strings)-1])
			return atMost(len(f.strings), maxStrings, "different texts")
		}
		return text.add(e)
	})
}

// credit allows for the XML of a value.
func (r *Reader) credit(value string) { r.idle = max(0, r.idle-xmlPerCell-len(value)) }

func atMost(count, limit int, message string) error {
	if count > limit {
		return i18n.Errorf("there are more than %d %s; import the workbook in parts", limit, i18n.Message(message))
	}
	return nil
}
