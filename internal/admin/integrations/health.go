package integrations

import (
	"context"
	"sync"
	"time"

	"github.com/usher-cinema/usher/payment"
)

// verifyTimeout bounds how long a page waits to hear from the providers.
const verifyTimeout = 5 * time.Second

// noteTrial remembers how the trial of a service that was given at the start has ended. Any other is tried before it is stored.
func (s *Service) noteTrial(name string, outcome error) error {
	if s.Fixed.Providers[name] != nil || s.Fixed.Observers[name] != nil {
		s.trials.Store(name, outcome)
	}
	return outcome
}

// FailedTrial is why a service's last trial on this server failed, if it did.
func (s *Service) FailedTrial(name string) error {
	outcome, _ := s.trials.Load(name)
	err, _ := outcome.(error)
	return err
}

// BrokenAccounts asks each provider whether it accepts its keys. It names those that do not, or whose last trial failed.
func (s *Service) BrokenAccounts(ctx context.Context) map[string]error {
	ctx, cancel := context.WithTimeout(ctx, verifyTimeout)
	defer cancel()
	broken := map[string]error{}
	var asking sync.WaitGroup
	var mu sync.Mutex
	for name, provider := range s.InUse().Providers {
		asking.Go(func() {
			err := s.FailedTrial(name)
			if verifiable, ok := provider.(payment.Verifiable); ok && err == nil {
				err = verifiable.Verify(ctx)
			}
			mu.Lock()
			defer mu.Unlock()
			if err != nil {
				broken[name] = err
			}
		})
	}
	asking.Wait()
	return broken
}
