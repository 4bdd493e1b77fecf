package importer

import (
	"maps"
	"slices"

	"github.com/usher-cinema/usher/catalog"
)

// translations reads a table "translations", which has a table for each language. Original gives the text that a key stands for.
func translations(t *table, original func(t *table, key string) string) (read []catalog.Translation) {
	t.table("translations", func(languages *table) {
		for _, language := range slices.Sorted(maps.Keys(languages.values)) {
			languages.table(language, func(t *table) {
				for _, key := range slices.Sorted(maps.Keys(t.values)) {
					one := catalog.Translation{Language: language, Text: t.verbatim(key), Original: original(t, key), Source: t.source(key)}
					if one.Original != "" {
						read = append(read, one)
					}
				}
			})
		}
	})
	return read
}

func keyIsOriginal(_ *table, key string) string { return Tidy(key) }

// fieldOf lets a [[movie]] name its title and its synopsis, without repeating them.
func fieldOf(movie catalog.Release) func(*table, string) string {
	return func(t *table, key string) string {
		original := map[string]string{"title": movie.Title, "synopsis": movie.Synopsis, "country": movie.Country}[key]
		if original == "" {
			t.refuse(key, "is not a title, synopsis or country that this [[movie]] gives")
		}
		return original
	}
}
