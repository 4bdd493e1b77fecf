package catalogstore

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

var upsertTranslations = sqldb.Upsert("translations", "id", "language original text title_key search", "")

// TranslationID is the same for translations of one text into one language. A text can be too long for a key.
func TranslationID(t catalog.Translation) string {
	return fmt.Sprintf("%s/%.16x", t.Language, sha256.Sum256([]byte(strings.ToLower(t.Original))))
}

// TranslationsSetting has another value after each change to the translations.
const TranslationsSetting = "translations/version"

func (t *Tx) writeTranslations(ctx context.Context, translations []catalog.Translation) error {
	if len(translations) == 0 {
		return nil
	}
	rows := upsertTranslations.Rows()
	for _, one := range translations {
		var key, search string
		if utf8.RuneCountInString(one.Original) <= catalog.MaxNameLength {
			key, search = names.Key(one.Original), names.SearchKey(one.Text)
		}
		rows.Add(TranslationID(one), one.Language, one.Original, one.Text, key, search)
	}
	if err := t.tx.Apply(ctx, rows); err != nil {
		return err
	}
	if err := sqldb.RunIn(ctx, t.tx, "DELETE FROM translations WHERE text = ''"); err != nil {
		return err
	}
	return sqldb.RunIn(ctx, t.tx, "INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
		TranslationsSetting, rand.Text())
}

// Translations returns the texts of those with these ids that are stored.
func (t *Tx) Translations(ctx context.Context, ids []string) (map[string]string, error) {
	return sqldb.Map[string, string](ctx, t.tx, "SELECT id, text FROM translations WHERE id = ANY($1)", ids)
}

// CountTranslations says how many there are in each language.
func (t *Tx) CountTranslations(ctx context.Context) (map[string]int64, error) {
	return sqldb.Map[string, int64](ctx, t.tx, "SELECT language, count(*) FROM translations GROUP BY language")
}

// Translations lists a language's by their originals.
func (q Queries) Translations(ctx context.Context, language string) ([]catalog.Translation, error) {
	scan := func(row sqldb.Row, t *catalog.Translation) error { return row.Scan(&t.Language, &t.Original, &t.Text) }
	return sqldb.List(ctx, q.db, scan, "SELECT language, original, text FROM translations WHERE language = $1 ORDER BY original", language)
}

// ComingDetails lists the details of the shows that are still to start, each once.
func (q Queries) ComingDetails(ctx context.Context, now time.Time) ([]catalog.Details, error) {
	scan := func(row sqldb.Row, d *catalog.Details) error { return row.Scan(sqldb.FromJSON{Into: d}) }
	return sqldb.List(ctx, q.db, scan,
		"SELECT DISTINCT details FROM shows WHERE cinema_id IN (SELECT id FROM cinemas) AND starts_at >= $1", now.UnixMicro())
}
