package sales_test

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
)

// leastOrders, by the number of buyers, is well above the 2 and 6 orders in which they would merely take turns.
var leastOrders = map[int]int{2: 6, 3: 15}

// A scene readies a fresh show, on a server for each buyer, and returns what each buyer then does.
type scene func(servers []server) []func() answer

// stage is how a scene is played.
type stage struct {
	scheduler
	buyers int
	// twoShows gives each order a fresh Matinee too, whose stored seats follow the first show's.
	twoShows bool
}

// everyOrder plays a scene at one show. See [stage.expect].
func everyOrder(t *testing.T, buyers int, by grain, set scene, outcomes ...string) {
	t.Helper()
	stage{scheduler: scheduler{grain: by}, buyers: buyers}.expect(t, set, outcomes...)
}

// expect plays a scene in every order, on both databases. Every order must end in one of the outcomes, and each must come about.
func (st stage) expect(t *testing.T, set scene, outcomes ...string) {
	t.Helper()
	onBoth(t, "", func(t *testing.T, s server) {
		seen := map[string]int{}
		orders := st.play(t, s, set, func(steps, outcome string) {
			seen[outcome]++
			if !slices.Contains(outcomes, outcome) {
				t.Fatalf("the order %s\nends in %q", steps, outcome)
			}
		})
		t.Logf("%d orders: %v", orders, seen)
		least := leastOrders[st.buyers]
		if st.shared != "" {
			least = 2 // the row is locked before it is first read, so they can only take turns
		}
		if orders < least || len(seen) != len(outcomes) {
			t.Errorf("want at least %d orders and all of %q, got %d and %q", least, outcomes, orders, slices.Sorted(maps.Keys(seen)))
		}
	})
}

// play gives check the outcome of every order, which is the buyers' answers and then what is stored. It returns how many there are.
func (st stage) play(t *testing.T, s server, set scene, check func(steps, outcome string)) int {
	t.Helper()
	st.t = t
	servers := make([]server, st.buyers)
	for i := range servers {
		tapped, db := s.tapped(new(testapp.Clock))
		servers[i], st.dbs = tapped, append(st.dbs, db)
	}
	// A server reads the subscriptions and the plan only once, which would make its first order unlike the rest.
	for _, s := range servers {
		s.ask(staff, twoSeats).is(booking.Pending)
		show, err := showstore.New(s.Store).Show(t.Context(), s.show)
		if err != nil {
			t.Fatal(err)
		}
		defer runtime.KeepAlive(show.Plan)
	}
	fresh := s.freshShows()
	return st.explore(func(run func(...func()) string) {
		shows := []catalog.ID{fresh()}
		if st.twoShows {
			shows = append(shows, fresh())
		}
		for i := range servers {
			servers[i].show, servers[i].Matinee, servers[i].Cinema = shows[0], shows[len(shows)-1], s.Cinema
			servers[i].at(i) // on equal clocks two winners would get one id, and that clash would hide the race
		}
		answers := make([]string, st.buyers)
		var acts []func()
		for i, act := range set(servers) {
			acts = append(acts, func() { answers[i] = act().String() })
		}
		steps := run(acts...)
		outcome := strings.Join(answers, ", ")
		for _, show := range shows {
			outcome += " | " + s.selling(show).stored()
		}
		check(steps, outcome)
	})
}

// freshShows returns a supply of shows that nothing has happened at.
func (s server) freshShows() func() catalog.ID {
	var stock []catalog.ID
	start := eveningStart
	return func() catalog.ID {
		if len(stock) == 0 {
			var programme strings.Builder
			programme.WriteString("city,cinema,screen,movie,start\n")
			for range 100 {
				start = start.Add(4 * time.Hour)
				fmt.Fprintf(&programme, "Pune,Regal,1,Monsoon Café,%s\n", start.Format(time.RFC3339))
			}
			stock = s.Import("", programme.String())
		}
		show := stock[0]
		stock = stock[1:]
		return show
	}
}

// stored lists the show's taken seats, the money owed back and the rupees that gift cards paid, as the database has them.
func (s server) stored() string {
	s.Helper()
	facts, err := sqldb.List(s.Context(), s.Store.DB(), func(row sqldb.Row, fact *string) error { return row.Scan(fact) }, `
		SELECT seat || ':' || buyer || ':' || status FROM show_seats
			JOIN bookings ON bookings.show_id = show_seats.show_id AND number = booking WHERE show_seats.show_id = $1
		UNION ALL SELECT 'owed:' || reason FROM refunds WHERE show_id = $1
		UNION ALL SELECT 'card:' || (amount / 100) FROM payments WHERE stream_id = $1 AND provider = 'gift-card'`, int64(s.show))
	if err != nil {
		s.Fatal(err)
	}
	slices.Sort(facts)
	return strings.Join(facts, " ")
}

// holding is the scene in which each buyer asks for some seats, at a show that no server has seen.
func holding(seats ...string) scene {
	return func(servers []server) (acts []func() answer) {
		for i, s := range servers {
			acts = append(acts, func() answer { return s.hold([]access.Caller{first, second, third}[i], strings.Fields(seats[i])...) })
		}
		return acts
	}
}

func TestInEveryOrderOneOfTwoBuyersGetsTheSeat(t *testing.T) {
	everyOrder(t, 2, everyCall, holding("A1", "A1"),
		"pending, seats-taken | A1:first:pending",
		"seats-taken, pending | A1:second:pending")
}

