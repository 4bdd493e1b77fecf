package sqldb

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"
)

// Get scans the first row of a query, and reports whether there was one.
func Get(ctx context.Context, r Reader, into []any, sql string, args ...any) (found bool, err error) {
	err = r.Query(ctx, func(row Row) error {
		if found {
			return nil
		}
		found = true
		return Scan(row, into...)
	}, sql, args...)
	return found, err
}

// Require is Get for a row that must exist. It fails with missing if there is none.
func Require(ctx context.Context, r Reader, missing error, into []any, sql string, args ...any) error {
	found, err := Get(ctx, r, into, sql, args...)
	if err == nil && !found {
		return missing
	}
	return err
}

// List collects the rows of a query.
func List[T any](ctx context.Context, r Reader, scan func(Row, *T) error, sql string, args ...any) ([]T, error) {
	items := []T{}
	err := r.Query(ctx, func(row Row) error {
		var item T
		items = append(items, item)
		return scan(row, &items[len(items)-1])
	}, sql, args...)
	if err != nil {
		return nil, err // the last row may be half read
	}
	return items, nil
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
	return values, Each(ctx, r, []any{&key, &value}, func() { values[key] = value }, sql, args...)
}

// Each scans the rows of a query into the same variables, and calls each after every one.
func Each(ctx context.Context, r Reader, into []any, each func(), sql string, args ...any) error {
	return r.Query(ctx, func(row Row) error {
		err := Scan(row, into...)
		if err == nil {
			each()
		}
		return err
	}, sql, args...)
}

// Scan is row.Scan with more kinds of destination: a *time.Time, which is read in UTC,
// a *bool, a **time.Location, which is stored by name, and a [FromJSON].
func Scan(row Row, into ...any) error {
	stored := slices.Clone(into)
	for i := range into {
		switch into[i].(type) {
		case *time.Time, *bool:
			stored[i] = new(int64)
		case FromJSON, **time.Location:
			stored[i] = new([]byte)
		}
	}
	err := row.Scan(stored...)
	for i := range into {
		switch to := into[i].(type) {
		case *time.Time:
			*to = Time(*stored[i].(*int64), time.UTC)
		case *bool:
			*to = *stored[i].(*int64) != 0
		case **time.Location:
			zone, unknown := Zone(string(*stored[i].(*[]byte)))
			*to, err = zone, cmp.Or(err, unknown)
		case FromJSON:
			err = cmp.Or(err, json.Unmarshal(*stored[i].(*[]byte), to.Into))
		}
	}
	return err
}

// FromJSON is a destination for [Scan] that undoes [JSON].
type FromJSON struct{ Into any }
