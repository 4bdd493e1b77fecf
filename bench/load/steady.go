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
			c, err := dial(s.server)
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

var steadyCrowd = Crowd{ShowsAtOnce: 1, Rivals: 1}

// Maps is readers of the seat map of a show, while a steady sale takes its seats. Both then go on to the next show.
type Maps struct {
	*Sale
	current atomic.Int64
	// held counts, by show, the seats that buyers have been told are theirs.
	held []atomic.Int64
}

// ShowsForMaps is how many shows last so long, with time to spare for the last answers of each run.
func ShowsForMaps(d time.Duration) int {
	return steadyCrowd.Shows(int((2*d + answerTimeout).Seconds()) * SteadyRate)
}

// NewMaps prepares readers and buyers for the empty shows with these ids.
func NewMaps(server Server, shows []string) *Maps {
	return &Maps{Sale: NewSale(steadyCrowd, server, shows), held: make([]atomic.Int64, len(shows))}
}

// Run times the reads. It fails on a map that is not whole, or lacks a hold that was answered before it was asked for.
func (m *Maps) Run(ctx context.Context, limits Limits) (result Result, err error) {
	err = m.Steadily(ctx, func(pair int, _ time.Time) {
		show := pair / m.crowd.pairsPerShow()
		m.held[show].Add(2)
		m.current.Store(int64(show))
	}, func() (err error) {
		result, err = Run(ctx, m.server, limits, m.read)
		return err
	})
	return result, err
}

func (m *Maps) read(c *Client, n int) error {
	show := m.current.Load()
	held := int(m.held[show].Load())
	c.Path = join(c.Path, "/v1/shows/", m.shows[show], "/seats")
	status, answer, err := c.get()
	switch {
	case err != nil:
		return err
	case status != http.StatusOK || len(answer) < SeatsPerShow*shortestSeat || string(textAfter(answer, `"show":"`)) != m.shows[show]:
		return unexpected(c, status, answer[:min(len(answer), 300)])
	case n%countEvery != 0:
		return nil
	}
	taken, free := bytes.Count(answer, []byte(`held"`)), bytes.Count(answer, []byte(`available"`))
	if taken < held || taken+free != SeatsPerShow {
		return fmt.Errorf("%s has %d seats held and %d free, after buyers were told of %d", c.Path, taken, free, held)
	}
	return nil
}
