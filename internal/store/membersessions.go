package store

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// BeginMemberSession stores a session.
func (t SignInTx) BeginMemberSession(ctx context.Context, id, member string, expires time.Time) error {
	_, err := t.tx.Exec(ctx, "INSERT INTO member_sessions VALUES ($1, $2, $3)", id, member, expires.UnixMicro())
	return err
}

// HasMemberSession comes before a member's holds, so it does not wait behind searches.
func (s *Store) HasMemberSession(ctx context.Context, id string) (bool, error) {
	tx, err := s.db.Begin(ctx, sqldb.Snapshot)
	if err != nil {
		return false, err
	}
	defer tx.Rollback()
	return sqldb.Get(ctx, tx, []any{new(string)}, "SELECT id FROM member_sessions WHERE id = $1", id)
}

// EndMemberSessions removes all of a member's, and the code that is left over if their address signed in by a link.
func (s *Store) EndMemberSessions(ctx context.Context, member, email string) error {
	return sqldb.Transact(ctx, s.db, sqldb.Write, func(tx sqldb.Tx) error {
		if _, err := tx.Exec(ctx, "DELETE FROM sign_ins WHERE email = $1 AND link = ''", email); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, "DELETE FROM member_sessions WHERE member = $1", member)
		return err
	})
}

// ForgetMemberSessions removes those that have expired.
func (s *Store) ForgetMemberSessions(ctx context.Context, now time.Time) error {
	_, err := s.exec(ctx, "DELETE FROM member_sessions WHERE expires_at <= $1", now.UnixMicro())
	return err
}
