// Package requeststore recognises repeated requests that concern no show: idempotency keys, and forms that are sent twice.
package requeststore

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Queries are the package's queries on one store.
type Queries struct{ db sqldb.DB }

// New returns the queries of a store.
func New(st *store.Store) Queries { return Queries{st.Fenced()} }

// RecordKey ties an idempotency key to a request that concerns no show, and fails
// with [rules.ErrMismatch] if the key is tied to another.
func (q Queries) RecordKey(ctx context.Context, r rules.Request, now time.Time) error {
	noted, err := sqldb.Exec(ctx, q.db, `INSERT INTO requests VALUES ($1, $2, $3)
		ON CONFLICT (key) DO UPDATE SET fingerprint = excluded.fingerprint, at = excluded.at
		WHERE requests.fingerprint = excluded.fingerprint OR requests.at < $4`,
		r.Key[:], r.Fingerprint[:], now.UnixMicro(), now.Add(-rules.KeyLifetime).UnixMicro())
	if err == nil && noted == 0 {
		return rules.ErrMismatch
	}
	return err
}

// SubmissionAnswer returns the answer to a form. It is empty while the form is being handled.
func (q Queries) SubmissionAnswer(ctx context.Context, id []byte, now time.Time) (answer []byte, found bool, err error) {
	found, err = sqldb.Get(ctx, q.db, []any{&answer},
		"SELECT answer FROM submissions WHERE id = $1 AND expires_at > $2", id, now.UnixMicro())
	return answer, found, err
}

// ClaimSubmission reports whether the caller is the one to handle a form. The sender's earlier answers
// are forgotten, since this form may undo what they report.
func (q Queries) ClaimSubmission(ctx context.Context, id, sender []byte, now, until time.Time) (claimed bool, err error) {
	err = sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		_, err := tx.Exec(ctx, `DELETE FROM submissions WHERE id IN (SELECT id FROM submissions
			WHERE expires_at <= $3 OR (sender = $2 AND id <> $1 AND length(answer) > 0) FOR UPDATE SKIP LOCKED)`,
			id, sender, now.UnixMicro())
		if err != nil {
			return err
		}
		added, err := tx.Exec(ctx,
			"INSERT INTO submissions VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING", id, sender, []byte{}, until.UnixMicro())
		claimed = added == 1
		return err
	})
	return claimed, err
}

// SaveSubmission stores the answer to a claimed form, or with an empty one renews the claim.
func (q Queries) SaveSubmission(ctx context.Context, id, answer []byte, until time.Time) error {
	return sqldb.Run(ctx, q.db, "UPDATE submissions SET answer = $2, expires_at = $3 WHERE id = $1", id, answer, until.UnixMicro())
}

// ReleaseSubmission lets a claimed form be handled again.
func (q Queries) ReleaseSubmission(ctx context.Context, id []byte) error {
	return sqldb.Run(ctx, q.db, "DELETE FROM submissions WHERE id = $1", id)
}
