package sqldb

import (
	"context"
	"slices"
)

// Pipeliner is a [Tx], or an area's wrapper of one.
type Pipeliner interface {
	Pipeline(ctx context.Context, steps ...func() error) error
}

// Gather reads something for each item, in round trips that do not grow with their number, and returns the results in the same order.
// Read must use the Reader that it is given.
func Gather[T, R any](ctx context.Context, r Reader, items []T, read func(Reader, T) (R, error)) (results []R, err error) {
	results = make([]R, len(items))
	tx, inTx := r.(Tx)
	switch {
	case len(items) == 0:
	case len(items) == 1:
		results[0], err = read(r, items[0])
	case inTx:
		err = ForEach(ctx, tx, indexes(items), func(i int) (err error) {
			results[i], err = read(tx, items[i])
			return err
		})
	default:
		return InTx(ctx, r.(DB), Lookup, func(tx Tx) ([]R, error) { return Gather(ctx, tx, items, read) })
	}
	return results, err
}

// InOrder is [Gather] for more than memory should hold. It reads for so many items at once, and
// calls use with each result as soon as the earlier ones are used. Use must not run a statement.
func InOrder[T, R any](ctx context.Context, tx Pipeliner, items []T, atOnce int, read func(T) (R, error), use func(T, R) error) error {
	for some := range slices.Chunk(items, atOnce) {
		ready, next := map[int]R{}, 0
		err := ForEach(ctx, tx, indexes(some), func(i int) error {
			result, err := read(some[i])
			if err != nil {
				return err
			}
			ready[i] = result
			for result, found := ready[next]; found; result, found = ready[next] {
				delete(ready, next)
				if err := use(some[next], result); err != nil {
					return err
				}
				next++
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func indexes[T any](items []T) []int {
	all := make([]int, len(items))
	for i := range all {
		all[i] = i
	}
	return all
}
