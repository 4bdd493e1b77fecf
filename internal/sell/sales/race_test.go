package sales_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
)

// rush lets buyers go at once, spread over so many servers, and returns their answers.
func (s server) rush(serverCount, buyers int, act func(s server, c access.Caller, i int) answer) []answer {
	servers := []server{s}
	for len(servers) < serverCount {
		servers = append(servers, s.another())
	}
	answers, start := make([]answer, buyers), make(chan struct{})
	var running sync.WaitGroup
	for i := range answers {
		running.Go(func() {
			<-start
			answers[i] = act(servers[i%serverCount], access.Program().For(fmt.Sprint("buyer-", i)), i)
		})
	}
	close(start)
	running.Wait()
	return answers
}

func TestAThousandBuyersRacingForOneSeatGiveOneWinner(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		for seat, servers := range map[string]int{"A1": 1, "A2": 4} {
			winners := 0
			for _, a := range s.rush(servers, 1000, func(s server, c access.Caller, _ int) answer { return s.hold(c, seat) }) {
				if a.err == nil {
					winners++
				} else {
					a.refused(fault.SeatsTaken, seat)
				}
			}
			testkit.Equal(t, fmt.Sprint("the winners on ", servers, " servers"), winners, 1)
		}
		testkit.Equal(t, "the bookings stored", s.Count("bookings"), 2)
	})
}

// hall makes the room 20 rows, A to T, of 20 seats without an aisle.
func (s server) hall() {
	var plan strings.Builder
	for row := 'A'; row <= 'T'; row++ {
		fmt.Fprintf(&plan, "%c %s\n", row, strings.Repeat("r", 20))
	}
	s.revise(200, plan.String())
}

func TestRacingOverlappingSetsLeaveNoPartialHold(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		s.hall()
		random := rand.New(rand.NewPCG(1, 2))
		wanted := make([][]string, 300)
		for i := range wanted {
			for _, n := range random.Perm(100)[:3] {
				wanted[i] = append(wanted[i], fmt.Sprintf("%c%d", 'A'+n/20, 1+n%20))
			}
		}
		answers := s.rush(3, len(wanted), func(s server, c access.Caller, i int) answer { return s.hold(c, wanted[i]...) })

		var held []string
		for i, a := range answers {
			if a.err == nil {
				testkit.Equal(t, "a winner's seats", fmt.Sprint(slices.Sorted(slices.Values(a.booking.Seats))), fmt.Sprint(slices.Sorted(slices.Values(wanted[i]))))
				held = append(held, wanted[i]...)
			}
		}
		testkit.Equal(t, "the different seats among the winners'", len(slices.Compact(slices.Sorted(slices.Values(held)))), len(held))
		testkit.Equal(t, "the seats stored as taken", s.Count("show_seats"), len(held))
		for _, a := range answers {
			refusal, refused := errors.AsType[*fault.Error](a.err)
			if a.err != nil && (!refused || len(refusal.Seats) == 0 || !slices.Contains(held, refusal.Seats[0])) {
				t.Errorf("a buyer was refused, and not for a seat that another won: %v", a.err)
			}
		}
	})
}

func TestABestAvailableRushGetsNoRefusalWhileABlockFits(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		s.hall()
		pair := func(s server, c access.Caller, _ int) answer { return s.ask(c, twoSeats) }
		// However pairs are placed in a row of 20, it takes at least 7 to leave no room for another.
		for _, a := range s.rush(3, 7*20, pair) {
			a.is(booking.Pending)
		}
		for _, a := range s.rush(3, 100, pair) {
			if a.err != nil {
				a.refused(fault.NoSeatsTogether)
			}
		}
		// Seats were only ever taken, so a pair that is free now was free for everybody who was refused.
		seats := s.seatMap() + " "
		taken := func(row rune, number int) bool { return strings.Contains(seats, fmt.Sprintf("%c%d:", row, number)) }
		for row := 'A'; row <= 'T'; row++ {
			for number := 1; number < 20; number++ {
				if !taken(row, number) && !taken(row, number+1) {
					t.Errorf("buyers were refused while %c%d and the seat beside it were free", row, number)
				}
			}
		}
	})
}

func TestTheDatabaseRefusesWritesThatBypassTheEngine(t *testing.T) {
	onBoth(t, "", func(t *testing.T, s server) {
		s.buy(first, "A1")
		s.hold(second, "A2").is(booking.Pending)
		for _, sql := range []string{
			"INSERT INTO show_seats (show_id, seat, booking) VALUES ($1, 'A1', 7)",
			"INSERT INTO show_seats (show_id, seat, booking) VALUES ($1, 'A2', 7)",
			"UPDATE show_seats SET seat = 'A1' WHERE show_id = $1 AND seat = 'A2'",
			"UPDATE ledger SET amount = 1 WHERE stream_id = $1",
			"DELETE FROM ledger WHERE stream_id = $1",
		} {
			if err := s.TryExec(sql, int64(s.show)); !errors.Is(err, sqldb.ErrConflict) {
				t.Errorf("%s: want a conflict, got %v", sql, err)
			}
		}
	})
}

// Winding the head back hides a sale from the other server, as a bug in the versions would.
func TestAServerWhoseMemoryIsWrongStillCannotSellASeatTwice(t *testing.T) {
	onBoth(t, "", func(_ *testing.T, s server) {
		s.hold(third, "B1").is(booking.Pending)
		known := s.version()
		s.another().hold(first, "A1").is(booking.Pending)
		s.Exec("DELETE FROM events WHERE number > $1", known)
		s.Exec("UPDATE show_heads SET version = $1 WHERE show_id = $2", known, int64(s.show))
		s.Exec("UPDATE bookings SET number = 7, held_event = 0 WHERE buyer = 'first'")
		s.Exec("UPDATE show_seats SET booking = 7 WHERE seat = 'A1'")

		s.hold(second, "A1").refused(fault.SeatsTaken, "A1")
	})
}
