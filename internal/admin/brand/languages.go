package brand

import (
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Offered lists the languages that buyers may choose. It is never empty, even if the chosen ones' files are gone.
func (s Settings) Offered() []*i18n.Language {
	if s.Languages == "" {
		return i18n.All()
	}
	tags := s.Languages.All()
	offered := slices.DeleteFunc(slices.Clone(i18n.All()), func(l *i18n.Language) bool { return !slices.Contains(tags, l.Tag) })
	if len(offered) == 0 {
		return i18n.All()[:1]
	}
	return offered
}

// knownLanguages writes tags as their languages do, each once.
func knownLanguages(tags catalog.Names) (catalog.Names, error) {
	var all, known []string
	for _, l := range i18n.All() {
		all = append(all, l.Tag)
	}
	for _, tag := range tags.All() {
		i := slices.IndexFunc(all, func(other string) bool { return strings.EqualFold(other, tag) })
		if i < 0 {
			return "", fault.New(fault.Invalid, "%.20q is none of the languages %s", tag, i18n.And(all))
		}
		known = append(known, all[i])
	}
	slices.Sort(known)
	return catalog.NamesOf(slices.Compact(known)...), nil
}
