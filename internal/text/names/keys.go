// Package names says what counts as text, and when two names are the same.
package names

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Key is the form in which two names are the same name: letter case, spacing and the shape of quotes and dashes do not count.
func Key(name string) string {
	return strings.Join(strings.Fields(plainMarks.Replace(norm.NFKC.String(cases.Fold().String(name)))), " ")
}

// plainMarks undoes what a word processor does to typed punctuation.
var plainMarks = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "–", "-", "—", "-")

// plainLetters spells the letters that Unicode does not decompose as people type them.
var plainLetters = strings.NewReplacer(
	"ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe", "þ", "th",
)

// SearchKey is the form in which titles are searched: accents do not count either.
func SearchKey(name string) string {
	return plainLetters.Replace(strings.Map(func(r rune) rune {
		if unicode.Is(accents, r) {
			return -1
		}
		return r
	}, norm.NFD.String(Key(name))))
}

// accents leaves out the combining marks of scripts, such as Devanagari, in which they are vowels.
var accents = &unicode.RangeTable{R16: []unicode.Range16{{Lo: 0x0300, Hi: 0x036f, Stride: 1}}}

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
