// Package typeset turns text in any script into lines of glyphs. Lengths are in ems, so a line suits every size.
package typeset

import (
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/segmenter"
	"golang.org/x/text/unicode/norm"

	"github.com/usher-cinema/usher/internal/text/fonts"
)

// Cluster is the least text that has a shape of its own: a letter with its marks, a ligature or a syllable.
type Cluster struct {
	Text string
	Font *fonts.Font
	fonts.Shape
	// level is that of the bidirectional algorithm: odd from right to left.
	level  int8
	before boundary
	// ASCII is set for one such character in its usual shape.
	ASCII bool
}

// RightToLeft reports the direction in which the cluster is read.
func (c *Cluster) RightToLeft() bool { return c.level%2 == 1 }

func (c *Cluster) width() float64 { return float64(c.Advance) / float64(c.Font.UnitsPerEm) }

// Line is a paragraph, or a part of one.
type Line struct {
	Style fonts.Style
	// clusters are in the order of reading.
	clusters []Cluster
	// level is the paragraph's.
	level int8
	// unrated is set while its clusters lack their boundaries.
	unrated bool
}

// Width is how far the line reaches.
func (l Line) Width() (ems float64) {
	for i := range l.clusters {
		ems += l.clusters[i].width()
	}
	return ems
}

// RightToLeft reports the direction of the paragraph, which is that of its first letter.
func (l Line) RightToLeft() bool { return l.level == 1 }

// Tall reports whether the line has a script that stacks marks above and below, and so needs more room between lines.
func (l Line) Tall() bool {
	return slices.ContainsFunc(l.clusters, func(c Cluster) bool { return c.Font.Complex })
}

// String returns the text in the order of reading.
func (l Line) String() string {
	var text strings.Builder
	for _, c := range l.clusters {
		text.WriteString(c.Text)
	}
	return text.String()
}

// Set shapes a paragraph that has no line breaks. The locale picks among the forms of letters that languages share.
// A character that no font has gets the shape of U+FFFD, and keeps its text.
func Set(text string, style fonts.Style, locale string) Line {
	if line, ok := setPlain(text, style); ok {
		return line
	}
	p := paragraph{text: []rune(norm.NFC.String(text)), locale: locale}
	p.Style, p.clusters = style, make([]Cluster, 0, len(p.text))
	p.levels, p.level = levelsOf(p.text)
	p.chooser = fonts.Chooser{Style: style, Japanese: prefersJapanese(p.text, locale)}

	var segments segmenter.Segmenter
	segments.Init(p.text)
	p.boundaries = boundariesOf(p.text, &segments)
	for graphemes := segments.GraphemeIterator(); graphemes.Next(); {
		g := graphemes.Grapheme()
		p.addGrapheme(g.Offset, g.Offset+len(g.Text))
	}
	p.endRun()
	return p.Line
}

// prefersJapanese is true of Korean too, whose Han characters are nearer to the Japanese than to the Chinese.
func prefersJapanese(text []rune, locale string) bool {
	language, _, _ := strings.Cut(locale, "-")
	return language == "ja" || language == "ko" ||
		slices.ContainsFunc(text, func(r rune) bool {
			return r > unicode.MaxLatin1 && unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
		})
}

// paragraph is a line in the making. Its levels and boundaries go by the index of a rune.
type paragraph struct {
	Line
	text       []rune
	locale     string
	levels     []int8
	boundaries []boundary
	chooser    fonts.Chooser
	run        run
}

// run is text in one font and direction that waits to be shaped together.
type run struct {
	font       *fonts.Font
	start, end int
}

func (p *paragraph) addGrapheme(start, end int) {
	grapheme := p.text[start:end]
	if !slices.ContainsFunc(grapheme, func(r rune) bool { return !fonts.Invisible(r) }) {
		return
	}
	font := p.chooser.For(grapheme)
	switch {
	case font == nil && len(grapheme) > 1 && fonts.Has(grapheme[0]): // a strange mark must not hide its letter
		for i := start; i < end; i++ {
			p.addGrapheme(i, i+1)
		}
	case font == nil:
		p.endRun()
		font = fonts.Sans(p.Style)
		p.add(font, start, end, standIn(font, grapheme))
	case !font.Complex && len(grapheme) == 1 && p.levels[start]%2 == 0: // most text, which needs no shaper
		p.endRun()
		p.add(font, start, end, unshaped(font, grapheme...))
	case font == p.run.font && start == p.run.end && p.levels[start] == p.levels[p.run.start]:
		p.run.end = end
	default:
		p.endRun()
		p.run = run{font, start, end}
	}
}

func (p *paragraph) endRun() {
	if p.run.font != nil {
		p.shape(p.run)
		p.run = run{}
	}
}

func (p *paragraph) add(font *fonts.Font, start, end int, shape fonts.Shape) {
	p.clusters = append(p.clusters, Cluster{
		Text: string(p.text[start:end]), Font: font, Shape: shape, level: p.levels[start], before: p.boundaries[start],
	})
}

// standIn draws a missing character as the plain letters that it is a variant of, or else as the replacement character.
func standIn(font *fonts.Font, grapheme []rune) fonts.Shape {
	plain := []rune(norm.NFKC.String(string(grapheme)))
	if slices.ContainsFunc(plain, func(r rune) bool { return font.GlyphOf(r) == 0 }) {
		return unshaped(font, unicode.ReplacementChar)
	}
	return unshaped(font, plain...)
}

func unshaped(font *fonts.Font, text ...rune) (shape fonts.Shape) {
	for _, r := range text {
		glyph := font.GlyphOf(r)
		shape.Parts = append(shape.Parts, fonts.Part{Glyph: glyph, X: shape.Advance})
		shape.Advance += font.Advance(glyph)
	}
	return shape
}
