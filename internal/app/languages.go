package app

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

// buyersLanguage is an [i18n.Chooser] that keeps to the owner's choice, and has the cinemas' own words.
// Both are cached, and a message is better sent without them than not at all.
func (a *App) buyersLanguage(wish, locale string) *i18n.Language {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	settings, _ := a.Brand.Get(ctx)
	return a.Glossary.With(ctx, i18n.Among(settings.Offered(), wish, locale))
}
