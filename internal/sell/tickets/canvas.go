package tickets

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/fonts"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/pdf"
	"github.com/usher-cinema/usher/internal/text/typeset"
)

const (
	regular = fonts.Regular
	bold    = fonts.Bold
	mono    = fonts.Mono
)

const (
	// The distances between baselines, as multiples of the size. Scripts that stack marks need more.
	leading, tallLeading = 1.15, 1.45
	// smallest is how far text shrinks to fit before it is cut, as a share of its size.
	smallest = 0.55
	// separator stands between the unrelated parts of a line.
	separator = " · "
)

type rgb = pdf.Color

type style struct {
	font  fonts.Style
	size  float64
	color rgb
}

type styledText struct {
	font fonts.Style
	text string
}

// canvas draws on a PDF, fitting text to its place, and keeps the first error for the end.
// Pages are laid out from the left, and mirrored for a language that runs from right to left.
type canvas struct {
	*i18n.Language
	pdf       pdf.Document
	pageWidth float64
	locale    string
	// lines saves shaping again what is measured before it is drawn, or is on every page.
	lines map[styledText]typeset.Line
	err   error
}

func newCanvas(l *i18n.Language, title, author, locale string) *canvas {
	return &canvas{
		Language: l,
		pdf:      pdf.Document{Title: display.Line(title), Author: display.Line(author)},
		locale:   locale,
		lines:    make(map[styledText]typeset.Line, 48),
	}
}

func (c *canvas) addPage(width, height float64) {
	c.pageWidth = width
	c.pdf.AddPage(width, height)
}

func (c *canvas) check(err error) { c.err = cmp.Or(c.err, err) }

func (c *canvas) finish() ([]byte, error) {
	file, err := c.pdf.Bytes()
	c.check(err)
	if c.err != nil {
		return nil, fmt.Errorf("drawing the PDF: %w", c.err)
	}
	return file, nil
}

func (c *canvas) fill(color rgb, x, y, width, height float64) { c.pdf.Fill(color, x, y, width, height) }

func (c *canvas) perforate(color rgb, y, width float64) { c.pdf.Dashes(color, 0, y, width) }

// write puts one line on the baseline y, shrinking it and then cutting it to the width.
func (c *canvas) write(s style, x, y, width float64, text string) {
	if natural := c.width(s, text); natural > width {
		s.size = max(s.size*width/(natural+1), s.size*smallest)
	}
	c.draw(s, x, y, c.set(s, text).Cut(width/s.size))
}

// writeBlock wraps text in the middle of a box's height. It shrinks it to fit with whole words, and then cuts it.
func (c *canvas) writeBlock(s style, x, y, width, height float64, text string) {
	paragraph, step := c.set(s, text), leading
	if paragraph.Tall() {
		step = tallLeading
	}
	var lines []typeset.Line
	for least := s.size * smallest; ; s.size-- {
		var split bool
		room := max(int(height/(s.size*step)), 1)
		lines, split = paragraph.Wrap(width/s.size, 0)
		if len(lines) <= room && !split {
			break
		}
		if s.size-1 < least {
			lines, _ = paragraph.Wrap(width/s.size, room)
			break
		}
	}
	y += (height-(leading+float64(len(lines)-1)*step)*s.size)/2 + s.size*0.9
	c.drawLines(s, x, y, step, lines)
}

// drawLines returns the baseline after them. Those that run against the page all begin where the widest does.
func (c *canvas) drawLines(s style, x, y, step float64, lines []typeset.Line) float64 {
	var widest float64
	for _, line := range lines {
		widest = max(widest, line.Width())
	}
	for _, line := range lines {
		var indent float64
		if line.RightToLeft() != c.RightToLeft {
			indent = (widest - line.Width()) * s.size
		}
		c.draw(s, x+indent, y, line)
		y += step * s.size
	}
	return y
}

// centre puts one line in the middle of a small page, and shrinks it to fit.
func (c *canvas) centre(s style, y float64, text string) {
	c.right(s, (pageWidth+min(c.width(s, text), contentWidth))/2, y, contentWidth, text)
}

// right puts one line so that it ends at x, and shrinks it to the width. It cuts nothing, since it may be an amount.
func (c *canvas) right(s style, x, y, width float64, text string) {
	if natural := c.width(s, text); natural > width {
		s.size *= width / natural
	}
	c.put(s, x-c.width(s, text), y, text)
}

// wrap breaks text into lines of a width.
func (c *canvas) wrap(s style, width float64, text string) []typeset.Line {
	lines, _ := c.set(s, text).Wrap(width/s.size, 0)
	return lines
}

func (c *canvas) put(s style, x, y float64, text string) { c.draw(s, x, y, c.set(s, text)) }

func (c *canvas) draw(s style, x, y float64, line typeset.Line) {
	if c.RightToLeft {
		x = c.pageWidth - x - line.Width()*s.size
	}
	c.pdf.Text(s.color, s.size, x, y, line)
}

func (c *canvas) width(s style, text string) float64 { return c.set(s, text).Width() * s.size }

// set shapes text as one paragraph. Its separated parts keep their order, whatever their own directions.
func (c *canvas) set(s style, text string) typeset.Line {
	key := styledText{s.font, text}
	line, known := c.lines[key]
	if known {
		return line
	}
	parts := strings.Split(display.Line(text), separator)
	if len(parts) > 1 {
		for i, part := range parts {
			parts[i] = display.Isolate(part)
		}
	}
	if c.RightToLeft && display.Isolate(text) != text { // all of its letters may be in isolates, which give no direction
		parts[0] = "\u200f" + parts[0]
	}
	c.lines[key] = typeset.Set(strings.Join(parts, separator), s.font, c.locale)
	return c.lines[key]
}

func (c *canvas) money(cinema *catalog.Cinema, amount int64) string {
	return display.MoneyIn(fonts.Has, amount, cinema.Currency, cinema.Locale)
}
