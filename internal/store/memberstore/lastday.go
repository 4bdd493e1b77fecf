package memberstore

import (
	"context"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// LastDay is the latest day of the real terms of a membership that a cinema has sold or granted, and zero if none stands.
func LastDay(ctx context.Context, r sqldb.Reader, cinema catalog.ID, name string) (last catalog.Day, err error) {
	spellings, err := sqldb.Values[string](ctx, r, "SELECT DISTINCT name FROM memberships WHERE cinema_id = $1", int64(cinema))
	spellings = slices.DeleteFunc(spellings, func(stored string) bool { return !strings.EqualFold(stored, name) })
	if len(spellings) == 0 {
		return last, err
	}
	buyers, err := sqldb.Values[string](ctx, r,
		"SELECT DISTINCT buyer FROM memberships WHERE cinema_id = $1 AND name = ANY($2) AND buyer <> ''", int64(cinema), spellings)
	if err != nil {
		return last, err
	}
	held, err := read(ctx, r, buyers) // a renewal's days follow from its holder's other terms
	for _, terms := range held {
		for _, m := range terms {
			if m.Cinema == cinema && strings.EqualFold(m.Name, name) && !m.Ended() && !m.Test && m.Until.After(last) {
				last = m.Until
			}
		}
	}
	return last, err
}
