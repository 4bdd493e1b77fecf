package names

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Letters is the [Key] of a title without its punctuation, and without characters that cannot be seen.
func Letters(title string) string {
	return Tidy(strings.Map(func(r rune) rune {
		switch {
		case r == '\'' || unicode.Is(unicode.Cf, r):
			return -1
		case unicode.IsPunct(r):
			return ' '
		}
		return r
	}, Key(title)))
}

// Unaccented is [Letters] without the marks that people leave off when they type: those
// on Latin and Greek letters, and the dots of ё. Any other mark makes another letter, as in й or が.
func Unaccented(title string) string {
	var base rune
	return norm.NFC.String(plainLetters.Replace(strings.Map(func(r rune) rune {
		if !unicode.Is(accents, r) {
			base = r
		} else if unicode.In(base, unicode.Latin, unicode.Greek) || base == 'е' {
			return -1
		}
		return r
	}, norm.NFD.String(Letters(title)))))
}
