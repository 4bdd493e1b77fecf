package store_test

import (
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

const twoSpellings = `
INSERT INTO allowances VALUES
	('points/EUR/usher:email:ann@bücher.example', 30, 5), ('points/EUR/usher:email:ann@xn--bcher-kva.example', 10, 0),
	('points/EUR/usher:email:jürgen@example.com', 7, 0);
INSERT INTO earnings VALUES (1, 1, 'points/EUR/usher:email:ann@bücher.example', 30);
INSERT INTO bookings VALUES (1, 1, 'confirmed', 'usher:guest:a', 'usher:email:ann@bücher.example', 0, 0, 0,
	'{"email":"ann@bücher.example","claims":[{"key":"points/EUR/usher:email:ann@bücher.example","amount":5}]}', '', 0, '')`

// upgraded opens a database of schema 1 that has these rows.
func upgraded(t *testing.T, location, rows string) *store.Store {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	first, err := os.ReadFile("migrations/001_schema.sql")
	check(err)
	old, err := store.NewSchema(fstest.MapFS{"migrations/001.sql": {Data: append(first, rows...)}}).Open(t.Context(), location, nil)
	check(err)
	check(old.Close())
	st, err := store.Current.Open(t.Context(), location, func(sqldb.DB, int) error { return nil })
	check(err)
	t.Cleanup(func() { check(st.Close()) })
	return st
}

func TestAnUpgradeJoinsTheAccountsOfAnAddressesTwoSpellings(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		st := upgraded(t, location, twoSpellings)
		const ann = "usher:email:ann@xn--bcher-kva.example"
		for query, want := range map[string][]string{
			"SELECT key || ' ' || granted || ' ' || spent FROM allowances ORDER BY key": {
				"points/EUR/" + ann + " 40 5", "points/EUR/usher:email:jürgen@example.com 7 0",
			},
			"SELECT key FROM earnings":     {"points/EUR/" + ann},
			"SELECT account FROM bookings": {ann},
			"SELECT details FROM bookings": {`{"email":"ann@bücher.example","claims":[{"key":"points/EUR/` + ann + `","amount":5}]}`},
		} {
			if got, err := sqldb.Values[string](t.Context(), st.DB(), query); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s gives %q, %v; want %q", query, got, err, want)
			}
		}
	})
}
