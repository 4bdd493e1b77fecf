package store

import "github.com/usher-cinema/usher/fault"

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
