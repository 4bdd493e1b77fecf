package load

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// Admitted buyers have connections of their own, so that their times are the server's and not the generator's.
	buyingConnections = 32
	longestRush       = 2 * time.Minute
	// Every fifth buyer walks away from a hold, and parties are of one to four.
	abandonsEvery, largestParty = 5, 4
)

// Rush is a crowd that goes through one show's waiting room until it is sold out.
type Rush struct {
	Server   Server
	Show     string
	Visitors []Visitor
	// Arrivals is the time over which they come, evenly.
	Arrivals time.Duration

	start   time.Time
	buyers  []buyer
	left    atomic.Int64
	soldOut atomic.Bool

	mu      sync.Mutex
	outcome Outcome
}

// Outcome is what the buyers of a rush saw.
type Outcome struct {
	Early, Admitted, Abandoned, Polls int
	Sold                              Totals
	// SoldOutAfter is counted from the first arrival.
	SoldOutAfter time.Duration
	// Waits has the time of each request for the seat map, a hold or a confirmation, the shortest first.
	Waits []time.Duration
}

// buyer is one visitor's way through the room. Its times are counted from the start of the rush.
type buyer struct {
	*Visitor
	index int
	// due is when the buyer asks next, and zero while it is asking or has gone.
	due atomic.Int64

	early       bool
	turn, polls int
	// The buyer's join was sent and answered at these times, it was last told to wait in
	// answer to a request sent at the third, and had its pass by the fourth.
	joinSent, joinAnswered, stillWaiting, admittedBy time.Duration
}

