package sqldb

import "context"

// Get scans the first row of a query, and reports whether there was one.
func Get(ctx context.Context, r Reader, into []any, sql string, args ...any) (found bool, err error) {
	err = r.Query(ctx, func(row Row) error {
		if found {
			return nil
		}
		found = true
		return row.Scan(into...)
	}, sql, args...)
	return found, err
}

// List collects the rows of a query.
func List[T any](ctx context.Context, r Reader, scan func(Row, *T) error, sql string, args ...any) ([]T, error) {
	items := []T{}
	err := r.Query(ctx, func(row Row) error {
		var item T
		items = append(items, item)
		return scan(row, &items[len(items)-1])
	}, sql, args...)
	return items, err
}

// Exists reports whether a query has a row. Its one column must be an integer.
func Exists(ctx context.Context, r Reader, sql string, args ...any) (bool, error) {
	return Get(ctx, r, []any{new(int64)}, sql, args...)
}

// Values collects the rows of a query that has one column.
func Values[T any](ctx context.Context, r Reader, sql string, args ...any) ([]T, error) {
	return List(ctx, r, func(row Row, value *T) error { return row.Scan(value) }, sql, args...)
}

// Map collects the rows of a query that has two columns: a key and its value.
func Map[K comparable, V any](ctx context.Context, r Reader, sql string, args ...any) (map[K]V, error) {
	values := map[K]V{}
	var key K
	var value V
	return values, r.Query(ctx, func(row Row) error {
		err := row.Scan(&key, &value)
		values[key] = value
		return err
	}, sql, args...)
}
