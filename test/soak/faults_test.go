//go:build linux

package soak

import (
	"slices"
	"strings"
	"syscall"
	"time"
)

// failure is a kind of fault.
type failure struct {
	name string
	// weight is its share of a long run, in which the slow ones are rare.
	weight int
	// prepare runs before the clients come, and tidy after they have left.
	prepare, tidy func(*site)
	// strike returns once the fault has had an effect and its cause is gone. Only a process that it ended is started again.
	strike func(*round)
}

var (
	killed    = failure{name: "server killed", weight: 8, strike: kill}
	stopped   = failure{name: "server shut down", weight: 2, strike: shutDown}
	redisLost = failure{name: "Redis lost", weight: 1, strike: loseRedis, tidy: func(s *site) { s.redis.Restart() }}

	sqliteFailures   = []failure{killed, stopped, redisLost, {name: "disk full", weight: 8, strike: limitFiles}}
	postgresFailures = []failure{
		killed, stopped, redisLost,
		{name: "connection cut before a commit", weight: 8, strike: cutAt(beforeCommit)},
		{name: "connection cut after a commit", weight: 8, strike: cutAt(afterCommit)},
		{name: "server cut off at a commit", weight: 8, strike: cutOff},
		{name: "clocks minutes apart", weight: 4, strike: setClocks},
		{name: "server paused with the lock", weight: 1, strike: pauseAt(beforeWrites)},
		{name: "server paused halfway through its commit", weight: 1, strike: pauseAt(beforeCommit)},
		{name: "PostgreSQL restarted", weight: 1, strike: restartPostgres(syscall.SIGINT)},
		{name: "PostgreSQL crashed", weight: 1, strike: restartPostgres(syscall.SIGQUIT)},
		{name: "failover to a standby", weight: 1, prepare: func(s *site) { s.postgres.addStandby() }, strike: func(r *round) { r.postgres.failOver() }},
	}
)

func kill(r *round) {
	s := r.anyServer()
	_ = s.stop(syscall.SIGKILL) // which reports the signal
	s.start()
}

func shutDown(r *round) {
	s := r.anyServer()
	must(r.t, s.stop(syscall.SIGTERM))
	s.start()
}

// usesRedis reports whether a seat has been locked in Redis since that started.
func (s *site) usesRedis() bool {
	return strings.Contains(s.redis.Client.Info(s.t.Context(), "commandstats").Val(), "cmdstat_eval")
}

// loseRedis kills it, or leaves it hanging, for the rest of the round.
func loseRedis(r *round) {
	await(r.t, "the servers used Redis", r.usesRedis)
	if r.random.IntN(2) == 0 {
		r.redis.Kill()
	} else {
		r.redis.Pause()
	}
}

func cutAt(at moment) func(*round) {
	return func(r *round) { r.anyServer().proxy.catch(r.t, at)(true) }
}

// cutOff also keeps the server from finding out what became of its commit, until a client has been told so.
func cutOff(r *round) {
	p := r.anyServer().proxy
	// A commit may be the server's own, with no client to tell.
	for before := r.seen(doubts); r.seen(doubts) == before; {
		release := p.catch(r.t, []moment{beforeCommit, afterCommit}[r.random.IntN(2)])
		p.refusing.Store(true)
		release(true)
		within(300*time.Millisecond, func() bool { return r.seen(doubts) > before })
		p.refusing.Store(false)
	}
}

// setClocks puts one server ahead and another behind, where they stay during the faults that follow.
func setClocks(r *round) {
	direction := time.Duration(2*r.random.IntN(2) - 1)
	r.servers[1].setClock(direction * time.Duration(2+r.random.IntN(9)) * time.Minute)
	r.servers[2].setClock(-direction * time.Duration(2+r.random.IntN(9)) * time.Minute)
}

// pauseAt freezes a server that PostgreSQL shows to have the round's show locked, until the others have sold that show again.
func pauseAt(at moment) func(*round) {
	return func(r *round) {
		s := r.anyServer()
		for range 100 {
			release := s.proxy.catch(r.t, at)
			s.signal(syscall.SIGSTOP)
			pausedAt := time.Now()
			locked := r.postgres.primary.says(`SELECT true FROM show_heads JOIN pg_stat_activity ON backend_xid = show_heads.xmax
				WHERE show_id = $1 AND application_name = $2`, int64(r.show), s.name)
			if locked {
				r.expectSales(pausedAt, slices.DeleteFunc(slices.Clone(r.servers), func(other *server) bool { return other == s }))
			}
			s.signal(syscall.SIGCONT)
			if release(false); locked {
				return
			}
		}
		r.t.Fatal("the server was never caught with the show's lock")
	}
}

func restartPostgres(signal syscall.Signal) func(*round) {
	return func(r *round) {
		must(r.t, r.postgres.primary.stop(signal))
		r.postgres.start(r.postgres.primary)
	}
}
