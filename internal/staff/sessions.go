package staff

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

// sessionLifetime covers the longest shift.
const sessionLifetime = 16 * time.Hour

// Session is a member's being signed in. Only its token's digest is stored.
type Session struct {
	Token     string
	ExpiresAt time.Time
}

// Begin signs in a member who has proved who they are.
func (s *Service) Begin(ctx context.Context, member catalog.ID) (Session, error) {
	session := Session{rand.Text(), s.Now().Add(sessionLifetime)}
	return session, s.Store.AddStaffSession(ctx, digest(session.Token), member, session.ExpiresAt)
}

// Authenticate returns the member, as they now stand, that a session's token belongs to.
func (s *Service) Authenticate(ctx context.Context, token string) (Member, error) {
	found, err := s.Store.MemberInSession(ctx, digest(token), s.Now())
	if err != nil {
		return Member{}, err
	}
	if len(found) == 0 || found[0].Disabled {
		return Member{}, fault.New(fault.Unauthorized, "please sign in")
	}
	return member(found[0]), nil
}

func digest(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
