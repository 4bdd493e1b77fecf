package engine_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
)

// inMemory tells, by what a refusal costs, whether the engine had a show at which A1 is taken.
func (r *rig) inMemory(show catalog.ID) bool {
	r.Helper()
	used := r.meter()
	r.expectAnswer(hold(show, "A1"), "seats-taken")
	return used().reads == 1
}

func TestTheShowsUsedLongestAgoAreEvictedAndLoadedAgain(t *testing.T) {
	// That is room for a few of these shows, and not for twenty-eight.
	onBoth(t, engine.Options{CacheBytes: 60_000}, func(t *testing.T, r *rig) {
		shows := r.moreShows(28)
		r.expectAnswer(hold(r.Evening, "A1"), "A1")
		for _, show := range shows {
			r.expectAnswer(hold(show, "A1"), "A1")
			testkit.Equal(t, "whether a show in steady use is in memory", r.inMemory(r.Evening), true)
		}
		testkit.Equal(t, "whether the last show is in memory", r.inMemory(shows[len(shows)-1]), true)
		testkit.Equal(t, "whether the first show is in memory", r.inMemory(shows[0]), false)
		testkit.Equal(t, "whether it is back", r.inMemory(shows[0]), true)
	})
}

func TestTheLatestShowStaysInMemoryWhateverItsSize(t *testing.T) {
	onBoth(t, engine.Options{CacheBytes: 1}, func(t *testing.T, r *rig) {
		r.expectAnswer(hold(r.Evening, "A1"), "A1")
		r.expectAnswer(hold(r.Matinee, "A1"), "A1")
		testkit.Equal(t, "whether the latest is in memory", r.inMemory(r.Matinee), true)
		testkit.Equal(t, "whether the one before is", r.inMemory(r.Evening), false)
	})
}

func TestWithoutACacheEveryBatchLoadsItsShows(t *testing.T) {
	onBoth(t, engine.Options{CacheBytes: -1}, func(t *testing.T, r *rig) {
		r.expectAnswer(hold(r.Evening, "A1"), "A1")
		testkit.Equal(t, "whether the show is in memory", r.inMemory(r.Evening), false)
	})
}

// restore takes the database back to before any sale, and returns another server on it.
func (r *rig) restore() *testapp.App {
	for _, table := range []string{"show_seats", "bookings", "events"} {
		r.exec("DELETE FROM " + table)
	}
	r.exec("UPDATE show_heads SET version = revised, clock = 0, next_deadline = 0, taken = 0")
	r.Clock.Advance(time.Second)
	return r.AnotherWith(app.Config{})
}

func TestAHoldThatARestoreLostCannotBeConfirmedOnceTheShowHasMovedOn(t *testing.T) {
	onBoth(t, engine.Options{}, func(t *testing.T, r *rig) {
		lost, err := engine.Do(t.Context(), r.Engine, hold(r.Evening, "A1"))
		if err != nil {
			t.Fatal(err)
		}
		other := r.restore()
		for _, seat := range []string{"A1", "A4"} {
			testkit.Equal(t, "the other server's answer", describe(engine.Do(t.Context(), other.Engine, hold(r.Evening, seat))), seat)
		}
		paid := booking.Report{ID: "p", Status: booking.PaymentSuccess, Amount: lost.Total}
		testkit.Equal(t, "the confirmation", describe(r.Sales.Confirm(t.Context(), access.Program(), lost.ID, paid)), "not-found")
	})
}

func TestMemoryThatIsAheadOfARestoredDatabaseIsDropped(t *testing.T) {
	onBoth(t, engine.Options{}, func(t *testing.T, r *rig) {
		r.expectAnswer(hold(r.Evening, "A1"), "A1")
		// Another server's hold brings the show to the version that this one knows, by another history.
		other := r.restore()
		testkit.Equal(t, "the other server's answer", describe(engine.Do(t.Context(), other.Engine, hold(r.Evening, "A2"))), "A2")
		r.expectAnswer(hold(r.Evening, "A1", "A3"), "A1 A3")
		r.expectAnswer(hold(r.Evening, "A2"), "seats-taken")
	})
}
