//go:build linux

package soak

import (
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

const (
	clients = 8
	// clientTimeout is shorter than a paused server keeps its lock, so that requests are given up while they are alive.
	clientTimeout = 2 * time.Second
)

// crowd is the clients of one show.
type crowd struct {
	*site
	show    catalog.ID
	leaving atomic.Bool
	gone    sync.WaitGroup
	numbers atomic.Int64
	// latest is the newest hold, which any client may act on.
	latest atomic.Pointer[claim]

	mu         sync.Mutex
	operations []*operation
	traffic    traffic
	// lastWin is when each server was asked for the latest hold that it granted.
	lastWin map[*server]time.Time
}

// claim is what a client knows of a booking.
type claim struct {
	number int
	*booking.Booking
}

func (s *site) gather(show catalog.ID, random *mathrand.Rand) *crowd {
	c := &crowd{site: s, show: show, traffic: traffic{}, lastWin: map[*server]time.Time{}}
	for range clients {
		b := &buyer{crowd: c, random: mathrand.New(mathrand.NewPCG(random.Uint64(), 0))}
		c.gone.Go(func() {
			for !c.leaving.Load() && s.t.Context().Err() == nil {
				b.act()
			}
		})
	}
	return c
}

// leave waits until no request is in doubt, and closes the history with a list of the show's bookings.
func (c *crowd) leave() *history {
	c.leaving.Store(true)
	c.gone.Wait()
	h := &history{operations: c.operations, listing: time.Now()}
	each(c.site, "/v1/bookings?show="+c.show.String(), func(b *booking.Booking) {
		h.bookings = append(h.bookings, b)
		if b.Status == booking.Expired {
			c.traffic[expiries]++
		}
	})
	h.listed = time.Now()
	return h
}

func (c *crowd) record(o *operation, on *server, retry bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.operations = append(c.operations, o)
	c.traffic.count(o, retry)
	if o.verb == hold && o.outcome == done && !retry && o.call.After(c.lastWin[on]) {
		c.lastWin[on] = o.call
	}
}

// sells reports whether each of some servers has granted a hold that was asked for after a time.
func (c *crowd) sells(since time.Time, servers []*server) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range servers {
		if !c.lastWin[s].After(since) {
			return false
		}
	}
	return true
}

func (c *crowd) seen(what string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.traffic[what]
}

// buyer is one client. Each of its attempts goes to any server.
type buyer struct {
	*crowd
	random *mathrand.Rand
	own    *claim
}

func (b *buyer) act() {
	roll := b.random.IntN(100)
	switch other := b.latest.Load(); {
	case roll < 5:
		b.ask(operation{verb: seatMap}, request{method: "GET", path: fmt.Sprintf("/v1/shows/%s/seats", b.show)})
	case roll < 8 && other != nil:
		b.do([]verb{confirm, cancel, look}[roll%3], other)
	case b.own == nil:
		b.hold()
	case roll < 30:
		b.do(look, b.own)
	case b.own.Status != booking.Pending, roll < 68:
		b.do(cancel, b.own)
	case roll < 94:
		b.do(confirm, b.own)
	case roll < 97:
		b.own = nil // and the hold lapses
	default:
		// The payment races with the deadline.
		time.Sleep(min(time.Until(b.own.ExpiresAt), shortHold) + time.Duration(b.random.IntN(4000)-2500)*time.Microsecond)
		b.do(confirm, b.own)
	}
}

func (b *buyer) hold() {
	o := operation{verb: hold, number: int(b.numbers.Add(1))}
	if b.random.IntN(3) == 0 {
		o.count = 1 + b.random.IntN(3)
	} else {
		for range 1 + b.random.IntN(3) {
			o.named |= 1 << b.random.IntN(seatCount)
		}
	}
	body := &booking.Request{Seats: o.named.ids(), Count: o.count, Name: new(strconv.Itoa(o.number))}
	if made := b.ask(o, request{"POST", fmt.Sprintf("/v1/shows/%s/bookings", b.show), rand.Text(), body}); made != nil {
		b.own = &claim{o.number, made}
		b.latest.Store(b.own)
	}
}

func (b *buyer) do(v verb, c *claim) {
	r := request{method: "GET", path: "/v1/bookings/" + c.ID.String()}
	if v != look {
		r = request{method: "POST", path: r.path + "/" + string(v), key: rand.Text()}
	}
	if v == confirm {
		r.body = &struct {
			Payment booking.Report `json:"payment"`
		}{booking.Report{ID: "for-" + c.ID.String(), Status: booking.PaymentSuccess, Amount: c.Total}}
	}
	if now := b.ask(operation{verb: v, number: c.number}, r); now != nil && c == b.own {
		b.own = (&claim{c.number, now})
		if !now.Live() {
			b.own = nil
		}
	}
}

// ask repeats a write under its key while the outcome is in doubt, and now and then one that has worked.
// One that certainly had no effect is dropped, as a repeat would hide it if it had.
func (b *buyer) ask(o operation, r request) (answer *booking.Booking) {
	for retry, inDoubt := false, false; b.t.Context().Err() == nil; retry = true {
		got, outcome := b.attempt(o, r, retry)
		if isUnknown(outcome) || hadNoEffect(outcome) {
			time.Sleep(10 * time.Millisecond)
			inDoubt = inDoubt || isUnknown(outcome) && r.key != ""
			if inDoubt {
				continue
			}
			break
		}
		answer, inDoubt = got, false
		if got == nil || r.key == "" || b.random.IntN(10) > 0 {
			break
		}
	}
	return answer
}

func (b *buyer) attempt(o operation, r request, retry bool) (got *booking.Booking, outcome fault.Code) {
	to := b.servers[b.random.IntN(len(b.servers))]
	var view booking.SeatMap
	var answer any = &got
	if o.verb == seatMap {
		answer = &view
	}
	o.call = time.Now()
	o.outcome = b.client.send(clientTimeout, to, r, answer)
	o.reply = time.Now()
	for _, seat := range view.Seats {
		switch seat.Status {
		case booking.Held:
			o.seats |= seatsOf([]string{seat.ID})
		case booking.Booked:
			o.booked |= seatsOf([]string{seat.ID})
		}
	}
	if got != nil {
		o.stage, o.seats = stageOf(got), seatsOf(got.Seats)
		b.ledger.acknowledge(got)
	}
	b.record(&o, to, retry)
	return got, o.outcome
}
