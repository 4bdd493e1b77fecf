package store_test

import (
	"testing"

	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestAnUpgradeLeavesEachKeyTheRightToReadThatItHad(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		st := upgraded(t, location, `INSERT INTO api_keys VALUES
			('a', 'a', '{"rights":["book","confirm"],"queued":true}', 0), ('b', 'b', '{"rights":["admit"]}', 0),
			('c', 'c', '{"rights":["book","read"]}', 0), ('d', 'd', '{}', 0), ('e', 'e', '{"rights":["manage"]}', 0)`)
		scopes := testkit.Get(sqldb.Values[string](t.Context(), st.DB(), "SELECT scope FROM api_keys ORDER BY name"))
		for i, want := range []string{
			`{"inherited_read":true,"rights":["read","book","confirm"],"queued":true}`, `{"rights":["admit"]}`,
			`{"rights":["book","read"]}`, `{}`, `{"inherited_read":true,"rights":["read","manage"]}`,
		} {
			testkit.Equal(t, "a scope", scopes[i], want)
		}
	})
}
