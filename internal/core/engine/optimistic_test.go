package engine_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/salestore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
)

func TestAServerThatWasBehindCatchesUpBeforeItDecides(t *testing.T) {
	onBoth(t, engine.Options{}, func(t *testing.T, r *rig) {
		other, err := engine.Start(t.Context(), r.Store, engine.Options{Clock: r.Engine.Now})
		r.Must(err)
		defer other.Close()
		sellElsewhere := func(seat string) {
			_, err := engine.Do(t.Context(), other, hold(r.Evening, seat))
			r.Must(err)
		}
		decisions := 0
		counted := func(seat string) command {
			decisions = 0
			return command{Show: r.Evening, Decide: func(s *rules.Show) (*booking.Booking, error) {
				decisions++
				return hold(r.Evening, seat).Decide(s)
			}}
		}
		r.expectAnswer(counted("A1"), "A1")
		sellElsewhere("A2")
		r.expectAnswer(counted("A2"), "seats-taken")
		testkit.Equal(t, "the decisions of a server that is taken by surprise", decisions, 2)

		sellElsewhere("A3")
		r.expectAnswer(counted("A3"), "seats-taken")
		testkit.Equal(t, "its decisions the next time", decisions, 1)
		r.expectStored("A1 A2 A3")
	})
}

func TestACommitDependsOnTheDatabasesClock(t *testing.T) {
	t.Parallel()
	r := newRig(t, testdb.Postgres(t), engine.Options{})
	r.expectAnswer(hold(r.Evening, "A1"), "A1")
	now, err := r.Store.Clock(t.Context())
	r.Must(err)
	for hours, want := range map[time.Duration]error{-2: sqldb.ErrStale, 0: nil, 2: sqldb.ErrStale} {
		tx, err := salestore.New(r.Store).Begin(t.Context(), salestore.SkipLocked)
		r.Must(err)
		middle := now.Add(hours * time.Hour)
		err = tx.Expect(t.Context(), nil, nil, rules.NewRecords(), salestore.Period{From: middle.Add(-time.Hour), To: middle.Add(time.Hour)})
		tx.Rollback()
		if !errors.Is(err, want) {
			t.Errorf("%d hours away: got %v, want %v", hours, err, want)
		}
	}
}

func TestACouponsHoldsAreListedOnlyWhenTheirTotalLeavesNoRoom(t *testing.T) {
	onBoth(t, engine.Options{}, func(t *testing.T, r *rig) {
		r.Import("[[coupon]]\ncode = 'FEW'\npercent = 10\nuses = 3", "")
		reads := 0
		r.db.Tap(func(call testengine.Call, proceed func() error) error {
			if call.Kind == testengine.Query && strings.Contains(call.Text, "JOIN reservations") {
				reads++
			}
			return proceed()
		})
		expect := func(seat, answer string, wantReads int) *booking.Booking {
			t.Helper()
			reads = 0
			b, err := engine.Do(t.Context(), r.Engine, holdFor("", r.Evening, booking.Request{Seats: []string{seat}, Coupon: new("FEW")}))
			testkit.Equal(t, "the answer", describe(b, err), answer)
			testkit.Equal(t, "the reads of the coupon", reads, wantReads)
			return b
		}
		first := expect("A1", "A1", 1)
		expect("A2", "A2", 1)
		_, err := engine.Do(t.Context(), r.Engine, command{Show: r.Evening, Decide: func(s *rules.Show) (*booking.Booking, error) {
			return s.Cancel(first, booking.Cancellation{})
		}})
		r.Must(err)
		expect("A3", "A3", 1)
		expect("A4", "A4", 2) // the total still counts the hold that was released
		expect("B1", "coupon-refused", 2)
	})
}
