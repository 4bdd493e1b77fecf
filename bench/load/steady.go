package load

import (
	"context"
	"errors"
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
				if err := errors.Join(c.conn.SetDeadline(time.Now().Add(patience)), s.buy(c, attempt)); err != nil {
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
