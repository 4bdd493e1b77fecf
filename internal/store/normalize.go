package store

import (
	"context"
	"regexp"

	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// emailReference finds one on its own, at the end of an allowance's key, or in JSON.
var emailReference = regexp.MustCompile(`usher:email:[^"@]+@[^"]+`)

func normalizeAccount(text string) string {
	return emailReference.ReplaceAllStringFunc(text, names.EmailKey)
}

// mayNeedNormalizing is a condition on a column: it names an account by its address, and is not ASCII.
func mayNeedNormalizing(column string) string {
	return column + " LIKE '%usher:email:%' AND octet_length(" + column + ") > length(" + column + ")"
}

// normalizeAccounts makes one account of the two that schema 1 could have for an address with an international domain.
func normalizeAccounts(ctx context.Context, tx sqldb.Tx) error {
	for _, in := range []struct{ table, column string }{
		{"bookings", "buyer"}, {"bookings", "account"}, {"bookings", "details"},
		{"waitlist", "buyer"}, {"reservations", "key"}, {"earnings", "key"},
	} {
		if err := normalizeColumn(ctx, tx, in.table, in.column); err != nil {
			return err
		}
	}
	return mergeAllowances(ctx, tx)
}

func normalizeColumn(ctx context.Context, tx sqldb.Tx, table, column string) error {
	type cell struct {
		show int64
		text string
	}
	var changing []cell
	var c cell
	err := sqldb.Each(ctx, tx, []any{&c.show, &c.text}, func() {
		if normalizeAccount(c.text) != c.text {
			changing = append(changing, c)
		}
	}, "SELECT show_id, "+column+" FROM "+table+" WHERE "+mayNeedNormalizing(column))
	if err != nil {
		return err
	}
	update := "UPDATE " + table + " SET " + column + " = $1 WHERE show_id = $2 AND " + column + " = $3"
	for _, c := range changing {
		if _, err := tx.Exec(ctx, update, normalizeAccount(c.text), c.show, c.text); err != nil {
			return err
		}
	}
	return nil
}

func mergeAllowances(ctx context.Context, tx sqldb.Tx) error {
	const merge = `INSERT INTO allowances (key, granted, spent) SELECT $1, granted, spent FROM allowances WHERE key = $2
		ON CONFLICT (key) DO UPDATE SET granted = allowances.granted + excluded.granted, spent = allowances.spent + excluded.spent`
	keys, err := sqldb.Values[string](ctx, tx, "SELECT key FROM allowances WHERE "+mayNeedNormalizing("key"))
	if err != nil {
		return err
	}
	for _, key := range keys {
		if normalizeAccount(key) == key {
			continue
		}
		if _, err := tx.Exec(ctx, merge, normalizeAccount(key), key); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, "DELETE FROM allowances WHERE key = $1", key); err != nil {
			return err
		}
	}
	return nil
}
