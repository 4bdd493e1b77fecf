package sales_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
)

const (
	simulatedSeeds  = 2
	simulatedRounds = 100
)

// setup is a way of running the engine that must make no difference to its answers.
type setup struct {
	name    string
	options engine.Options
	// batched gives each round's commands to the engine at once, and not one after another.
	batched bool
}

var setups = []setup{
	{name: "one by one"},
	{name: "no batching or caching", options: engine.Options{Lanes: 1, MaxBatch: 1, CacheBytes: -1}, batched: true},
	{name: "batched", options: engine.Options{Lanes: 1}, batched: true},
}

func TestTheEngineAgreesWithTheModelWhateverItsSetupAndDatabase(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	for seed := range uint64(simulatedSeeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			var reference []string
			for _, setup := range setups {
				for name, database := range map[string]func(testing.TB) string{"sqlite": testdb.SQLite, "postgres": testdb.Postgres} {
					t.Run(setup.name+" on "+name, func(t *testing.T) {
						transcript := simulate(t, database(t), setup, seed)
						if reference == nil {
							reference = transcript
						}
						for i := range transcript {
							testkit.Equal(t, "an answer, beside that of the first setup", transcript[i], reference[i])
						}
					})
				}
			}
		})
	}
}

// simulation is two servers that sell two shows, and the model of each show.
type simulation struct {
	*rand.Rand
	t       *testing.T
	setup   setup
	servers [2]server
	shows   []catalog.ID
	models  map[catalog.ID]*modelShow
	// keyed has the commands that may be retried.
	keyed      []command
	transcript []string
	seen       map[string]bool
}

// command is one request, as the engine and as the model take it.
type command struct {
	show   catalog.ID
	caller access.Caller
	// text tells what is asked apart from everything else that can be.
	text string
	// urgent is set on the commands that a batch takes first.
	urgent bool
	// about is nil for a hold.
	about  *modelBooking
	engine func(context.Context, *sales.Service, access.Caller) (*booking.Booking, error)
	// model is given the seats that the engine answered with.
	model func(buyer string, chosen []string) verdict
}

func simulate(t *testing.T, location string, setup setup, seed uint64) []string {
	sim := &simulation{Rand: rand.New(rand.NewPCG(seed, 0)), t: t, setup: setup, models: map[catalog.ID]*modelShow{}, seen: map[string]bool{}}
	s := open(t, location, "", app.Config{Engine: setup.options})
	sim.shows = s.Import("", "city,cinema,screen,movie,start\nPune,Regal,1,Far Off,2033-01-20 19:00\nPune,Regal,1,Far Off,2033-01-21 19:00\n")
	payments := map[string]*modelPayment{}
	for _, show := range sim.shows {
		sim.models[show] = &modelShow{keys: map[string]modelKey{}, payments: payments}
	}
	sim.servers = [2]server{s, sim.start(s)}

	for range simulatedRounds {
		s := &sim.servers[sim.IntN(2)]
		if sim.IntN(25) == 0 {
			if err := s.Close(); err != nil {
				t.Fatal(err)
			}
			*s = sim.start(*s)
		}
		sim.moveClock(s.Clock)
		sim.round(*s)
	}
	sim.servers[0].Audit()
	for _, kind := range []string{
		string(booking.Pending), string(booking.Confirmed), string(booking.Cancelled), string(booking.Expired),
		string(fault.SeatsTaken), string(fault.NoSeatsTogether), string(fault.HoldExpired), string(fault.WrongAmount), string(fault.AlreadyPaid),
		string(fault.BookingCancelled), string(fault.PaymentConflict), string(fault.IdempotencyMismatch), string(fault.NotFound),
	} {
		if !sim.seen[kind] {
			t.Errorf("the simulation never came to the answer %s", kind)
		}
	}
	return sim.transcript
}

func (sim *simulation) start(s server) server {
	s.App = s.AnotherWith(app.Config{Engine: sim.setup.options})
	return s
}

// moveClock mostly goes in steps that land on deadlines, and now and then backwards or past the life of every key.
func (sim *simulation) moveClock(clock *testapp.Clock) {
	switch n := sim.IntN(40); {
	case n == 0:
		clock.Advance(8 * 24 * time.Hour)
	case n < 4:
		clock.Advance(-200 * time.Second)
	case n < 24:
		clock.Advance(time.Duration(1+sim.IntN(2)) * 50 * time.Second)
	}
}

// round runs a few commands on one server, and then compares one show's seat map.
func (sim *simulation) round(s server) {
	var urgent, others []command
	for range 1 + sim.IntN(8) {
		if c := sim.next(); c.urgent {
			urgent = append(urgent, c)
		} else {
			others = append(others, c)
		}
	}
	commands := slices.Concat(urgent, others) // the order in which a batch takes them
	answers, calls := make([]answer, len(commands)), make([]func(context.Context), len(commands))
	for i, c := range commands {
		calls[i] = func(ctx context.Context) { answers[i] = s.answer(c.engine(ctx, s.Sales, c.caller)) }
		if !sim.setup.batched {
			calls[i](sim.t.Context())
		}
	}
	if sim.setup.batched {
		testengine.Together(sim.t.Context(), s.Engine, s.Matinee, calls...)
	}
	for i, c := range commands {
		sim.compare(c, answers[i], s.Clock.Now())
	}

	s.show = sim.shows[sim.IntN(2)]
	m := sim.models[s.show]
	m.settle(s.Clock.Now())
	sim.agree(fmt.Sprintf("the seats of %s at version %d", s.show, s.version()), s.seatMap(), m.seatMap())
}

