package store

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// SubmissionAnswer returns the answer to a form. It is empty while the form is being handled.
func (s *Store) SubmissionAnswer(ctx context.Context, id []byte, now time.Time) (answer []byte, found bool, err error) {
	found, err = sqldb.Get(ctx, s.db, []any{&answer}, "SELECT answer FROM submissions WHERE id = $1 AND expires_at > $2", id, now.UnixMicro())
	return answer, found, err
}

// ClaimSubmission reports whether the caller is the one to handle a form. The sender's earlier answers
// are forgotten, since this form may undo what they report.
func (s *Store) ClaimSubmission(ctx context.Context, id, sender []byte, now, until time.Time) (claimed bool, err error) {
	err = sqldb.Transact(ctx, s.db, sqldb.Write, func(tx sqldb.Tx) error {
		_, err := tx.Exec(ctx, `DELETE FROM submissions WHERE id IN (SELECT id FROM submissions
			WHERE expires_at <= $3 OR (sender = $2 AND id <> $1 AND length(answer) > 0) FOR UPDATE SKIP LOCKED)`, id, sender, now.UnixMicro())
		if err != nil {
			return err
		}
		added, err := tx.Exec(ctx, "INSERT INTO submissions VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING", id, sender, []byte{}, until.UnixMicro())
		claimed = added == 1
		return err
	})
	return claimed, err
}

// KeepSubmission stores the answer to a claimed form, or with an empty one renews the claim.
func (s *Store) KeepSubmission(ctx context.Context, id, answer []byte, until time.Time) error {
	_, err := s.exec(ctx, "UPDATE submissions SET answer = $2, expires_at = $3 WHERE id = $1", id, answer, until.UnixMicro())
	return err
}

// ReleaseSubmission lets a claimed form be handled again.
func (s *Store) ReleaseSubmission(ctx context.Context, id []byte) error {
	_, err := s.exec(ctx, "DELETE FROM submissions WHERE id = $1", id)
	return err
}
