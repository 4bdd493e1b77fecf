package store

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// StaffToken is a session or a link.
type StaffToken struct {
	Digest []byte
	// Member is 0 in a link that makes the first owner.
	Member    catalog.ID
	ExpiresAt time.Time
}

// AddSession stores a session.
func (t *StaffTx) AddSession(ctx context.Context, session StaffToken) error {
	_, err := t.tx.Exec(ctx, "INSERT INTO staff_sessions VALUES ($1, $2, $3)", session.Digest, int64(session.Member), session.ExpiresAt.UnixMicro())
	return err
}

// EndSessions signs a member out everywhere.
func (t *StaffTx) EndSessions(ctx context.Context, member catalog.ID) error {
	_, err := t.tx.Exec(ctx, "DELETE FROM staff_sessions WHERE member = $1", int64(member))
	return err
}

// EndStaffSession removes one session.
func (s *Store) EndStaffSession(ctx context.Context, digest []byte) error {
	_, err := s.exec(ctx, "DELETE FROM staff_sessions WHERE digest = $1", digest)
	return err
}

// AddLink stores a link. The issuer is 0 for the operator.
func (t *StaffTx) AddLink(ctx context.Context, link StaffToken, issuer catalog.ID) error {
	_, err := t.tx.Exec(ctx, "INSERT INTO staff_links VALUES ($1, $2, $3, $4)", link.Digest, int64(link.Member), int64(issuer), link.ExpiresAt.UnixMicro())
	return err
}

// EndLinksFor removes the links that set a member's password.
func (t *StaffTx) EndLinksFor(ctx context.Context, member catalog.ID) error {
	_, err := t.tx.Exec(ctx, "DELETE FROM staff_links WHERE member = $1", int64(member))
	return err
}

// EndLinksBy removes the links that a member has made.
func (t *StaffTx) EndLinksBy(ctx context.Context, issuer catalog.ID) error {
	_, err := t.tx.Exec(ctx, "DELETE FROM staff_links WHERE issuer = $1", int64(issuer))
	return err
}

// LinkIssuer returns who made a link, and whether it still works.
func (t *StaffTx) LinkIssuer(ctx context.Context, digest []byte, now time.Time) (catalog.ID, bool, error) {
	return readLink(ctx, t.tx, "issuer", digest, now)
}

// StaffLink returns whom a link is for, and whether it still works.
func (s *Store) StaffLink(ctx context.Context, digest []byte, now time.Time) (catalog.ID, bool, error) {
	return readLink(ctx, s.db, "member", digest, now)
}

func readLink(ctx context.Context, r sqldb.Reader, column string, digest []byte, now time.Time) (id catalog.ID, live bool, err error) {
	live, err = sqldb.Get(ctx, r, []any{&id}, "SELECT "+column+" FROM staff_links WHERE digest = $1 AND expires_at > $2", digest, now.UnixMicro())
	return id, live, err
}

// ForgetStaffAccess removes the sessions, links and counts of tries that have expired.
func (s *Store) ForgetStaffAccess(ctx context.Context, now time.Time) error {
	for _, table := range []string{"staff_sessions", "staff_links", "staff_tries", "submissions"} {
		if _, err := s.exec(ctx, "DELETE FROM "+table+" WHERE expires_at <= $1", now.UnixMicro()); err != nil {
			return err
		}
	}
	return nil
}
