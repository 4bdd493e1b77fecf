package staffstore

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// SessionRecord is a stored session.
type SessionRecord struct {
	Digest               []byte
	Member               catalog.ID
	StartedAt, ExpiresAt time.Time
	// ConfirmedUntil is when the password, once typed again, stops counting.
	ConfirmedUntil time.Time
	// Browser is a name for people, and Network a digest of the address that signed in.
	Browser, Network string
}

const sessionColumns = "digest, member, started_at, expires_at, confirmed_until, browser, network"

// scanSession reads the session's columns, and any that follow them.
func scanSession(row sqldb.Row, s *SessionRecord, rest ...any) error {
	var started, expires, confirmed int64
	err := sqldb.Scan(row, append([]any{&s.Digest, &s.Member, &started, &expires, &confirmed, &s.Browser, &s.Network}, rest...)...)
	s.StartedAt, s.ExpiresAt, s.ConfirmedUntil = time.UnixMicro(started), time.UnixMicro(expires), time.UnixMicro(confirmed)
	return err
}

// SignedIn is all that a request needs to know of its session.
type SignedIn struct {
	Session SessionRecord
	Member  MemberRecord
	// FactorRole is as in [Queries.FactorRole].
	FactorRole string
}

// SignedIn returns the zero value for a session that has ended.
func (q Queries) SignedIn(ctx context.Context, digest []byte, now time.Time) (SignedIn, error) {
	return signedIn(ctx, q.db, digest, now)
}

// SignedIn is [Queries.SignedIn] under the lock.
func (t *Tx) SignedIn(ctx context.Context, digest []byte, now time.Time) (SignedIn, error) {
	return signedIn(ctx, t.tx, digest, now)
}

func signedIn(ctx context.Context, r sqldb.Reader, digest []byte, now time.Time) (in SignedIn, err error) {
	scan := func(row sqldb.Row) error {
		return scanSession(row, &in.Session, append(in.Member.fields(), &in.FactorRole)...)
	}
	err = r.Query(ctx, scan, "SELECT "+sessionColumns+", "+memberColumns+", coalesce(("+selectFactorRole+"), '')"+
		" FROM staff_sessions JOIN staff ON id = member WHERE digest = $1 AND expires_at > $2", digest, now.UnixMicro())
	return in, err
}

// Sessions lists a member's, newest first.
func (q Queries) Sessions(ctx context.Context, member catalog.ID, now time.Time, limit int) ([]SessionRecord, error) {
	scan := func(row sqldb.Row, s *SessionRecord) error { return scanSession(row, s) }
	return sqldb.List(ctx, q.db, scan, "SELECT "+sessionColumns+` FROM staff_sessions
		WHERE member = $1 AND expires_at > $2 ORDER BY started_at DESC, digest LIMIT $3`, int64(member), now.UnixMicro(), int64(limit))
}

// AddSession stores a session.
func (t *Tx) AddSession(ctx context.Context, s SessionRecord) error {
	return sqldb.RunIn(ctx, t.tx, "INSERT INTO staff_sessions ("+sessionColumns+") VALUES ($1, $2, $3, $4, $5, $6, $7)", s.Digest,
		int64(s.Member), sqldb.Micros(s.StartedAt), s.ExpiresAt.UnixMicro(), sqldb.Micros(s.ConfirmedUntil), s.Browser, s.Network)
}

// ConfirmSession sets a session's ConfirmedUntil.
func (t *Tx) ConfirmSession(ctx context.Context, digest []byte, until time.Time) error {
	return sqldb.RunIn(ctx, t.tx, "UPDATE staff_sessions SET confirmed_until = $2 WHERE digest = $1", digest, until.UnixMicro())
}

// EndSessions signs a member out everywhere.
func (t *Tx) EndSessions(ctx context.Context, member catalog.ID) error {
	return sqldb.RunIn(ctx, t.tx, "DELETE FROM staff_sessions WHERE member = $1", int64(member))
}

// EndOtherSessions signs a member out everywhere but in one session.
func (t *Tx) EndOtherSessions(ctx context.Context, kept SessionRecord) error {
	return sqldb.RunIn(ctx, t.tx, "DELETE FROM staff_sessions WHERE member = $1 AND digest <> $2", int64(kept.Member), kept.Digest)
}

// EndSession removes one session, if it is that member's.
func (q Queries) EndSession(ctx context.Context, member catalog.ID, digest []byte) error {
	return sqldb.Run(ctx, q.db, "DELETE FROM staff_sessions WHERE member = $1 AND digest = $2", int64(member), digest)
}

// SignOut removes one session.
func (q Queries) SignOut(ctx context.Context, digest []byte) error {
	return sqldb.Run(ctx, q.db, "DELETE FROM staff_sessions WHERE digest = $1", digest)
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
