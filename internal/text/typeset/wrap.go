package typeset

import (
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/segmenter"

	"github.com/usher-cinema/usher/internal/text/fonts"
)

// boundary is how good a place is to end a line.
type boundary uint8

const (
	noBoundary boundary = iota
	betweenLetters
	betweenSyllables
	betweenWords
)

// Thai has no spaces between words, and finding them takes a dictionary. These letters show where syllables meet.
const (
	thaiOpens   = "เแโใไ"
	thaiCloses  = "ะำๆฯ์"
	thaiFollows = "ะาำๅๆฯ"
)

// boundariesOf rates the place before each rune, by Unicode's rules for graphemes and line breaks.
func boundariesOf(text []rune, segments *segmenter.Segmenter) []boundary {
	boundaries := make([]boundary, len(text))
	for graphemes := segments.GraphemeIterator(); graphemes.Next(); {
		if at := graphemes.Grapheme().Offset; at > 0 {
			boundaries[at] = withinWord(text[at-1], text[at])
		}
	}
	for lines := segments.LineIterator(); lines.Next(); {
		at := lines.Line().Offset
		if at == 0 {
			continue
		}
		boundaries[at] = betweenWords
		// Korean has spaces to break at, and no hyphen is drawn for a soft one.
		if unicode.Is(unicode.Hangul, text[at-1]) && unicode.Is(unicode.Hangul, text[at]) || text[at-1] == '\u00ad' {
			boundaries[at] = betweenSyllables
		}
	}
	return boundaries
}

func withinWord(before, after rune) boundary {
	switch {
	case !unicode.Is(unicode.Thai, after):
		return betweenLetters
	case strings.ContainsRune(thaiOpens, before) || strings.ContainsRune(thaiFollows, after):
		return noBoundary
	case strings.ContainsRune(thaiOpens, after) || strings.ContainsRune(thaiCloses, before):
		return betweenSyllables
	}
	return betweenLetters
}

// Wrap breaks a paragraph into lines of a width, and reports whether it had to split a word.
// If most is positive there are no more lines than that, and the last is cut.
func (l Line) Wrap(width float64, most int) (lines []Line, split bool) {
	for l = l.part(0, len(l.clusters)); len(l.clusters) > 0; {
		fitting := l.fitting(width)
		if fitting == len(l.clusters) || len(lines)+1 == most {
			return append(lines, l.Cut(width)), split
		}
		l = l.rated()
		end := max(fitting, 1)
		for at := fitting - 1; at > 0; at-- {
			if l.boundaryAt(at) > l.boundaryAt(end) {
				end = at
			}
		}
		split = split || l.boundaryAt(end) < betweenWords
		lines, l = append(lines, l.part(0, end)), l.part(end, len(l.clusters))
	}
	return lines, split
}

// Cut ends a line that is too wide with an ellipsis.
func (l Line) Cut(width float64) Line {
	if l.fitting(width) == len(l.clusters) {
		return l
	}
	l = l.rated()
	font := fonts.Sans(l.Style)
	ellipsis := Cluster{Text: "…", Font: font, Shape: unshaped(font, '…'), level: l.level}
	end := l.fitting(width - ellipsis.width())
	for end > 0 && l.boundaryAt(end) == noBoundary {
		end--
	}
	l = l.part(0, end)
	l.clusters = append(slices.Clip(l.clusters), ellipsis)
	return l
}

// fitting counts the clusters that fit a width, with any space after them.
func (l Line) fitting(width float64) int {
	for i := range l.clusters {
		width -= l.clusters[i].width()
		if width < 0 && !l.isSpace(i) {
			return i
		}
	}
	return len(l.clusters)
}

func (l Line) boundaryAt(i int) boundary {
	if i == len(l.clusters) {
		return betweenWords
	}
	return l.clusters[i].before
}

func (l Line) isSpace(i int) bool { return l.clusters[i].Text == " " }

// part leaves out the spaces at its ends.
func (l Line) part(start, end int) Line {
	for start < end && l.isSpace(start) {
		start++
	}
	for start < end && l.isSpace(end-1) {
		end--
	}
	l.clusters = l.clusters[start:end]
	return l
}
