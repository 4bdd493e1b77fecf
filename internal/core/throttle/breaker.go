package throttle

import (
	"context"
	"log/slog"
	"time"

	"github.com/sony/gobreaker/v2"
)

// BreakerCooldown is how long a service that has failed is left alone. Then one call tries it again.
const BreakerCooldown = 3 * time.Second

// Breaker guards the calls to one service.
type Breaker struct {
	// Timeout is how long a call may take.
	Timeout time.Duration
	circuit *gobreaker.CircuitBreaker[struct{}]
}

// NewBreaker returns a breaker that logs when the service of this name goes and comes.
func NewBreaker(name string, logger *slog.Logger) *Breaker {
	return &Breaker{100 * time.Millisecond, gobreaker.NewCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout:     BreakerCooldown,
		ReadyToTrip: func(c gobreaker.Counts) bool { return c.ConsecutiveFailures >= 3 },
		OnStateChange: func(_ string, from, to gobreaker.State) {
			if from == gobreaker.StateClosed {
				logger.Warn(name + " does not answer; sales go on without it")
			} else if to == gobreaker.StateClosed {
				logger.Info(name + " answers again")
			}
		},
	})}
}

// Try reports whether a call was made and succeeded. A client that hangs up says nothing
// about the service, so it does not end the call.
func (b *Breaker) Try(ctx context.Context, call func(context.Context) error) bool {
	_, err := b.circuit.Execute(func() (struct{}, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), b.Timeout)
		defer cancel()
		return struct{}{}, call(ctx)
	})
	return err == nil
}