// Run fails on any answer that a buyer does not expect, and if admission has not kept its order.
func (r *Rush) Run(ctx context.Context) (Outcome, error) {
	r.buyers = make([]buyer, len(r.Visitors))
	for i := range r.buyers {
		b := &r.buyers[i]
		b.Visitor, b.index = &r.Visitors[i], i
		b.due.Store(1 + int64(r.Arrivals)*int64(i)/int64(len(r.buyers)))
	}
	r.left.Store(int64(len(r.buyers)))
	r.start = time.Now()

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	queuing, buying := make(chan *buyer, len(r.buyers)), make(chan *buyer, len(r.buyers))
	for range crowdConnections {
		group.Go(func() error {
			return r.serve(ctx, queuing, func(c *Client, b *buyer) error { return r.queue(c, b, buying) })
		})
	}
	for range buyingConnections {
		group.Go(func() error { return r.serve(ctx, buying, r.buy) })
	}
	group.Go(func() (err error) {
		err = r.schedule(ctx, queuing)
		if err == nil {
			stop()
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return Outcome{}, err
	}
	for i := range r.buyers {
		b := &r.buyers[i]
		r.outcome.Polls += b.polls
		if b.early {
			r.outcome.Early++
		}
		if b.admittedBy > 0 {
			r.outcome.Admitted++
		}
	}
	slices.Sort(r.outcome.Waits)
	return r.outcome, checkOrder(r.buyers)
}

func (r *Rush) now() time.Duration { return time.Since(r.start) }

// schedule sends each buyer when it was told to ask again. Once one has heard that
// the show is sold out, the rest ask at once, which only shortens the run.
func (r *Rush) schedule(ctx context.Context, queuing chan<- *buyer) error {
	for r.left.Load() > 0 {
		now, hurry := r.now(), r.soldOut.Load()
		if now > longestRush {
			return errors.New("the hall did not sell out in time")
		}
		for i := range r.buyers {
			b := &r.buyers[i]
			if due := b.due.Load(); due != 0 && (hurry || due <= int64(now)) {
				b.due.Store(0)
				queuing <- b
			}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(10 * time.Millisecond):
		}
	}
	return nil
}

// serve connects for its first buyer, as a server closes a connection that stays unused.
func (r *Rush) serve(ctx context.Context, buyers <-chan *buyer, act func(*Client, *buyer) error) error {
	var b *buyer
	next := func() bool {
		select {
		case <-ctx.Done():
			return false
		case b = <-buyers:
			return true
		}
	}
	if !next() {
		return nil
	}
	c, err := dial(r.Server, 0)
	if err != nil {
		return err
	}
	defer c.conn.Close()
	for err = c.conn.SetDeadline(time.Now().Add(longestRush)); err == nil; {
		err = act(c, b)
		if err == nil && !next() {
			return nil
		}
	}
	return err
}

func (r *Rush) queue(c *Client, b *buyer, buying chan<- *buyer) error {
	sent, joins, told := r.now(), b.Place == "", r.soldOut.Load()
	answer, err := b.queue(c, r.Show)
	if err != nil {
		return err
	}
	status, turn := textAfter(answer, `"status":"`), numberAfter(answer, `"turn":`)
	if joins {
		b.joinSent, b.joinAnswered, b.early = sent, r.now(), string(status) == "early"
	} else {
		b.polls++
	}
	switch {
	case string(status) == "sold-out":
		if !r.soldOut.Swap(true) {
			r.note(func(o *Outcome) { o.SoldOutAfter = r.now() })
		}
		r.left.Add(-1)
		return nil
	case told, b.turn > 0 && turn != b.turn:
		return unexpected(c, http.StatusOK, answer)
	case string(status) == "admitted":
		b.turn, b.pass = turn, string(textAfter(answer, `"pass":"`))
		if b.admittedBy == 0 {
			b.admittedBy = r.now()
		}
		buying <- b
		return nil
	case string(status) == "waiting":
		b.turn, b.stillWaiting = turn, sent
	case string(status) != "early":
		return unexpected(c, http.StatusOK, answer)
	}
	b.due.Store(int64(r.now() + time.Duration(numberAfter(answer, `"poll_after":`))*time.Second))
	return nil
}

// buy looks at the seats and holds the best, settling for fewer than its party if it must.
// A buyer who finds none keeps the pass, and looks again in a second.
func (r *Rush) buy(c *Client, b *buyer) error {
	c.Path, c.Body = join(c.Path, "/v1/shows/", r.Show, "/seats"), nil
	began := r.now()
	if _, err := c.expect(http.StatusOK, http.MethodGet, b.Visitor); err != nil {
		return err
	}
	r.timed(&began)
	for party := b.index%largestParty + 1; party > 0; party-- {
		c.Path, c.Body = join(c.Path, "/v1/shows/", r.Show, "/bookings"), join(c.Body, `{"count":`, strconv.Itoa(party), "}")
		status, answer, err := c.ask(http.MethodPost, b.Visitor)
		r.timed(&began)
		switch {
		case err != nil:
			return err
		case status == http.StatusConflict && bytes.Contains(answer, []byte("no-seats-together")):
			continue
		case status != http.StatusCreated:
			return unexpected(c, status, answer)
		case b.index%abandonsEvery == 0:
			r.note(func(o *Outcome) { o.Abandoned++ })
		default:
			err = confirm(c, uint64(b.index), answer)
			r.timed(&began)
			r.note(func(o *Outcome) { o.Sold = Totals{o.Sold.Seats + party, o.Sold.Payments + 1} })
		}
		r.left.Add(-1)
		return err
	}
	b.due.Store(int64(r.now() + time.Second))
	return nil
}

// timed records the request that has just been answered, and starts the time of the next.
func (r *Rush) timed(began *time.Duration) {
	now := r.now()
	r.note(func(o *Outcome) { o.Waits = append(o.Waits, now-*began) })
	*began = now
}

func (r *Rush) note(change func(*Outcome)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.outcome)
}

// checkOrder fails if what the buyers were told shows that one was put before another who had the better claim.
// It leaves out those who heard that the show was sold out before they heard their turn.
func checkOrder(buyers []buyer) error {
	var lastFirst []*buyer
	for i := range buyers {
		if buyers[i].turn > 0 {
			lastFirst = append(lastFirst, &buyers[i])
		}
	}
	slices.SortFunc(lastFirst, func(a, b *buyer) int { return cmp.Compare(b.turn, a.turn) })

	// These are about all the turns that come after the one in hand.
	firstJoined, firstAdmitted, anyEarly := time.Duration(math.MaxInt64), time.Duration(math.MaxInt64), false
	for i, b := range lastFirst {
		switch {
		case i > 0 && lastFirst[i-1].turn == b.turn:
			return fmt.Errorf("two buyers have turn %d", b.turn)
		case !b.early && (anyEarly || firstJoined < b.joinSent):
			return fmt.Errorf("turn %d went to a buyer who came after one with a later turn", b.turn)
		case firstAdmitted < b.stillWaiting:
			return fmt.Errorf("turn %d was told to wait after a later turn had been admitted", b.turn)
		}
		firstJoined, anyEarly = min(firstJoined, b.joinAnswered), anyEarly || b.early
		if b.admittedBy > 0 {
			firstAdmitted = min(firstAdmitted, b.admittedBy)
		}
	}
	return nil
}
