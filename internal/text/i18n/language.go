// Package i18n words messages in a reader's language.
//
// A message's id is its English, with the verbs of package fmt. What follows a bar in it is a hint for translators,
// as in "Free|of charge". The catalogues are collected from the string literals in the source: see docs/languages.md.
package i18n

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

// Language words messages. One that its catalogue lacks stays English.
type Language struct {
	// Tag is as in BCP 47, such as "de".
	Tag string
	// Name is the language's own name for itself.
	Name        string
	RightToLeft bool
	// Office says that the whole office is translated, and not only the counter and the door.
	Office bool

	tag language.Tag
	// catalogue is read at its first use, so a language that nobody asks for takes no memory.
	catalogue func() catalogue
	own       func(text string) string
}

var rightToLeftScripts = []string{"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm"}

func newLanguage(tag language.Tag, name string, read func() catalogue) *Language {
	script, _ := tag.Script()
	return &Language{
		Tag: tag.String(), Name: name, RightToLeft: slices.Contains(rightToLeftScripts, script.String()),
		tag: tag, catalogue: sync.OnceValue(read),
	}
}

// Direction is the value of HTML's dir attribute.
func (l *Language) Direction() string {
	if l.RightToLeft {
		return "rtl"
	}
	return "ltr"
}

// T words a message.
func (l *Language) T(message string, args ...any) string {
	return l.format(l.Translation(message), args)
}

// N words a message in the plural form for n. The arguments usually include n.
func (l *Language) N(n int, one, other string, args ...any) string {
	return l.format(l.pluralTranslation(n, one, other), args)
}

// Translation is a message's wording, with its verbs still to be filled in.
func (l *Language) Translation(id string) string {
	if wording := l.catalogue()[id].other; wording != "" {
		return wording
	}
	return withoutHint(id)
}

func (l *Language) pluralTranslation(n int, one, other string) string {
	entry := l.catalogue()[other]
	if entry.other == "" {
		if n == 1 {
			return withoutHint(one)
		}
		return withoutHint(other)
	}
	if wording := entry.forms[l.category(n)]; wording != "" {
		return wording
	}
	return entry.other
}

var categoryNames = map[plural.Form]string{
	plural.Zero: "zero", plural.One: "one", plural.Two: "two", plural.Few: "few", plural.Many: "many", plural.Other: "other",
}

func (l *Language) category(n int) string {
	return categoryNames[plural.Cardinal.MatchPlural(l.tag, max(n, -n)%10_000_000, 0, 0, 0, 0)]
}

func withoutHint(id string) string {
	english, _, _ := strings.Cut(id, "|")
	return english
}

func (l *Language) format(wording string, args []any) string {
	worded := make([]any, len(args))
	for i, arg := range args {
		worded[i] = l.Word(arg)
		if l.RightToLeft && worded[i] != "" {
			worded[i] = isolated{worded[i]}
		}
	}
	return Fill(wording, worded)
}

// Fill is fmt.Sprintf for a wording that may leave out its last arguments, as a singular does its number.
func Fill(wording string, args []any) string {
	signs := strings.Count(wording, "%")
	if signs == 0 {
		return wording
	}
	if !strings.Contains(wording, "%[") {
		args = args[:min(len(args), signs-2*strings.Count(wording, "%%"))]
	}
	return fmt.Sprintf(wording, args...)
}

// Word returns a [Text] or a fault as a string in this language, and any other value as it is.
func (l *Language) Word(value any) any {
	switch value := value.(type) {
	case Text:
		return value.In(l)
	case parted:
		id, args := value.Parts()
		return l.T(id, args...)
	}
	return value
}

// isolated is an argument of a sentence that runs from right to left. Unless it is a count, it keeps its own direction.
type isolated struct{ value any }

func (s isolated) Format(f fmt.State, verb rune) {
	format := fmt.FormatString(f, verb)
	if verb != 'd' {
		format = "\u2068" + format + "\u2069"
	}
	fmt.Fprintf(f, format, s.value)
}
