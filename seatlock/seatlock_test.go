package seatlock_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testprogram"
	"github.com/usher-cinema/usher/seatlock"
)

// locker asks for seats of the show 1.
type locker struct {
	seatlock.Locker
	t *testing.T
}

func claim(owner, seats string) seatlock.Claim {
	return seatlock.Claim{Show: 1, Seats: strings.Fields(seats), Owner: owner}
}

func (l locker) answer(yes bool, err error) bool {
	l.t.Helper()
	if err != nil {
		l.t.Error(err)
	}
	return yes
}

func (l locker) lock(owner, seats string) bool {
	return l.answer(l.Lock(l.t.Context(), claim(owner, seats), time.Hour))
}

func (l locker) has(owner, seats string) bool {
	return l.answer(l.Validate(l.t.Context(), claim(owner, seats)))
}

func (l locker) unlock(owner, seats string) {
	l.answer(true, l.Unlock(l.t.Context(), claim(owner, seats)))
}

func (l locker) want(what string, met bool) {
	l.t.Helper()
	if !met {
		l.t.Error("it is not so that " + what)
	}
}

func each(t *testing.T, test func(locker)) {
	t.Parallel()
	t.Run("memory", func(t *testing.T) { test(locker{new(seatlock.Memory), t}) })
	t.Run("redis", func(t *testing.T) { test(locker{seatlock.Redis{Client: testprogram.StartRedis(t).Client}, t}) })
}

func TestALockIsAllOrNothing(t *testing.T) {
	each(t, func(l locker) {
		l.want("free seats are locked", l.lock("patron", "A2 A3"))
		l.want("an overlap is refused", !l.lock("stranger", "A1 A2"))
		l.want("a refusal locks nothing", l.lock("third", "A1"))
		l.want("an owner can renew and add", l.lock("patron", "A3 A4") && l.has("patron", "A2 A3 A4"))
		l.want("having some is not having all", !l.has("patron", "A1 A2") && !l.has("patron", "A4 A5"))
		l.want("shows are apart", l.answer(l.Lock(l.t.Context(), seatlock.Claim{Show: 2, Seats: []string{"A2"}, Owner: "stranger"}, time.Hour)))
	})
}

func TestOnlyItsOwnerUnlocksASeat(t *testing.T) {
	each(t, func(l locker) {
		l.lock("patron", "A1")
		l.lock("stranger", "A2")
		l.unlock("stranger", "A1 A2")
		l.want("the other's lock stands", l.has("patron", "A1"))
		l.want("one's own is gone", !l.has("stranger", "A2") && l.lock("third", "A2"))
	})
}

func TestALockLapsesAndItsLateOwnerDisturbsNobody(t *testing.T) {
	each(t, func(l locker) {
		l.want("free seats are locked", l.answer(l.Lock(l.t.Context(), claim("patron", "A1 A2"), 20*time.Millisecond)))
		testkit.Eventually(l.t, "the lock lapses", func() bool { return !l.has("patron", "A1") && !l.has("patron", "A2") })
		l.want("lapsed seats are free", l.lock("stranger", "A1 A2"))
		l.unlock("patron", "A1 A2")
		l.want("the new owner keeps them", l.has("stranger", "A1 A2"))
	})
}

func TestRivalsNeverShareASeat(t *testing.T) {
	each(t, func(l locker) {
		var won [64]bool
		var rivals sync.WaitGroup
		for i := range won {
			rivals.Go(func() { won[i] = l.lock(fmt.Sprint(i), fmt.Sprintf("A%d A%d", i, i+1)) })
		}
		rivals.Wait()
		for i := 1; i < len(won)-1; i++ {
			l.want("a rival wins just if neither neighbour does", won[i] == (!won[i-1] && !won[i+1]))
		}
	})
}

func TestTheKeysOfAShowShareAHashTag(t *testing.T) {
	redis := testprogram.StartRedis(t)
	locker{seatlock.Redis{Client: redis.Client}, t}.lock("patron", "A1 {B}2")
	keys := redis.Client.Keys(t.Context(), "*").Val()
	for _, key := range keys {
		// A cluster hashes what is in a key's first braces.
		if _, rest, _ := strings.Cut(key, "{"); !strings.HasPrefix(rest, "1}") {
			t.Errorf("the key %s has another tag", key)
		}
	}
	if len(keys) != 2 {
		t.Errorf("the keys are %v", keys)
	}
}
