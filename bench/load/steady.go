package load

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// SteadyRate is the holds a second of a sale that goes on beside what is measured.
const SteadyRate = 200

const steadyConnections = 32

// Steadily makes holds at SteadyRate for as long as meanwhile runs. It tells held, from several goroutines,
// of each hold and of when that was due. Timing from then counts the holds that a stalled server kept from being sent.
func (s *Sale) Steadily(ctx context.Context, held func(pair int, due time.Time), meanwhile func() error) error {
	group, ctx := errgroup.WithContext(ctx)
	attempts, over := make(chan int), make(chan struct{})
	start, first := time.Now(), s.made
	due := func(attempt int) time.Time { return start.Add(time.Duration(attempt-first) * time.Second / SteadyRate) }
	for range steadyConnections {
		group.Go(func() error {
			c, err := dial(s.server, 0)
			if err != nil {
				return err
			}
			defer c.conn.Close()
			for attempt := range attempts {
				if err := errors.Join(c.conn.SetDeadline(time.Now().Add(answerTimeout)), s.buy(c, attempt)); err != nil {
					return err
				}
				held(int(s.wishes[attempt]), due(attempt))
			}
			return nil
		})
	}
	group.Go(func() error {
		defer close(attempts)
		for ; s.made < len(s.wishes); s.made++ {
			time.Sleep(time.Until(due(s.made)))
			select {
			case attempts <- s.made:
			case <-over:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return errors.New("the steady sale ran out of seats")
	})
	group.Go(func() error {
		defer close(over)
		return meanwhile()
	})
	return group.Wait()
}

const (
	// shortestSeat is fewer bytes than any seat takes in a map.
	shortestSeat = 80
	// countEvery says which maps have their seats counted, as that takes longer than serving one.
	countEvery = 32
)

// SteadyCrowd sells out one show after another.
var SteadyCrowd = Crowd{ShowsAtOnce: 1, Rivals: 1}

// Maps is readers of the seat map of a show, while a steady sale takes its seats. Both then go on to the next show.
type Maps struct {
	*Sale
	current atomic.Int64
	// held counts, by show, the seats that buyers have been told are theirs.
	held []atomic.Int64
	// read fetches a show's seats and, if asked, counts those taken and all.
	read func(c *Client, show string, n int, count bool) (taken, all int, err error)
}

// ShowsForMaps is how many shows last so long, with time to spare for the last answers of each run.
func ShowsForMaps(d time.Duration) int {
	return SteadyCrowd.Shows(int((2*d + answerTimeout).Seconds()) * SteadyRate)
}

// NewMaps prepares readers and buyers for the empty shows with these ids.
func NewMaps(crowd Crowd, server Server, shows []string) *Maps {
	return &Maps{Sale: NewSale(crowd, server, shows), held: make([]atomic.Int64, len(shows)), read: readMap}
}

// NewSeatPages is NewMaps for new visitors to the shop's seat page.
func NewSeatPages(crowd Crowd, server Server, shows []string) *Maps {
	m, visitors := NewMaps(crowd, server, shows), AnonymousVisitors(belowRush)
	m.read = func(c *Client, show string, n int, count bool) (taken, all int, err error) {
		c.Path, c.Body = join(c.Path, "/shows/", show), c.Body[:0]
		status, page, err := c.browse(http.MethodGet, &visitors[n%len(visitors)])
		if err == nil && (status != http.StatusOK || len(page) < SeatsPerShow) {
			err = unexpected(c, status, c.head)
		}
		if err != nil || !count {
			return 0, 0, err
		}
		page, err = c.unpack(page)
		return bytes.Count(page, []byte(" disabled")), bytes.Count(page, []byte(`name="seat"`)), err
	}
	return m
}

// Run times the reads. It fails on a map that is not whole, or lacks a hold that was answered before it was asked for.
func (m *Maps) Run(ctx context.Context, limits Limits) (result Result, err error) {
	err = m.Steadily(ctx, func(pair int, _ time.Time) {
		show := pair / m.crowd.pairsPerShow()
		m.held[show].Add(2)
		m.current.Store(int64(show))
	}, func() (err error) {
		result, err = Run(ctx, m.server, limits, m.look)
		return err
	})
	return result, err
}

func (m *Maps) look(c *Client, n int) error {
	show, count := m.current.Load(), n%countEvery == 0
	held := int(m.held[show].Load())
	taken, all, err := m.read(c, m.shows[show], n, count)
	if err == nil && count && (taken < held || all != SeatsPerShow) {
		return fmt.Errorf("%s has %d of %d seats held, after buyers were told of %d", c.Path, taken, all, held)
	}
	return err
}

func readMap(c *Client, show string, _ int, count bool) (taken, all int, err error) {
	c.Path = join(c.Path, "/v1/shows/", show, "/seats")
	status, answer, err := c.get()
	if err == nil && (status != http.StatusOK || len(answer) < SeatsPerShow*shortestSeat || string(textAfter(answer, `"show":"`)) != show) {
		err = unexpected(c, status, answer)
	}
	if err != nil || !count {
		return 0, 0, err
	}
	taken = bytes.Count(answer, []byte(`held"`))
	return taken, taken + bytes.Count(answer, []byte(`available"`)), nil
}
