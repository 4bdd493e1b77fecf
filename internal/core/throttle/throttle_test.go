package throttle

import (
	"errors"
	"log/slog"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/testkit/testprogram"
	"github.com/usher-cinema/usher/limit"
)

// fleet is servers that allow six seats a minute, on one clock.
type fleet struct {
	t       *testing.T
	now     time.Time
	servers []*Meter
	next    int
}

// each runs a test on one server, and on two that share a Redis and take turns.
func each(t *testing.T, test func(*fleet)) {
	t.Parallel()
	t.Run("alone", func(t *testing.T) { test(newFleet(t, nil)) })
	t.Run("shared", func(t *testing.T) {
		shared := NewShared(testprogram.StartRedis(t).Client, slog.Default())
		shared.breaker.Timeout = time.Minute // a busy machine must not pass for a dead Redis
		test(newFleet(t, shared, shared))
	})
}

func newFleet(t *testing.T, shared ...*Shared) *fleet {
	f := &fleet{t: t, now: time.Date(2031, time.January, 20, 6, 0, 0, 1000, time.UTC)}
	for _, s := range shared {
		f.servers = append(f.servers, New(limit.Limits{Seats: limit.Rate{Count: 6, Per: time.Minute}}, s, func() time.Time { return f.now }).Seats)
	}
	return f
}

func (f *fleet) server() *Meter {
	f.next++
	return f.servers[f.next%len(f.servers)]
}

// allows takes all that a client has, which must be so much, and returns how long it is then told to wait.
func (f *fleet) allows(client string, want int) time.Duration {
	f.t.Helper()
	for got := 0; got <= want; got++ {
		if refusal, refused := errors.AsType[*fault.Error](f.server().Take(f.t.Context(), client)); refused {
			if got != want || refusal.Code != fault.RateLimited {
				f.t.Fatalf("got %d and then %v; want %d", got, refusal, want)
			}
			return refusal.RetryAfter
		}
	}
	f.t.Fatalf("got more than %d", want)
	return 0
}

func TestARateAllowsABurstAndThenAnEvenPace(t *testing.T) {
	each(t, func(f *fleet) {
		if wait := f.allows("patron", 6); wait != 10*time.Second {
			f.t.Errorf("the wait is %v", wait)
		}
		f.allows("stranger", 6)
		f.now = f.now.Add(10*time.Second - time.Microsecond)
		f.allows("patron", 0)
		f.now = f.now.Add(time.Microsecond)
		f.allows("patron", 1)
		f.now = f.now.Add(time.Hour)
		f.allows("patron", 6)
	})
}

func TestADepositCostsOnlyWhatIsUsed(t *testing.T) {
	each(t, func(f *fleet) {
		for client, c := range map[string]struct {
			deposit, use int
			outcome      error
			left         int
		}{
			"used in part":       {4, 1, nil, 5},
			"replayed":           {4, 0, nil, 6},
			"refused":            {4, 4, fault.New(fault.SeatsTaken, ""), 6},
			"in doubt":           {4, 0, fault.New(fault.OutcomeUnknown, ""), 2},
			"beyond the count":   {10, 10, nil, 0},
			"absurd and refused": {1 << 62, 0, fault.New(fault.TooManySeats, ""), 6},
		} {
			deposit := f.server().Acquire(f.t.Context(), client, c.deposit)
			if err := deposit.Use(c.use); err != nil {
				f.t.Fatal(client, err)
			}
			deposit.ReleaseUnused(f.t.Context(), c.outcome)
			f.allows(client, c.left)
		}
		unpaid := f.server().Acquire(f.t.Context(), "refused", 1)
		if unpaid.Use(0) != nil || !errors.Is(unpaid.Use(1), fault.RateLimited) {
			f.t.Error("an unpaid deposit must refuse what uses some, and only that")
		}
		unpaid.ReleaseUnused(f.t.Context(), nil)
		unpaid.ReleaseAll(f.t.Context())
		f.allows("refused", 0)
	})
}

func TestRacingRequestsGetNoMoreThanTheRate(t *testing.T) {
	each(t, func(f *fleet) {
		var allowed atomic.Int64
		var requests sync.WaitGroup
		for range 24 {
			server := f.server()
			requests.Go(func() {
				if server.Take(f.t.Context(), "patron") == nil {
					allowed.Add(1)
				}
			})
		}
		if requests.Wait(); allowed.Load() != 6 {
			f.t.Errorf("%d were allowed", allowed.Load())
		}
	})
}

func TestMemoryIsBoundedAndKeepsTheBusyClient(t *testing.T) {
	f := newFleet(t, nil)
	f.allows("patron", 6)
	for i := range 3 * maxClients {
		if f.servers[0].Take(t.Context(), strconv.Itoa(i)) != nil {
			t.Fatal("a new client was refused")
		}
		if i%1000 == 0 {
			f.allows("patron", 0)
		}
	}
	if size := f.servers[0].local.debts.Len(); size != maxClients {
		t.Errorf("%d clients are remembered", size)
	}
}

func TestStreamsAreCountedWhileTheyAreOpen(t *testing.T) {
	l := New(limit.Limits{Streams: 1}, nil, time.Now)
	end, first := l.Stream("patron")
	if _, second := l.Stream("patron"); first != nil || !errors.Is(second, fault.RateLimited) {
		t.Fatal(first, second)
	}
	if end(); len(l.streams) != 0 {
		t.Errorf("left over: %v", l.streams)
	}
}

func TestACreditAtOneServerCountsAtAll(t *testing.T) {
	each(t, func(f *fleet) {
		first, last := f.servers[0], f.servers[len(f.servers)-1]
		for range 3 {
			if err := first.Acquire(f.t.Context(), "patron", 6).Use(6); err != nil {
				f.t.Fatal(err)
			}
			last.Credit("patron", 6)
			last.crediting.Wait()
		}
		f.allows("patron", 6)
	})
}
