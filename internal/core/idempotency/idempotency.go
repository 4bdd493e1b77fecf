// Package idempotency recognises repeated requests that concern no show, whichever servers they reach.
// Those that concern one are recognised by the engine.
package idempotency

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/requeststore"
)

const (
	// answerLifetime is how long a form that is sent again counts as the same press of its button.
	answerLifetime = 2 * time.Minute
	// claimLease is how long a form waits for a server that died while handling it.
	claimLease = 9 * time.Second
	pollEvery  = 50 * time.Millisecond
)

// Service remembers requests.
type Service struct {
	Store  requeststore.Queries
	Now    func() time.Time
	Logger *slog.Logger
}

// RecordKey ties an idempotency key to a request, and fails with [rules.ErrMismatch] if the key is tied to another.
func (s *Service) RecordKey(ctx context.Context, r rules.Request) error {
	return s.Store.RecordKey(ctx, r, s.Now())
}

// ClaimForm returns the answer that a form was given, waiting for it if need be. If there is none, the caller
// handles the form, and must then call finish with its answer, or with nil to leave no trace.
func (s *Service) ClaimForm(ctx context.Context, id, sender []byte) (answer []byte, finish func(answer []byte), err error) {
	detached := context.WithoutCancel(ctx)
	for {
		answer, found, err := s.Store.SubmissionAnswer(ctx, id, s.Now())
		if err != nil || len(answer) > 0 {
			return answer, nil, err
		}
		if !found {
			claimed, err := s.Store.ClaimSubmission(detached, id, sender, s.Now(), s.Now().Add(claimLease))
			if err != nil {
				return nil, nil, err
			}
			if claimed {
				return nil, s.keepClaim(detached, id), nil
			}
		}
		select {
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		case <-time.After(pollEvery):
		}
	}
}

// keepClaim renews a claim until finish is called.
func (s *Service) keepClaim(ctx context.Context, id []byte) (finish func(answer []byte)) {
	done := make(chan struct{})
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(claimLease / 3):
				_ = s.Store.SaveSubmission(ctx, id, []byte{}, s.Now().Add(claimLease)) // there are two more tries before it lapses
			}
		}
	})
	return func(answer []byte) {
		close(done)
		renewing.Wait()
		var err error
		if answer != nil {
			err = s.Store.SaveSubmission(ctx, id, answer, s.Now().Add(answerLifetime))
		} else {
			err = s.Store.ReleaseSubmission(ctx, id)
		}
		if err != nil {
			s.Logger.Error("could not record the answer to a form", "error", err)
		}
	}
}
