package engine_test

import (
	"context"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
)

// These tests are for PostgreSQL alone: SQLite has one lock for all shows.

// lock takes a show's lock on another connection, as a server that has frozen would keep it.
func (r *rig) lock(show catalog.ID) (free func()) {
	r.Helper()
	return r.lockRows("SELECT 1 FROM show_heads WHERE show_id = $1 FOR UPDATE", int64(show))
}

func (r *rig) lockRows(sql string, args ...any) (free func()) {
	r.Helper()
	conn, err := pgx.Connect(r.Context(), r.Location)
	if err != nil {
		r.Fatal(err)
	}
	free = sync.OnceFunc(func() { conn.Close(context.Background()) })
	r.Cleanup(free)
	if _, err := conn.Exec(r.Context(), "BEGIN"); err != nil {
		r.Fatal(err)
	}
	if _, err := conn.Exec(r.Context(), sql, args...); err != nil {
		r.Fatal(err)
	}
	return free
}

// lockWaits signals each time that a lane sets out to wait for a show's lock.
func (r *rig) lockWaits() <-chan struct{} {
	waits := make(chan struct{}, 100)
	r.db.Tap(func(call testengine.Call, proceed func() error) error {
		if call.Kind == testengine.Query && call.Lock == testengine.WaitsForLock {
			waits <- struct{}{}
		}
		return proceed()
	})
	return waits
}

func TestALockedShowStallsNoOtherAndIsServedInOrderOnceFreed(t *testing.T) {
	t.Parallel()
	r := newRig(t, testdb.Postgres(t), engine.Options{})
	free := r.lock(r.Evening)
	tasks := r.together(hold(r.Evening, "A1"), hold(r.Matinee, "B1"))
	r.expectAnswers(tasks[1:], "B1")
	later := r.submit(hold(r.Evening, "A1"), hold(r.Evening, "A2"))
	r.expectAnswer(hold(r.Matinee, "B2"), "B2")
	testkit.Equal(t, "whether the locked show has answered", tasks[0].Answered(), false)

	free()
	r.expectAnswers(tasks[:1], "A1")
	r.expectAnswers(later, "seats-taken, A2")
	r.expectAnswer(hold(r.Evening, "A3"), "A3")
	r.expectStored("A1 A2 A3 B1 B2")
}

func TestALaneThatTakesTurnsWithOtherServersStillGetsPastALockedShow(t *testing.T) {
	t.Parallel()
	r := newRig(t, testdb.Postgres(t), engine.Options{})
	free := r.lockRows("SELECT 1 FROM show_heads FOR UPDATE")
	waits := r.lockWaits()
	tasks := r.together(hold(r.Evening, "A1"), hold(r.Matinee, "B1"))
	<-waits
	free()
	r.expectAnswers(tasks, "A1, B1")

	others := r.Import("", "city,cinema,screen,movie,start,minutes\nPune,Regal,1,A,2031-01-24 14:00,90\nPune,Regal,1,A,2031-01-24 19:00,90")
	free = r.lock(others[0])
	tasks = r.together(hold(others[0], "A1"), hold(others[1], "A2"))
	r.expectAnswers(tasks[1:], "A2")
	testkit.Equal(t, "whether the locked show has answered", tasks[0].Answered(), false)
	free()
	r.expectAnswers(tasks[:1], "A1")
}

func TestALockedCouponStallsOnlyTheShowsThatUseIt(t *testing.T) {
	t.Parallel()
	r := newRig(t, testdb.Postgres(t), engine.Options{})
	r.Import("[[coupon]]\ncode = 'FEW'\npercent = 10\nuses = 5", "")
	withCoupon := func(seat string) command {
		return holdFor("", r.Evening, booking.Request{Seats: []string{seat}, Coupon: new("FEW")})
	}
	r.expectAnswer(withCoupon("A1"), "A1")
	free := r.lockRows("SELECT 1 FROM allowances FOR UPDATE")
	tasks := r.together(withCoupon("A2"), hold(r.Matinee, "B1"))
	r.expectAnswers(tasks[1:], "B1")
	testkit.Equal(t, "whether the hold with the coupon has its answer", tasks[0].Answered(), false)
	free()
	r.expectAnswers(tasks[:1], "A2")
}

func TestALockedShowStillGivesRefusals(t *testing.T) {
	t.Parallel()
	r := newRig(t, testdb.Postgres(t), engine.Options{})
	r.expectAnswer(hold(r.Evening, "A1"), "A1")
	r.lock(r.Evening)
	r.expectAnswer(hold(r.Evening, "A1"), "seats-taken")
}

func TestARushOnALockedShowLeavesRoomInTheQueueForOtherShows(t *testing.T) {
	t.Parallel()
	r := newRig(t, testdb.Postgres(t), engine.Options{MaxQueue: 4})
	free, waits := r.lock(r.Evening), r.lockWaits()
	rush := r.submit(hold(r.Evening, "A1"))
	<-waits
	for _, seat := range []string{"B1", "B2", "B3", "B4", "B5", "B6"} {
		rush = append(rush, engine.Submit(t.Context(), r.Engine, hold(r.Evening, "A1")))
		r.expectAnswer(hold(r.Matinee, seat), seat)
	}
	free()
	r.expectAnswers(rush, "A1, seats-taken, seats-taken, seats-taken, seats-taken, unavailable, unavailable")
}

func TestCloseWaitsForTheCommandsOfALockedShow(t *testing.T) {
	t.Parallel()
	r := newRig(t, testdb.Postgres(t), engine.Options{})
	free, waits := r.lock(r.Evening), r.lockWaits()
	task := engine.Submit(t.Context(), r.Engine, hold(r.Evening, "A1"))
	<-waits
	resume := r.stall()
	go func() {
		r.Engine.AwaitClosing()
		resume()
		free()
	}()
	r.Engine.Close()
	testkit.Equal(t, "whether the command was answered by then", task.Answered(), true)
	r.expectStored("A1")
}

func TestShowsThatStayLockedCannotTakeEverySideLane(t *testing.T) {
	t.Parallel()
	r := newRig(t, testdb.Postgres(t), engine.Options{})
	r.Import("[[coupon]]\ncode = 'FEW'\npercent = 10\nuses = 5", "")
	stuck := r.moreShows(9)
	free := r.lockRows("SELECT 1 FROM show_heads WHERE show_id <> ALL($1) FOR UPDATE", []int64{int64(r.Evening), int64(r.Matinee)})
	waits := r.lockWaits()
	var waiting []task
	for _, show := range stuck {
		waiting = append(waiting, engine.Submit(t.Context(), r.Engine, hold(show, "A1")))
	}
	for range 6 {
		<-waits
	}
	r.db.Tap(nil)

	// A coupon always sends its show to a side lane.
	r.expectAnswer(holdFor("", r.Evening, booking.Request{Seats: []string{"A2"}, Coupon: new("FEW")}), "A2")
	for _, task := range waiting {
		testkit.Equal(t, "whether a locked show has answered", task.Answered(), false)
	}
	later := r.submit(hold(stuck[8], "A1"))
	free()
	r.expectAnswers(append(waiting, later...), "A1, A1, A1, A1, A1, A1, A1, A1, A1, seats-taken")
}
