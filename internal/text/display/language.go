package display

import (
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Language is that in which a buyer is written to: their own if Usher has it, and otherwise that of the cinema's locale.
func Language(own string, cinema *catalog.Cinema) *i18n.Language {
	if l := i18n.Match(i18n.All(), own); l != nil {
		return l
	}
	return i18n.Get(cinema.Locale)
}
