package workbook

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

// maxToken bounds a tag, and a text, which the decoder holds whole. A spreadsheet's own limit on a cell is far lower.
const maxToken = 1 << 20

var (
	errLongToken = i18n.Errorf("a cell is longer than %d MB", maxToken>>20)
	errIdle      = i18n.Errorf("there are more than %d MB of empty cells or formatting; "+
		"delete the unused rows and columns, or save it as CSV", maxIdleXML>>20)
)

// element is a tag that opens an element or closes it.
type element struct {
	name       string
	attributes []xml.Attr
	end        bool
	// text is what stands between a closing tag and the tag before it. It lasts until the next.
	text []byte
}

func (e element) opens(name string) bool { return !e.end && e.name == name }

func (e element) closes(name string) bool { return e.end && e.name == name }

func (e element) attribute(name string) string {
	for _, a := range e.attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (e element) flag(name string) bool {
	set, _ := strconv.ParseBool(e.attribute(name)) // it is false by default
	return set
}

func (e element) number(name string) int {
	n, _ := strconv.Atoi(e.attribute(name)) // it is zero by default
	return n
}

// walk visits the tags of a part in their order. No part can be read twice, so its size bounds the work.
func (f *file) walk(name string, maxSize uint64, visit func(element) error) error {
	part := f.parts[name]
	delete(f.parts, name)
	if part == nil {
		return ErrNoWorkbook
	}
	if part.UncompressedSize64 > maxSize {
		return i18n.Errorf("the workbook's %.80s unzips to more than %d MB; import it in parts, or as CSV", part.Name, maxSize>>20)
	}
	source, err := part.Open()
	if err != nil {
		return ErrNoWorkbook
	}
	defer source.Close()
	window := &io.LimitedReader{R: source, N: maxToken}
	decoder := xml.NewDecoder(window)
	var text []byte
	for depth := 0; ; {
		// Raw tokens need no stack of the open elements, which could be nested without end.
		token, err := decoder.RawToken()
		switch {
		case window.N == 0 && err != nil:
			return errLongToken
		case errors.Is(err, io.EOF) && depth == 0:
			return nil
		case err != nil:
			return i18n.Errorf("the workbook is damaged: %.200s", err.Error())
		}
		switch t := token.(type) {
		case xml.CharData:
			text = append(text, t...)
			continue
		case xml.StartElement:
			depth++
			err = visit(element{name: t.Name.Local, attributes: t.Attr})
		case xml.EndElement:
			depth--
			err = visit(element{name: t.Name.Local, end: true, text: text})
		default:
			continue
		}
		if err != nil {
			return err
		}
		f.idle += maxToken - int(window.N) + tagCost
		if f.idle > maxIdleXML {
			return errIdle
		}
		text, window.N = text[:0], maxToken
	}
}

// richText joins the runs of a string, without the hints on how to pronounce it.
type richText struct {
	text     []byte
	phonetic bool
}

func (r *richText) add(e element) error {
	switch {
	case e.name == "rPh":
		r.phonetic = !e.end
	case e.closes("t") && !r.phonetic:
		r.text = append(r.text, e.text...)
	}
	if len(r.text) > maxToken {
		return errLongToken
	}
	return nil
}

func (r *richText) take() string {
	text := unescape(string(r.text))
	r.text = r.text[:0]
	return text
}

// codePoint is how a workbook writes a character that XML cannot hold.
var codePoint = regexp.MustCompile(`_x[[:xdigit:]]{4}_`)

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return codePoint.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16) // the pattern has matched
		return string(rune(code))
	})
}