func TestInEveryOrderOneOfThreeBuyersGetsTheSeat(t *testing.T) {
	everyOrder(t, 3, wholeLocks, holding("A1", "A1", "A1"),
		"pending, seats-taken, seats-taken | A1:first:pending",
		"seats-taken, pending, seats-taken | A1:second:pending",
		"seats-taken, seats-taken, pending | A1:third:pending")
}

func TestInEveryOrderOneOfTwoOppositeSetsIsHeldWhole(t *testing.T) {
	everyOrder(t, 2, everyCall, holding("A1 A2 A3", "A4 A3 A2"),
		"pending, seats-taken | A1:first:pending A2:first:pending A3:first:pending",
		"seats-taken, pending | A2:second:pending A3:second:pending A4:second:pending")
}

func TestInEveryOrderThreeOverlappingSetsAreHeldWholeOrNotAtAll(t *testing.T) {
	everyOrder(t, 3, wholeLocks, holding("A1 A2", "A3 A2", "A4 A3"),
		"pending, seats-taken, pending | A1:first:pending A2:first:pending A3:third:pending A4:third:pending",
		"seats-taken, pending, seats-taken | A2:second:pending A3:second:pending")
}

func TestInEveryOrderARetryOnAnotherServerHasOneEffect(t *testing.T) {
	everyOrder(t, 2, everyCall, func(servers []server) (acts []func() answer) {
		for _, s := range servers {
			acts = append(acts, func() answer { return s.ask(keyed(first, "k"), booking.Request{Count: 1}) })
		}
		return acts
	}, "pending, pending | B3:first:pending")
}

// The first buyer pays on a server at 299 s, while on another it is 300 s.
func TestInEveryOrderAHoldIsEitherConfirmedOrTakenOver(t *testing.T) {
	everyOrder(t, 2, wholeSnapshots, func(s []server) []func() answer {
		b := s[0].hold(first, "A1").is(booking.Pending)
		s[0].at(299)
		s[1].at(300)
		return []func() answer{
			func() answer { return s[0].pay(first, b) },
			func() answer { return s[1].hold(second, "A1") },
		}
	},
		"confirmed, seats-taken | A1:first:confirmed",
		"hold-expired, pending | A1:second:pending owed:hold-expired")
}

func TestInEveryOrderNobodyIsToldExpiredOfAHoldThatIsConfirmed(t *testing.T) {
	everyOrder(t, 3, wholeLocks, func(s []server) []func() answer {
		b := s[0].hold(first, "A1").is(booking.Pending)
		s[1].look(first, b).is(booking.Pending) // so that it remembers the hold, whatever happens next
		s[0].at(299)
		s[1].at(300)
		s[2].at(300)
		return []func() answer{
			func() answer { return s[0].pay(first, b) },
			func() answer { return s[1].look(first, b) },
			func() answer { return s[2].hold(second, "A1") },
		}
	},
		"confirmed, confirmed, seats-taken | A1:first:confirmed",
		"hold-expired, expired, pending | A1:second:pending owed:hold-expired")
}

func TestInEveryOrderMoneyThatMeetsACancellationIsOwedBack(t *testing.T) {
	everyOrder(t, 2, wholeSnapshots, func(s []server) []func() answer {
		b := s[0].hold(first, "A1").is(booking.Pending)
		return []func() answer{
			func() answer { return s[0].pay(first, b) },
			func() answer { return s[1].cancel(first, b) },
		}
	},
		"confirmed, cancelled | owed:cancelled-by-buyer",
		"booking-cancelled, cancelled | owed:booking-cancelled")
}

func TestInEveryOrderASeatIsEitherPaidForOrReleasedToTheNextBuyer(t *testing.T) {
	everyOrder(t, 3, wholeLocks, func(s []server) []func() answer {
		b := s[0].hold(first, "A1").is(booking.Pending)
		s[1].look(first, b).is(booking.Pending)
		release := booking.Cancellation{HoldOnly: true}
		return []func() answer{
			func() answer { return s[0].pay(first, b) },
			func() answer { return s[1].answer(s[1].Sales.Cancel(s[1].Context(), first, b.ID, release)) },
			func() answer { return s[2].hold(second, "A1") },
		}
	},
		"confirmed, already-paid, seats-taken | A1:first:confirmed",
		"booking-cancelled, cancelled, seats-taken | owed:booking-cancelled",
		"booking-cancelled, cancelled, pending | A1:second:pending owed:booking-cancelled")
}

// This is the twin of the tests above, without their guards: it shows that the scheduler finds a race.
func TestTheSchedulerCatchesACheckThenWriteInFourOfItsSixOrders(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		s.Exec("CREATE TABLE naive_sales (show_id BIGINT, seat TEXT)")
		one, oneDB := s.tapped(s.Clock)
		other, otherDB := s.tapped(s.Clock)
		schedule := &scheduler{t: t, dbs: []*testengine.DB{oneDB, otherDB}}

		var show int64
		sold := func(s server) int { return s.Count("naive_sales WHERE show_id = $1 AND seat = 'A1'", show) }
		sell := func(s server) func() {
			return func() {
				if sold(s) > 0 {
					return
				}
				const write = "INSERT INTO naive_sales VALUES ($1, 'A1') RETURNING seat"
				if _, err := sqldb.Get(t.Context(), s.Store.DB(), []any{new(string)}, write, show); err != nil {
					t.Error(err)
				}
			}
		}
		doubles := 0
		orders := schedule.explore(func(run func(...func()) string) {
			show++
			run(sell(one), sell(other))
			if sold(s) > 1 {
				doubles++
			}
		})
		testkit.Equal(t, "the orders", orders, 6)
		testkit.Equal(t, "those that sell the seat twice", doubles, 4)
	})
}
