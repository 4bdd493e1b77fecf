package typeset

import (
	"slices"
	"unicode/utf8"

	"github.com/go-text/typesetting/segmenter"

	"github.com/usher-cinema/usher/internal/text/fonts"
)

// isPlain is true of Latin letters and of signs such as ₹ that never combine, steer or change under normalization.
func isPlain(r rune) bool {
	return ' ' <= r && r <= '~' || '\u00a0' <= r && r < '\u0250' && r != '\u00ad' ||
		'\u2010' <= r && r <= '\u2027' || '\u20a0' <= r && r <= '\u20bf'
}

// setPlain is Set for text in which each character is a glyph. It leaves finding the breaks to the few lines that need one.
func setPlain(text string, style fonts.Style) (Line, bool) {
	font, count := fonts.Sans(style), 0
	if style == fonts.Mono {
		font = (&fonts.Chooser{Style: style}).For([]rune{' '})
	}
	for _, r := range text {
		if !isPlain(r) || font.GlyphOf(r) == 0 {
			return Line{}, false
		}
		count++
	}
	clusters, parts := make([]Cluster, count), make([]fonts.Part, count)
	i := 0
	for at, r := range text {
		c, glyph := &clusters[i], font.GlyphOf(r)
		c.Text, c.Font, c.ASCII = text[at:at+utf8.RuneLen(r)], font, r < utf8.RuneSelf
		parts[i].Glyph, c.Parts, c.Advance = glyph, parts[i:i+1:i+1], font.Advance(glyph)
		i++
	}
	return Line{Style: style, clusters: clusters, unrated: true}, true
}

// rated returns the line with its boundaries.
func (l Line) rated() Line {
	if !l.unrated {
		return l
	}
	text := []rune(l.String())
	var segments segmenter.Segmenter
	segments.Init(text)
	l.clusters, l.unrated = slices.Clone(l.clusters), false
	for i, before := range boundariesOf(text, &segments) {
		l.clusters[i].before = before
	}
	return l
}
