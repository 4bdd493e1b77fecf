package i18n

import (
	"embed"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/text/language"
)

//go:generate go run ./collect

//go:embed catalogues
var shipped embed.FS

// Source is English as it is in the source. It is for logs, commands and the API's default.
var Source = newLanguage(language.English, "English", func() catalogue { return nil })

// installed is the same for a whole process, as its time zones are.
var installed atomic.Pointer[[]*Language]

func init() {
	Source.Office = true
	installed.Store(&[]*Language{
		Source, ship("de", "Deutsch"), ship("es", "Español"), ship("fr", "Français"),
		ship("hi", "हिन्दी"), ship("ta", "தமிழ்"), ship("ar", "العربية"),
	})
}

func ship(tag, name string) *Language {
	files, _ := fs.Glob(shipped, "catalogues/office/"+tag+".toml")
	l := newLanguage(language.MustParse(tag), name, func() catalogue {
		whole := catalogue{}
		for _, name := range append(files, "catalogues/"+tag+".toml") {
			maps.Copy(whole, readShipped(name))
		}
		return whole
	})
	l.Office = len(files) > 0
	return l
}

func readShipped(name string) catalogue {
	file, _ := shipped.ReadFile(name)
	read, _ := parseCatalogue(file) // a test checks those that we ship
	return read
}

// everyMessage has all the ids, as German does: first those that every language has, and then the office's.
func everyMessage() [2]catalogue {
	return [2]catalogue{readShipped("catalogues/de.toml"), readShipped("catalogues/office/de.toml")}
}

// All returns the languages, English first. Do not change the list.
func All() []*Language { return *installed.Load() }

// Get returns the language that is closest to a tag such as "de-AT", or else English.
func Get(tag string) *Language { return Among(All(), tag) }

// Chooser gives the language in which to write to a buyer. Nil chooses among all, and has none of a cinema's own words.
type Chooser func(wish, locale string) *Language

// For returns the language that a buyer wished for if it is offered, and otherwise that of a cinema's locale.
func (choose Chooser) For(wish, locale string) *Language {
	if choose == nil {
		return Among(All(), wish, locale)
	}
	return choose(wish, locale)
}

// Among returns the offered language that meets the first wish that any does, or else the first.
func Among(offered []*Language, wishes ...string) *Language {
	for _, wish := range wishes {
		if l := Match(offered, wish); l != nil {
			return l
		}
	}
	return offered[0]
}

// maxWishes bounds the bytes of an Accept-Language that are read.
const maxWishes = 200

// Match returns the language that best meets an Accept-Language header or a single tag, or nil.
func Match(offered []*Language, wishes string) *Language {
	if wishes == "" {
		return nil
	}
	if len(wishes) > maxWishes {
		wishes = wishes[:max(0, strings.LastIndexByte(wishes[:maxWishes], ','))]
	}
	tags, _, _ := language.ParseAcceptLanguage(wishes) // what cannot be read is no wish
	for _, wish := range tags {
		base, _, _ := wish.Raw()
		i := slices.IndexFunc(offered, func(l *Language) bool { return l.tag == wish })
		if i < 0 {
			i = slices.IndexFunc(offered, func(l *Language) bool { return l.Tag == base.String() })
		}
		if i < 0 {
			i = slices.IndexFunc(offered, func(l *Language) bool { return strings.HasPrefix(l.Tag, base.String()+"-") })
		}
		if i >= 0 {
			return offered[i]
		}
	}
	return nil
}
