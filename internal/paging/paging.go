// Package paging is what every list that comes in pages has in common.
package paging

import "github.com/usher-cinema/usher/fault"

// ErrCursor refuses a cursor that no page gave.
var ErrCursor = fault.New(fault.Invalid, "the cursor is not one that this list gave")

// Cut takes the items of a query that asked for one more than size, which tells whether
// another page follows. It returns this page, and the next one's cursor if there is one.
func Cut[T any](items []T, size int, cursor func(last T) string) (page []T, next string) {
	if len(items) <= size {
		return items, ""
	}
	return items[:size], cursor(items[size-1])
}
