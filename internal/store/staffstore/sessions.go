package staffstore

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Token is a session or a link.
type Token struct {
	Digest []byte
	// Member is 0 in a link that makes the first owner.
	Member    catalog.ID
	ExpiresAt time.Time
}

// AddSession stores a session.
func (t *Tx) AddSession(ctx context.Context, session Token) error {
	return sqldb.RunIn(ctx, t.tx,
		"INSERT INTO staff_sessions VALUES ($1, $2, $3)", session.Digest, int64(session.Member), session.ExpiresAt.UnixMicro())
}

// EndSessions signs a member out everywhere.
func (t *Tx) EndSessions(ctx context.Context, member catalog.ID) error {
	return sqldb.RunIn(ctx, t.tx, "DELETE FROM staff_sessions WHERE member = $1", int64(member))
}

// EndSession removes one session.
func (q Queries) EndSession(ctx context.Context, digest []byte) error {
	return sqldb.Run(ctx, q.db, "DELETE FROM staff_sessions WHERE digest = $1", digest)
}

// AddLink stores a link. The issuer is 0 for the operator.
func (t *Tx) AddLink(ctx context.Context, link Token, issuer catalog.ID) error {
	return sqldb.RunIn(ctx, t.tx, "INSERT INTO staff_links VALUES ($1, $2, $3, $4)",
		link.Digest, int64(link.Member), int64(issuer), link.ExpiresAt.UnixMicro())
}

// EndLinksFor removes the links that set a member's password.
func (t *Tx) EndLinksFor(ctx context.Context, member catalog.ID) error {
	return sqldb.RunIn(ctx, t.tx, "DELETE FROM staff_links WHERE member = $1", int64(member))
}

// EndLinksBy removes the links that a member has made.
func (t *Tx) EndLinksBy(ctx context.Context, issuer catalog.ID) error {
	return sqldb.RunIn(ctx, t.tx, "DELETE FROM staff_links WHERE issuer = $1", int64(issuer))
}

// LinkIssuer returns who made a link, and whether it still works.
func (t *Tx) LinkIssuer(ctx context.Context, digest []byte, now time.Time) (catalog.ID, bool, error) {
	return readLink(ctx, t.tx, "issuer", digest, now)
}

// LinkMember returns whom a link is for, and whether it still works.
func (q Queries) LinkMember(ctx context.Context, digest []byte, now time.Time) (catalog.ID, bool, error) {
	return readLink(ctx, q.db, "member", digest, now)
}

func readLink(ctx context.Context, r sqldb.Reader, column string, digest []byte, now time.Time) (id catalog.ID, live bool, err error) {
	live, err = sqldb.Get(ctx, r, []any{&id},
		"SELECT "+column+" FROM staff_links WHERE digest = $1 AND expires_at > $2", digest, now.UnixMicro())
	return id, live, err
}

// DeleteExpired removes the sessions, links and counts of tries that have expired.
func (q Queries) DeleteExpired(ctx context.Context, now time.Time) error {
	for _, table := range []string{"staff_sessions", "staff_links", "staff_tries", "submissions"} {
		if _, err := sqldb.Exec(ctx, q.db, "DELETE FROM "+table+" WHERE expires_at <= $1", now.UnixMicro()); err != nil {
			return err
		}
	}
	return nil
}