func (sim *simulation) compare(c command, a answer, now time.Time) {
	got, key := a.String(), ""
	sim.seen[got] = true
	var chosen []string
	if b := a.booking; b != nil {
		got, chosen = describeBooking(b.ID, b.Buyer, b.Status, b.Seats, b.Total, b.RefundDue, b.ExpiresAt), b.Seats
	}
	if c.caller.Key != "" {
		key = c.caller.Buyer + "/" + c.caller.Key
	}
	m := sim.models[c.show]
	m.settle(now)
	want := m.decide(key, c.text, func() verdict {
		if c.about != nil && c.about.buyer != c.caller.Buyer {
			return verdict{refusal: fault.NotFound}
		}
		return c.model(c.caller.Buyer, chosen)
	})
	if b := want.booking; b != nil && b.id == (booking.ID{}) && a.booking != nil {
		b.id = a.booking.ID
	}
	sim.agree(fmt.Sprintf("%s: %s at %s: %s, key %q", now.Format(time.Stamp), c.caller.Buyer, c.show, c.text, c.caller.Key), got, want.String())
}

func (sim *simulation) agree(what, got, want string) {
	sim.transcript = append(sim.transcript, what+" → "+got)
	if got != want {
		for _, line := range sim.transcript[max(0, len(sim.transcript)-40):] {
			sim.t.Log(line)
		}
		sim.t.Fatalf("the model says: %s", want)
	}
}

// next makes up a command: often with a key, sometimes a retry, and now and then by the wrong buyer or with a used key.
func (sim *simulation) next() command {
	if len(sim.keyed) > 0 && sim.IntN(8) == 0 {
		return recent(sim, sim.keyed, 20)
	}
	c := command{show: sim.shows[sim.IntN(2)], caller: []access.Caller{first, second, third}[sim.IntN(3)]}
	if m := sim.models[c.show]; len(m.bookings) == 0 || sim.IntN(5) < 2 {
		sim.hold(&c, m)
	} else {
		c.about = recent(sim, m.bookings, 6)
		if sim.IntN(10) > 0 {
			c.caller.Buyer = c.about.buyer
		}
		[]func(*command, *modelShow){sim.change, sim.cancel, sim.report, sim.report, sim.report}[sim.IntN(5)](&c, m)
	}
	if sim.IntN(2) == 0 {
		c.caller.Key = fmt.Sprint(sim.IntN(80))
		sim.keyed = append(sim.keyed, c)
	}
	return c
}

func recent[T any](sim *simulation, all []T, among int) T {
	return all[len(all)-1-sim.IntN(min(among, len(all)))]
}

func (sim *simulation) request() (r booking.Request) {
	if sim.IntN(3) == 0 {
		return booking.Request{Count: 1 + sim.IntN(4)}
	}
	for _, i := range sim.Perm(len(modelSeats))[:1+sim.IntN(3)] {
		r.Seats = append(r.Seats, modelSeats[i])
	}
	return r
}

func (sim *simulation) hold(c *command, m *modelShow) {
	r, show := sim.request(), c.show
	c.text = fmt.Sprint("hold ", r.Seats, r.Count)
	c.engine = func(ctx context.Context, s *sales.Service, c access.Caller) (*booking.Booking, error) {
		return s.Hold(ctx, c, show, &r)
	}
	c.model = func(buyer string, chosen []string) verdict { return m.hold(buyer, r, chosen) }
}

func (sim *simulation) change(c *command, m *modelShow) {
	r, b := sim.request(), c.about
	c.text = fmt.Sprint("change ", b.id, r.Seats, r.Count)
	c.engine = func(ctx context.Context, s *sales.Service, c access.Caller) (*booking.Booking, error) {
		return s.Change(ctx, c, b.id, &r)
	}
	c.model = func(_ string, chosen []string) verdict { return m.change(b, r, chosen) }
}

func (sim *simulation) cancel(c *command, _ *modelShow) {
	var r booking.Cancellation
	b, seat := c.about, ""
	if b.status == booking.Confirmed && sim.IntN(3) > 0 {
		seat = b.seats[sim.IntN(len(b.seats))]
		r.Seats = []string{seat}
	}
	c.text = fmt.Sprint("cancel ", b.id, r.Seats)
	c.engine = func(ctx context.Context, s *sales.Service, c access.Caller) (*booking.Booking, error) {
		return s.Cancel(ctx, c, b.id, r)
	}
	c.model = func(string, []string) verdict { return b.cancel(seat) }
}

func (sim *simulation) report(c *command, m *modelShow) {
	b, payer := c.about, c.about
	if others := sim.models[sim.shows[sim.IntN(2)]].bookings; len(others) > 0 && sim.IntN(5) == 0 {
		payer = recent(sim, others, 4)
	}
	r := booking.Report{ID: fmt.Sprint(payer.id, "/", sim.IntN(2))}
	r.Status = []booking.PaymentStatus{booking.PaymentPending, booking.PaymentFailed, booking.PaymentSuccess, booking.PaymentSuccess}[sim.IntN(4)]
	if r.Status == booking.PaymentSuccess {
		r.Amount = b.total - int64(sim.IntN(4)/3)
	}
	c.text, c.urgent = fmt.Sprint("report ", b.id, r), true
	c.engine = func(ctx context.Context, s *sales.Service, c access.Caller) (*booking.Booking, error) {
		return s.Confirm(ctx, c, b.id, r)
	}
	c.model = func(string, []string) verdict { return m.report(b, r) }
}
