package display

import (
	"strings"

	"golang.org/x/text/unicode/bidi"
)

// Isolate keeps a name that runs from right to left from reordering the words and numbers beside it.
// Other text is left as it is.
func Isolate(text string) string {
	rightToLeft := func(r rune) bool {
		properties, _ := bidi.LookupRune(r)
		return properties.Class() == bidi.R || properties.Class() == bidi.AL
	}
	if !strings.ContainsFunc(text, rightToLeft) {
		return text
	}
	return "\u2068" + text + "\u2069"
}

// WithoutIsolates takes out the marks of direction, for where they would be billed or shown as boxes.
var WithoutIsolates = strings.NewReplacer("\u2068", "", "\u2069", "").Replace
