// Package poster draws a poster for a movie that has none. It is the title on a plain pattern, and a title always gets the same one.
package poster

import (
	"bytes"
	"crypto/sha256"
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	textwidth "golang.org/x/text/width"

	"github.com/usher-cinema/usher/internal/text/display"
)

const width, height = 400, 600

// palette has the two colours of the pattern, and a dark one for the label so that the title can be light.
type palette struct{ ground, figure, label string }

var palettes = []palette{
	{"#4a1a5c", "#8a2f6b", "#1a0b33"}, {"#084152", "#17808a", "#031923"}, {"#a8381a", "#d9772f", "#2b0c07"},
	{"#162a6b", "#3558b5", "#070d2b"}, {"#e9c9a0", "#4f8a8b", "#10282e"}, {"#21492b", "#4f7d3c", "#0a1c12"},
	{"#5c1029", "#a82644", "#1f0511"}, {"#f2a7a0", "#b5668d", "#231a3d"}, {"#262833", "#565a6b", "#0c0c10"},
	{"#1d6fa5", "#62abc8", "#0d2233"}, {"#d99a1e", "#b4622a", "#1b1a26"},
}

type canvas struct {
	bytes.Buffer
	palette
	random *rand.Rand
}

func (c *canvas) add(format string, args ...any) { fmt.Fprintf(c, format, args...) }

func (c *canvas) between(least, most int) int { return least + c.random.IntN(most-least+1) }

// Draw returns an SVG image, two wide by three high.
func Draw(title string) []byte {
	c := &canvas{random: rand.New(rand.NewChaCha8(sha256.Sum256([]byte(title))))}
	c.palette = palettes[c.random.IntN(len(palettes))]
	c.add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d">`, width, height)
	tile := 2 * c.between(14, 34)
	c.add(`<pattern id="p" width="%d" height="%[1]d" patternUnits="userSpaceOnUse" patternTransform="rotate(%d)" fill="%s">`,
		tile, 45*c.between(0, 3), c.figure)
	patterns[c.random.IntN(len(patterns))](c, tile)
	c.add(`</pattern>`)
	for _, fill := range []string{c.ground, "url(#p)"} {
		c.add(`<rect width="%d" height="%d" fill="%s"/>`, width, height, fill)
	}
	c.add(`<rect y="%d" width="%d" height="%d" fill="%s"/>`, titleMiddle-labelHeight/2, width, labelHeight, c.label)
	c.write(title)
	c.add(`</svg>`)
	return c.Bytes()
}

const (
	lineWidth    = 336
	labelHeight  = 260
	titleHeight  = 210
	titleMiddle  = 280
	mostLines    = 6
	smallestSize = 20
	leading      = 1.12
)

// typeface is a style of lettering. An image can load no font, so advance is a generous guess at a letter's width, in ems.
type typeface struct {
	attributes string
	capitals   bool
	advance    float64
}

var typefaces = []typeface{
	{`font-family="Iowan Old Style,Palatino Linotype,Palatino,P052,Georgia,serif" font-style="italic"`, false, .52},
	{`font-family="Iowan Old Style,Palatino Linotype,Palatino,P052,Georgia,serif" letter-spacing="3"`, true, .8},
	{`font-family="Futura,Century Gothic,URW Gothic,Arial,sans-serif" font-weight="700" letter-spacing="2"`, true, .78},
	{`font-family="Helvetica Neue,Helvetica,Arial,sans-serif" font-weight="700" letter-spacing="-1"`, false, .58},
}

// plainFace is for scripts that spacing and slanting would break.
var plainFace = typeface{`font-family="sans-serif" font-weight="700"`, false, .72}

func needsPlainFace(letter rune) bool {
	return unicode.IsLetter(letter) && !unicode.In(letter, unicode.Latin, unicode.Greek, unicode.Cyrillic)
}

func (f typeface) measure(text string) (ems float64) {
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
func (f typeface) wrap(text string, ems float64) (lines []string, whole bool) {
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
func (f typeface) fit(title string) (lines []string, size float64) {
	for size = 60; ; size -= 2 {
		lines, whole := f.wrap(title, lineWidth/size)
		room := min(mostLines, int(titleHeight/(size*leading)))
		switch {
		case len(lines) <= room && (whole || size <= 1.5*smallestSize):
			return lines, size
		case size <= smallestSize:
			return append(slices.Clip(lines[:room-1]), "…"), size
		}
	}
}

func (c *canvas) write(title string) {
	f := typefaces[c.random.IntN(len(typefaces))]
	title = display.Line(title)
	if strings.ContainsFunc(title, needsPlainFace) {
		f = plainFace
	}
	if f.capitals {
		title = strings.ToUpper(title)
	}
	lines, size := f.fit(title)
	c.add(`<g fill="#fffaf0" text-anchor="middle" font-size="%.0f" %s>`, size, f.attributes)
	for i, line := range lines {
		c.add(`<text x="%d" y="%.0f">`, width/2, titleMiddle+size*(leading*(float64(i)-float64(len(lines)-1)/2)+.33))
		_ = xml.EscapeText(c, []byte(display.Isolate(line))) // a buffer never fails
		c.add(`</text>`)
	}
	c.add(`</g>`)
}
