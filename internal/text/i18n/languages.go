package i18n

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/text/language"
)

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
			file, _ := shipped.ReadFile(name)
			part, _ := parseCatalogue(file) // a test checks those that we ship
			maps.Copy(whole, part)
		}
		return whole
	})
	l.Office = len(files) > 0
	return l
}

// All returns the languages, English first. Do not change the list.
func All() []*Language { return *installed.Load() }

// Get returns the language that is closest to a tag such as "de-AT", or else English.
func Get(tag string) *Language {
	if l := Match(All(), tag); l != nil {
		return l
	}
	return All()[0]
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

// nameID is the message by which a catalogue names its language.
const nameID = "English|this language's own name for itself"

// Install reads an operator's catalogues, which are named for their languages, as in "nl.toml".
// Each adds a language or rewords one. After an error nothing has changed.
func Install(folder fs.FS) error {
	files, err := fs.ReadDir(folder, ".")
	if err != nil {
		return err
	}
	languages := slices.Clone(All())
	// A language comes before its regions' files, which build on it.
	slices.SortStableFunc(files, func(a, b fs.DirEntry) int { return len(a.Name()) - len(b.Name()) })
	for _, file := range files {
		if file.IsDir() || strings.HasPrefix(file.Name(), ".") || !strings.Contains(strings.ToLower(file.Name()), ".toml") {
			continue
		}
		l, err := readLanguage(folder, file.Name(), languages)
		if err != nil {
			return fmt.Errorf("%s: %w", file.Name(), err)
		}
		if i := slices.IndexFunc(languages, func(known *Language) bool { return known.Tag == l.Tag }); i >= 0 {
			languages[i] = l
		} else {
			languages = append(languages, l)
		}
	}
	installed.Store(&languages)
	return nil
}

func readLanguage(folder fs.FS, name string, known []*Language) (*Language, error) {
	tag, err := language.Parse(strings.TrimSuffix(strings.ToLower(name), ".toml"))
	if err != nil {
		return nil, fmt.Errorf(`name the file for its language, as in "nl.toml" or "pt-BR.toml": %w`, err)
	}
	file, err := fs.ReadFile(folder, name)
	if err != nil {
		return nil, err
	}
	own, err := parseCatalogue(file)
	if err != nil {
		return nil, err
	}
	whole := catalogue{}
	l := newLanguage(tag, tag.String(), func() catalogue { return whole })
	if base := Match(known, l.Tag); base != nil {
		maps.Copy(whole, base.catalogue())
		l.Office = base.Office
		if base.Tag == l.Tag {
			l.Name = base.Name
		}
	}
	maps.Copy(whole, own)
	if name := own[nameID].other; name != "" {
		l.Name = name
	}
	return l, nil
}
