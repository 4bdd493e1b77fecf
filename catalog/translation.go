package catalog

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/language"

	"github.com/usher-cinema/usher/internal/text/names"
)

// MaxTranslationLength is the most characters in a [Translation] and in its original.
const MaxTranslationLength = 25_000

// Translation gives some of the cinemas' own words, such as a title, a synopsis or a product's name, in a language.
// It applies wherever buyers read exactly those words, whatever their case.
type Translation struct {
	Language string `json:"language" doc:"A tag, such as de"`
	Original string `json:"original" doc:"The whole text, as it is in the catalog"`
	Text     string `json:"text" doc:"Empty to remove the translation"`
	// Source is as in [Venue].
	Source string `json:"-"`
}

// Tidy returns t as it is stored.
func (t Translation) Tidy() Translation {
	if tag, err := language.Parse(strings.TrimSpace(t.Language)); err == nil {
		t.Language = tag.String()
	}
	t.Original = strings.TrimSpace(strings.ReplaceAll(t.Original, "\r\n", "\n"))
	t.Text = strings.TrimSpace(strings.ReplaceAll(t.Text, "\r\n", "\n"))
	if !strings.Contains(t.Original, "\n") && utf8.RuneCountInString(t.Original) <= MaxNameLength {
		t.Text = names.Tidy(t.Text) // it may go into a mail's subject
	}
	return t
}

// Check returns all that is wrong with t.
func (t Translation) Check() Problems {
	c, t := checker{source: t.Source}, t.Tidy()
	_, err := language.Parse(t.Language)
	c.require(err == nil && len(t.Language) <= maxLabelLength, "language", `must be a language tag such as "en-GB", not %.40q`, t.Language)
	c.require(t.Original != "", "original", "is missing")
	c.text("original", names.Tidy(t.Original), MaxTranslationLength)
	c.text("text", names.Tidy(t.Text), MaxTranslationLength)
	return c.problems
}
