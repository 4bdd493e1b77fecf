package engine_test

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type (
	command = engine.Command[*booking.Booking]
	task    = *engine.Task[*booking.Booking]
)

// rig is an engine with one lane, on a database that the test can tap, and two shows.
type rig struct {
	*testapp.App
	db *testengine.DB
}

// onBoth runs a script on each database, and audits afterwards.
func onBoth(t *testing.T, o engine.Options, script func(*testing.T, *rig)) {
	t.Helper()
	testdb.Each(t, func(t *testing.T, location string) {
		r := newRig(t, location, o)
		script(t, r)
		r.db.Tap(nil)
		r.Audit()
	})
}

func newRig(t *testing.T, location string, o engine.Options) *rig {
	t.Helper()
	o.Lanes = cmp.Or(o.Lanes, 1)
	a, db := testapp.OpenTapped(t, location, new(testapp.Clock), app.Config{Engine: o})
	a.Regal("")
	return &rig{a, db}
}

func holdFor(buyer string, show catalog.ID, request booking.Request) command {
	return command{Show: show, Decide: func(s *rules.Show) (*booking.Booking, error) {
		return s.Hold(rules.Holder{Buyer: buyer}, &request)
	}}
}

func hold(show catalog.ID, seats ...string) command {
	return holdFor("", show, booking.Request{Seats: seats})
}

// anySeat would take another seat if it were carried out twice.
func anySeat(show catalog.ID) command { return holdFor("", show, booking.Request{Count: 1}) }

func urgent(c command) command {
	c.Urgent = true
	return c
}

// stall makes commands gather in the queue until resume is called or the test ends.
func (r *rig) stall() (resume func()) {
	resume = testengine.Stall(r.Engine, r.Matinee)
	r.Cleanup(resume)
	return resume
}

func (r *rig) submit(commands ...command) (tasks []task) {
	for _, c := range commands {
		tasks = append(tasks, engine.Submit(r.Context(), r.Engine, c))
	}
	return tasks
}

// together queues commands so that one batch can take them all.
func (r *rig) together(commands ...command) []task {
	defer r.stall()()
	return r.submit(commands...)
}

// expectAnswers waits for tasks. Each answer is the seats that are held, or the code of the refusal.
func (r *rig) expectAnswers(tasks []task, want string) {
	r.Helper()
	var answers []string
	for _, task := range tasks {
		answers = append(answers, describe(task.Wait(r.Context())))
	}
	testkit.Equal(r.TB, "the answers", strings.Join(answers, ", "), want)
}

func (r *rig) expectAnswer(c command, want string) {
	r.Helper()
	r.expectAnswers(r.submit(c), want)
}

func describe(b *booking.Booking, err error) string {
	if err != nil {
		return cmp.Or(string(fault.CodeOf(err)), err.Error())
	}
	return strings.Join(b.Seats, " ")
}

// expectStored looks, round any tap, at the seats that the database has as taken at any show.
func (r *rig) expectStored(want string) {
	r.Helper()
	scan := func(row sqldb.Row, seat *string) error { return row.Scan(seat) }
	seats, err := sqldb.List(r.Context(), r.db.Real, scan, "SELECT seat FROM show_seats ORDER BY seat")
	if err != nil {
		r.Fatal(err)
	}
	testkit.Equal(r.TB, "the stored seats", strings.Join(seats, " "), want)
}

func (r *rig) exec(sql string, args ...any) {
	r.Helper()
	err := sqldb.Transact(r.Context(), r.db.Real, sqldb.Write, func(tx sqldb.Tx) error {
		_, err := tx.Exec(r.Context(), sql, args...)
		return err
	})
	if err != nil {
		r.Fatal(err)
	}
}

// usage counts calls to the database.
type usage struct{ reads, locking, commits int }

func (u usage) String() string {
	return fmt.Sprintf("%d reads, %d calls in writing transactions, %d commits", u.reads, u.locking, u.commits)
}

// meter returns a function that gives the usage since it was last called.
func (r *rig) meter() func() usage {
	var mu sync.Mutex
	var used usage
	r.db.Tap(func(call testengine.Call, proceed func() error) error {
		mu.Lock()
		if call.Mode == sqldb.Write {
			used.locking++
		}
		switch call.Kind {
		case testengine.Query:
			used.reads++
		case testengine.Commit:
			used.commits++
		}
		mu.Unlock()
		return proceed()
	})
	return func() (since usage) {
		mu.Lock()
		defer mu.Unlock()
		since, used = used, usage{}
		return since
	}
}

// pauseCommit stops the next commit just before it is made. Reached is closed then, and resume lets it go on.
func (r *rig) pauseCommit() (reached <-chan struct{}, resume func()) {
	stopped, resumed := make(chan struct{}), make(chan struct{})
	stop := sync.OnceFunc(func() {
		close(stopped)
		<-resumed
	})
	r.db.Tap(func(call testengine.Call, proceed func() error) error {
		if call.Kind == testengine.Commit {
			stop()
		}
		return proceed()
	})
	resume = sync.OnceFunc(func() { close(resumed) })
	r.Cleanup(resume)
	return stopped, resume
}

func (r *rig) moreShows(count int) []catalog.ID {
	programme := "city,cinema,screen,movie,start\n"
	for day := range count {
		programme += fmt.Sprintf("Pune,Regal,1,Monsoon Café,2031-03-%02d 19:00\n", 1+day)
	}
	return r.Import("", programme)
}
