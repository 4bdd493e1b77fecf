package store

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/internal/core/rules"
)

// NoteRequest ties an idempotency key to a request that concerns no show, and fails
// with [rules.ErrMismatch] if the key is tied to another.
func (s *Store) NoteRequest(ctx context.Context, r rules.Request, now time.Time) error {
	noted, err := s.exec(ctx, `INSERT INTO requests VALUES ($1, $2, $3)
		ON CONFLICT (key) DO UPDATE SET fingerprint = excluded.fingerprint, at = excluded.at
		WHERE requests.fingerprint = excluded.fingerprint OR requests.at < $4`,
		r.Key[:], r.Fingerprint[:], now.UnixMicro(), now.Add(-rules.KeyLifetime).UnixMicro())
	if err == nil && noted == 0 {
		return rules.ErrMismatch
	}
	return err
}
