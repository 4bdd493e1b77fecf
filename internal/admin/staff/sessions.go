package staff

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/staffstore"
)

// sessionLifetime covers the longest shift.
const sessionLifetime = 16 * time.Hour

// Session is a member's being signed in. Only its token's digest is stored.
type Session struct {
	Token     string
	ExpiresAt time.Time
	// Device is for the browser to keep, and to give in its next [Credentials].
	Device string
}

func (s *Service) beginSession(ctx context.Context, tx *staffstore.Tx, r staffstore.MemberRecord, device string) (Session, error) {
	session := Session{rand.Text(), s.now().Add(sessionLifetime), s.addToDevice(device, r)}
	return session, tx.AddSession(ctx, staffstore.Token{Digest: digest(session.Token), Member: r.ID, ExpiresAt: session.ExpiresAt})
}

// setPassword ends every other way into the account, and begins a session.
func (s *Service) setPassword(ctx context.Context, tx *staffstore.Tx, r staffstore.MemberRecord, hash, device string,
) (Session, error) {
	r.Password = hash
	if err := tx.Put(ctx, r); err != nil {
		return Session{}, err
	}
	if err := tx.EndLinksFor(ctx, r.ID); err != nil {
		return Session{}, err
	}
	if err := tx.EndSessions(ctx, r.ID); err != nil {
		return Session{}, err
	}
	return s.beginSession(ctx, tx, r, device)
}

// Authenticate returns the member, as they now stand, that a session's token belongs to.
func (s *Service) Authenticate(ctx context.Context, token string) (Member, error) {
	r, err := s.store.MemberBySession(ctx, digest(token), s.now())
	if err != nil {
		return Member{}, err
	}
	if r.ID == 0 || r.Disabled {
		return Member{}, fault.New(fault.Unauthorized, "please sign in")
	}
	return member(r), nil
}

// SignOut ends a session.
func (s *Service) SignOut(ctx context.Context, token string) error {
	return s.store.EndSession(ctx, digest(token))
}

// Prune removes the sessions, links and counts of wrong passwords that have expired.
func (s *Service) Prune(ctx context.Context) error { return s.store.DeleteExpired(ctx, s.now()) }

func digest(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
