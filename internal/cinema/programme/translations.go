package programme

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// maxTranslations bounds those of one language, which a server keeps in memory.
const maxTranslations = 10_000

func (in *input) addTranslations(translations []catalog.Translation) {
	given := map[string]string{}
	for i, t := range translations {
		t.Source = cmp.Or(t.Source, fmt.Sprintf("translation %d", i+1))
		problems, t := t.Check(), t.Tidy()
		earlier, twice := given[catalogstore.TranslationID(t)]
		if twice && earlier != t.Text {
			problems.Add(t.Source, "%.80q has two translations into %s", t.Original, t.Language)
		}
		if in.accept(t.Source, problems) && !twice {
			in.translations, given[catalogstore.TranslationID(t)] = append(in.translations, t), t.Text
		}
	}
}

func (d *draft) compareTranslations(ctx context.Context, translations []catalog.Translation) error {
	if len(translations) == 0 {
		return nil
	}
	var ids, keys []string
	for _, t := range translations {
		id := catalogstore.TranslationID(t)
		ids, keys = append(ids, id), append(keys, recordKey("translation", id))
	}
	stored, err := d.tx.Translations(ctx, ids)
	if err != nil {
		return err
	}
	counts, err := d.tx.CountTranslations(ctx)
	if err != nil {
		return err
	}
	if err := d.loadRecords(ctx, keys...); err != nil {
		return err
	}
	for i, t := range translations {
		was := stored[ids[i]]
		if d.merging() {
			t.Text = d.mergeTranslation(t, was, keys[i])
		}
		switch {
		case t.Text == was:
			d.report.Translations.Unchanged++
			continue
		case was == "":
			d.report.Translations.Added++
			counts[t.Language]++
		default:
			d.report.Translations.Updated++
			d.changed("translation of %.80q into %s: %.80q", t.Original, t.Language, t.Text)
		}
		d.writes.Translations = append(d.writes.Translations, t)
	}
	for _, language := range slices.Sorted(maps.Keys(counts)) {
		if counts[language] > maxTranslations {
			d.problems.Add("", "there can be %d translations into %s at most; remove those of old films", maxTranslations, language)
		}
	}
	return nil
}

// mergeTranslation returns the text that stands after an import.
func (d *draft) mergeTranslation(given catalog.Translation, stored, key string) string {
	var last string
	d.lastImport(&last, key)
	d.record(given.Text, key)
	switch {
	case given.Text == stored, given.Text == last:
		return stored
	case stored == last:
		return given.Text
	}
	edit := i18n.Message("%.80q was translated into %s as %.80q in the office or through the API", given.Original, given.Language, stored)
	if d.overwrites(given.Source, edit) {
		return given.Text
	}
	return stored
}
