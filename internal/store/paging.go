package store

import "github.com/usher-cinema/usher/fault"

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
