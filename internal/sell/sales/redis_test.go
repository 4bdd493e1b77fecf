package sales_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/throttle"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
	"github.com/usher-cinema/usher/internal/testkit/testprogram"
	"github.com/usher-cinema/usher/limit"
	"github.com/usher-cinema/usher/seatlock"
)

func twoServers(t *testing.T, location string, c app.Config) [2]server {
	s := open(t, location, "", c)
	other := s
	other.App = s.Another()
	return [2]server{s, other}
}

// rush has four rivals at two servers ask for each pair of seats in turn, and wants one winner each time.
// The upset comes while those for the sixth pair are under way.
func rush(t *testing.T, servers [2]server, upset func()) {
	room := strings.Fields(wholeRoom)
	for pair := range len(room) / 2 {
		var winners atomic.Int64
		var rivals sync.WaitGroup
		for i := range 4 {
			rivals.Go(func() {
				who := fmt.Sprint(pair, "-", i)
				if err := servers[i%2].hold(access.Public(who).For(who), room[2*pair:2*pair+2]...).err; err == nil {
					winners.Add(1)
				} else if !errors.Is(err, fault.SeatsTaken) {
					t.Error(err)
				}
			})
		}
		if pair == 5 {
			upset()
		}
		rivals.Wait()
		testkit.Equal(t, "winners of "+room[2*pair], winners.Load(), 1)
	}
	servers[0].Audit()
}

func TestEverySeatIsSoldOnceWhateverHappensToRedis(t *testing.T) {
	t.Parallel()
	nothing := func(*testprogram.Redis) {}
	for name, c := range map[string]struct{ before, during func(*testprogram.Redis) }{
		"down at the start": {(*testprogram.Redis).Kill, nothing},
		"killed":            {nothing, (*testprogram.Redis).Kill},
		"flushed":           {nothing, (*testprogram.Redis).Flush},
		"paused":            {nothing, (*testprogram.Redis).Pause},
	} {
		t.Run(name, func(t *testing.T) {
			testdb.Each(t, func(t *testing.T, location string) {
				redis := testprogram.StartRedis(t)
				c.before(redis)
				rush(t, twoServers(t, location, app.Config{Redis: redis.URL, SeatLocks: true}), func() { c.during(redis) })
			})
		})
	}
}

func TestRedisLocksSeatsOnlyIfAsked(t *testing.T) {
	t.Parallel()
	redis := testprogram.StartRedis(t)
	for _, asked := range []bool{false, true} {
		if s := open(t, testdb.SQLite(t), "", app.Config{Redis: redis.URL, SeatLocks: asked}); (s.Sales.Locks != nil) != asked {
			t.Errorf("with SeatLocks %v, the locks are %v", asked, s.Sales.Locks)
		}
	}
}

func TestLimitsAreSharedThroughRedisAndLocalWithoutIt(t *testing.T) {
	t.Parallel()
	redis := testprogram.StartRedis(t)
	servers := twoServers(t, testdb.SQLite(t), app.Config{Redis: redis.URL, Limits: limit.Limits{Seats: limit.Rate{Count: 2, Per: time.Hour}}})
	clients := 0
	shared := func() bool {
		clients++
		client := fmt.Sprint(clients)
		_ = servers[0].Limits.Seats.Acquire(t.Context(), client, 2)
		return servers[1].Limits.Seats.Take(t.Context(), client) != nil
	}
	testkit.Eventually(t, "the limits are shared", shared)

	office := access.Public("office")
	servers[0].hold(office, "A1").is(booking.Pending)
	redis.Pause()
	servers[0].hold(office, "A2").is(booking.Pending)
	servers[0].hold(office, "A3").refused(fault.RateLimited)
	servers[1].hold(office, "A3", "A4").is(booking.Pending)
	servers[1].hold(office, "A5").refused(fault.RateLimited)

	redis.Restart()
	testkit.Eventually(t, "the limits are shared again", shared)
}

func TestALockDelaysARivalButRefusesNoFreeSeat(t *testing.T) {
	t.Parallel()
	var locker seatlock.Memory
	s := open(t, testdb.SQLite(t), "", app.Config{SeatLocker: &locker})
	claim := func(seat string) seatlock.Claim {
		return seatlock.Claim{Show: s.show, Seats: []string{seat}, Owner: "crashed"}
	}
	locked, _ := locker.Lock(t.Context(), claim("A1"), time.Hour)
	s.hold(first, "a1").is(booking.Pending)
	still, _ := locker.Validate(t.Context(), claim("A1"))
	testkit.Equal(t, "the other's lock stands", locked && still, true)

	s.hold(first, "A2").is(booking.Pending)
	locked, _ = locker.Lock(t.Context(), claim("A2"), time.Hour)
	testkit.Equal(t, "a hold has unlocked its seats", locked, true)
}

// fleeting is a locker whose locks last a millisecond, and which tells of each that it gives.
type fleeting struct {
	seatlock.Locker
	given chan seatlock.Claim
}

func (f fleeting) Lock(ctx context.Context, c seatlock.Claim, _ time.Duration) (bool, error) {
	defer func() { f.given <- c }()
	return f.Locker.Lock(ctx, c, time.Millisecond)
}

func TestAServerThatOutlivesItsLockSellsNothingTwice(t *testing.T) {
	testdb.Each(t, func(t *testing.T, location string) {
		locker := fleeting{seatlock.Redis{Client: testprogram.StartRedis(t).Client}, make(chan seatlock.Claim, 2)}
		servers := twoServers(t, location, app.Config{SeatLocker: locker})
		resume := testengine.Stall(servers[0].Engine, servers[0].show)
		defer resume()
		late := make(chan answer, 1)
		go func() { late <- servers[0].hold(first, "A1") }()
		claim := <-locker.given
		testkit.Eventually(t, "the lock lapses", func() bool {
			held, err := locker.Validate(t.Context(), claim)
			return err == nil && !held
		})
		servers[1].hold(second, "A1").is(booking.Pending)
		resume()
		(<-late).refused(fault.SeatsTaken, "A1")
	})
}

// hanging is a locker that never answers.
type hanging struct {
	seatlock.Locker
	calls atomic.Int64
}

func (h *hanging) Lock(ctx context.Context, _ seatlock.Claim, _ time.Duration) (bool, error) {
	h.calls.Add(1)
	<-ctx.Done()
	return false, ctx.Err()
}

func TestALockerThatHangsIsSoonLeftAlone(t *testing.T) {
	t.Parallel()
	var locker hanging
	s, began := open(t, testdb.SQLite(t), "", app.Config{SeatLocker: &locker}), time.Now()
	for seat := range strings.FieldsSeq(wholeRoom[:48]) {
		s.hold(staff, seat).is(booking.Pending)
	}
	if calls, retries := locker.calls.Load(), int64(time.Since(began)/throttle.BreakerCooldown); calls < 3 || calls > 3+retries {
		t.Errorf("sixteen holds asked it %d times", calls)
	}
}
