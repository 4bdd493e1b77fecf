package poster

import (
	"encoding/xml"
	"slices"
	"strings"
	"unicode"

	textwidth "golang.org/x/text/width"

	"github.com/usher-cinema/usher/internal/text/display"
)

const (
	lineWidth    = 336
	titleHeight  = 150
	titleMiddle  = 500
	smallestSize = 20
	leading      = 1.12
)

// face is a style of lettering. An image can load no font, so advance is a generous guess at a letter's width, in ems.
type face struct {
	attributes string
	capitals   bool
	advance    float64
}

var faces = []face{
	{`font-family="Iowan Old Style,Palatino Linotype,Palatino,P052,Georgia,serif" font-style="italic"`, false, .52},
	{`font-family="Iowan Old Style,Palatino Linotype,Palatino,P052,Georgia,serif" letter-spacing="3"`, true, .8},
	{`font-family="Futura,Century Gothic,URW Gothic,Arial,sans-serif" font-weight="700" letter-spacing="2"`, true, .78},
	{`font-family="Helvetica Neue,Helvetica,Arial,sans-serif" font-weight="700" letter-spacing="-1"`, false, .58},
}

func (f face) measure(text string) (ems float64) {
	for _, letter := range text {
		switch kind := textwidth.LookupRune(letter).Kind(); {
		case kind == textwidth.EastAsianWide, kind == textwidth.EastAsianFullwidth:
			ems += 1.1
		case unicode.IsUpper(letter):
			ems += max(f.advance, .72)
		case !unicode.Is(unicode.Mn, letter):
			ems += f.advance
		}
	}
	return ems
}

// wrap breaks text at its spaces, and reports whether that was enough. A word that is too long is broken anywhere.
func (f face) wrap(text string, ems float64) (lines []string, whole bool) {
	whole = true
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && f.measure(lines[last]+" "+word) <= ems {
			lines[last] += " " + word
			continue
		}
		lines = append(lines, "")
		for _, letter := range word {
			if f.measure(lines[len(lines)-1]+string(letter)) > ems {
				lines, whole = append(lines, ""), false
			}
			lines[len(lines)-1] += string(letter)
		}
	}
	return lines, whole
}

// fit finds the largest size at which the title fits, and cuts short one that never does.
func (f face) fit(title string) (lines []string, size float64) {
	for size = 60; ; size -= 2 {
		lines, whole := f.wrap(title, lineWidth/size)
		room := int(titleHeight / (size * leading))
		switch {
		case len(lines) <= room && (whole || size <= 1.5*smallestSize):
			return lines, size
		case size <= smallestSize:
			return append(slices.Clip(lines[:room-1]), "…"), size
		}
	}
}

func (c *canvas) write(title string) {
	f := faces[c.dice.IntN(len(faces))]
	if title = display.Line(title); f.capitals {
		title = strings.ToUpper(title)
	}
	lines, size := f.fit(title)
	c.add(`<g fill="#fffaf0" text-anchor="middle" font-size="%.0f" %s>`, size, f.attributes)
	for i, line := range lines {
		c.add(`<text x="%d" y="%.0f">`, width/2, titleMiddle+size*(leading*(float64(i)-float64(len(lines)-1)/2)+.33))
		_ = xml.EscapeText(c, []byte(line)) // a buffer never fails
		c.add(`</text>`)
	}
	c.add(`</g>`)
}
