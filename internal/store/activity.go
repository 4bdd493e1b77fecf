package store

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/usher-cinema/usher/catalog"
)

// ActivityRecord is one thing that a member of staff did.
type ActivityRecord struct {
	At time.Time
	// Number tells apart the entries of one instant.
	Number          int64
	Member, Cinema  catalog.ID
	Action, Outcome string
}

// AddActivity stores an entry, and gives it its Number.
func (s *Store) AddActivity(ctx context.Context, a *ActivityRecord) error {
	a.Number = rand.Int64()
	_, err := s.exec(ctx, "INSERT INTO activity VALUES ($1, $2, $3, $4, $5, $6)",
		a.At.UnixMicro(), a.Number, int64(a.Member), int64(a.Cinema), a.Action, a.Outcome)
	return err
}

// EndActivity stores an entry's outcome.
func (s *Store) EndActivity(ctx context.Context, a *ActivityRecord) error {
	_, err := s.exec(ctx, "UPDATE activity SET outcome = $3 WHERE at = $1 AND number = $2", a.At.UnixMicro(), a.Number, a.Outcome)
	return err
}
