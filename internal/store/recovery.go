package store

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// RecoverySetting has a [Recovery] as JSON, in a database that has been restored.
const RecoverySetting = "restore/recovery"

// Recovery is what is left to do after the last restore.
type Recovery struct {
	TakenAt    time.Time `json:"taken_at"`
	RestoredAt time.Time `json:"restored_at"`
	// Reviewed is set once an owner has looked over the keys and staff.
	Reviewed bool `json:"reviewed"`
	// LostFrom is TakenAt or, if the search after an earlier restore had not ended, where that began.
	LostFrom time.Time `json:"lost_from"`
	// ServedAt is when the providers were first asked, by when the server that the data came from was off.
	ServedAt time.Time `json:"served_at,omitzero"`
	// SearchedAt is when the last search that worked began. Failure is why the one at TriedAt did not.
	SearchedAt time.Time `json:"searched_at,omitzero"`
	TriedAt    time.Time `json:"tried_at,omitzero"`
	Failure    string    `json:"failure,omitempty"`
}

// SearchLasts covers a day in which the lost server's pages can still be paid, and three in which a bank may approve that.
const SearchLasts = 4 * 24 * time.Hour

// Searching reports whether the providers may yet tell of lost payments.
func (r Recovery) Searching() bool {
	return !r.RestoredAt.IsZero() && (r.SearchedAt.IsZero() || r.SearchedAt.Sub(r.ServedAt) < SearchLasts)
}

// Recovery is zero for a database that was never restored.
func (s *Store) Recovery(ctx context.Context) (Recovery, error) { return readRecovery(ctx, s.db) }

func readRecovery(ctx context.Context, from sqldb.Reader) (r Recovery, err error) {
	var stored string
	if _, err := sqldb.Get(ctx, from, []any{&stored}, "SELECT value FROM settings WHERE name = $1", RecoverySetting); err != nil {
		return r, err
	}
	err = json.Unmarshal([]byte(cmp.Or(stored, "{}")), &r)
	return r, err
}

func beginRecovery(ctx context.Context, tx sqldb.Tx, takenAt, now time.Time) error {
	earlier, err := readRecovery(ctx, tx)
	if err != nil {
		return err
	}
	r := Recovery{TakenAt: takenAt, RestoredAt: now, LostFrom: takenAt}
	if earlier.Searching() {
		r.LostFrom = earlier.LostFrom
	}
	return tx.Apply(ctx, upsertSettings.Row(RecoverySetting, sqldb.JSON(&r)))
}
