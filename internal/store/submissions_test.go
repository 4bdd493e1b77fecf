package store_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/requeststore"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestAFormIsClaimedByOneServerUntilItsLeaseEnds(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, db string) {
		st, err := store.Open(t.Context(), db)
		if err != nil {
			t.Fatal(err)
		}
		defer st.Close()
		start := time.Date(2031, time.January, 23, 12, 0, 0, 0, time.UTC)
		for _, step := range []struct {
			id    string
			after time.Duration
			want  bool
		}{{"a", 0, true}, {"a", time.Second, false}, {"b", time.Second, true}, {"a", 2 * time.Second, false}, {"a", 9 * time.Second, true}} {
			now := start.Add(step.after)
			if got, err := requeststore.New(st).ClaimSubmission(t.Context(), []byte(step.id), []byte("sender"), now, now.Add(9*time.Second)); err != nil || got != step.want {
				t.Errorf("%v: got %v, %v", step, got, err)
			}
		}
	})
}
