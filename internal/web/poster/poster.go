// Package poster draws a poster for a movie that has none. A title always gets the same one.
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

// palette runs from the top of the sky down to the ground, which is dark so that the title can be light.
type palette struct{ sky, glow, light, far, near, ground string }

var palettes = []palette{
	{"#2b1055", "#f0645a", "#ffe3a3", "#8a2f6b", "#4a1a5c", "#1a0b33"},
	{"#04293a", "#2aa198", "#f4f1d0", "#0f6674", "#084152", "#031923"},
	{"#b8321a", "#f7b24a", "#fff3d6", "#b5451f", "#74210f", "#2b0c07"},
	{"#0a1440", "#4f7fe0", "#f2f5ff", "#27479e", "#162a6b", "#070d2b"},
	{"#e9c9a0", "#f7ecd4", "#d8432e", "#4f8a8b", "#25585f", "#10282e"},
	{"#12301f", "#a8b851", "#fbf6c8", "#3f6f3a", "#21492b", "#0a1c12"},
	{"#3d0a22", "#e0475f", "#ffe0d1", "#96203f", "#5c1029", "#1f0511"},
	{"#f2a7a0", "#fde3c4", "#fffaf0", "#b5668d", "#623e78", "#231a3d"},
	{"#15161c", "#6b6f80", "#f5c542", "#3c3f4d", "#262833", "#0c0c10"},
	{"#1d6fa5", "#bfe6e8", "#fffbe6", "#e08a4c", "#a1482c", "#2e1512"},
	{"#d99a1e", "#f8e08e", "#1f2a44", "#b4622a", "#6b3a2a", "#1b1a26"},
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
	c.add(`<linearGradient id="sky" x2="0" y2="1"><stop stop-color="%s"/><stop offset=".62" stop-color="%s"/></linearGradient>`, c.sky, c.glow)
	c.add(`<linearGradient id="fade" x2="0" y2="1"><stop offset=".55" stop-color="%s" stop-opacity="0"/>`+
		`<stop offset=".8" stop-color="%[1]s"/></linearGradient>`, c.ground)
	c.add(`<rect width="%d" height="%d" fill="url(#sky)"/>`, width, height)
	scenes[c.random.IntN(len(scenes))](c)
	c.add(`<rect width="%d" height="%d" fill="url(#fade)"/>`, width, height)
	c.write(title)
	c.add(`</svg>`)
	return c.Bytes()
}

const (
	lineWidth    = 336
	titleHeight  = 150
	titleMiddle  = 500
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
	f := typefaces[c.random.IntN(len(typefaces))]
	title = display.Line(title)
	if f.capitals {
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
