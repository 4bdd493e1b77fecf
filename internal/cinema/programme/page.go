package programme

import (
	"cmp"
	"encoding/base64"
	"encoding/json"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/text/names"
)

// page returns the part of a list that follows cursor. A cursor is the position of the last item
// seen, so it stays good whatever is added or removed meanwhile.
func page[T any](cursor string, limit int, list func(store.Window) ([]T, error), position func(T) store.Position) (catalog.Page[T], error) {
	if limit < 0 || limit > catalog.MaxPageSize {
		return catalog.Page[T]{}, fault.New(fault.Invalid, "limit must be from 1 to %d", catalog.MaxPageSize)
	}
	limit = cmp.Or(limit, catalog.DefaultPageSize)
	after, err := parseCursor(cursor)
	if err != nil {
		return catalog.Page[T]{}, err
	}
	items, err := list(store.Window{After: after, Limit: limit + 1})
	items, next := store.CutPage(items, limit, func(last T) string {
		encoded, _ := json.Marshal(position(last)) // text and numbers always encode
		return base64.RawURLEncoding.EncodeToString(encoded)
	})
	return catalog.Page[T]{Items: items, Next: next}, err
}

func parseCursor(cursor string) (after store.Position, err error) {
	if cursor == "" {
		return after, nil
	}
	decoded, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || json.Unmarshal(decoded, &after) != nil || !names.IsText(after.Key) || after == (store.Position{}) {
		return after, store.ErrCursor
	}
	return after, nil
}

func byName(name string, id catalog.ID) store.Position {
	return store.Position{Key: names.SearchKey(name), ID: int64(id)}
}
