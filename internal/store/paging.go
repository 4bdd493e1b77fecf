package store

import (
	"cmp"
	"encoding/base64"
	"encoding/json"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Position is the place of an item in a catalog list, which is ordered by Key or by Start, and then by ID.
// The zero Position comes before every item.
type Position struct {
	Key   string `json:"k,omitempty"`
	Start int64  `json:"s,omitempty"`
	ID    int64  `json:"i,omitempty"`
}

// Window is a part of a catalog list.
type Window struct {
	After Position
	Limit int
}

// ErrCursor refuses a cursor that no page gave.
var ErrCursor = fault.New(fault.Invalid, "the cursor is not one that this list gave")

// CutPage takes the items of a query that asked for one more than size, which tells whether
// another page follows. It returns this page, and the next one's cursor if there is one.
func CutPage[T any](items []T, size int, cursor func(last T) string) (page []T, next string) {
	if len(items) <= size {
		return items, ""
	}
	return items[:size], cursor(items[size-1])
}

// ReadPage returns the part of a list that follows cursor. A cursor is the position of the last item
// seen, so it stays good whatever is added or removed meanwhile.
func ReadPage[T any](cursor string, limit int, list func(Window) ([]T, error), position func(T) Position) (catalog.Page[T], error) {
	if limit < 0 || limit > catalog.MaxPageSize {
		return catalog.Page[T]{}, fault.New(fault.Invalid, "limit must be from 1 to %d", catalog.MaxPageSize)
	}
	limit = cmp.Or(limit, catalog.DefaultPageSize)
	after, err := parseCursor(cursor)
	if err != nil {
		return catalog.Page[T]{}, err
	}
	items, err := list(Window{After: after, Limit: limit + 1})
	items, next := CutPage(items, limit, func(last T) string {
		encoded, _ := json.Marshal(position(last)) // text and numbers always encode
		return base64.RawURLEncoding.EncodeToString(encoded)
	})
	return catalog.Page[T]{Items: items, Next: next}, err
}

func parseCursor(cursor string) (after Position, err error) {
	if cursor == "" {
		return after, nil
	}
	decoded, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || json.Unmarshal(decoded, &after) != nil || !names.IsText(after.Key) || after == (Position{}) {
		return after, ErrCursor
	}
	return after, nil
}
