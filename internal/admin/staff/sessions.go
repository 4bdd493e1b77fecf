package staff

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/staffstore"
)

const (
	// sessionLifetime covers the longest shift.
	sessionLifetime = 16 * time.Hour
	// recently is how long a password counts as just typed.
	recently = 5 * time.Minute
	// maxSessionsListed bounds a page, and not the sessions.
	maxSessionsListed = 100
)

var errSignedOut = fault.New(fault.Unauthorized, "please sign in")

// Session is what a browser gets for signing in. Only its token's digest is stored.
type Session struct {
	Token     string
	ExpiresAt time.Time
	// Device is for the browser to keep, and to give in its next [Credentials].
	Device string
	// Challenge takes the place of Token and Device while a code is still needed: see [Service.AnswerChallenge].
	Challenge string
	// OfferFactor is set the first time that a member signs in without a second factor.
	OfferFactor bool
}

// beginSession also stores the member.
func (s *Service) beginSession(ctx context.Context, tx *staffstore.Tx, r staffstore.MemberRecord, c Credentials) (Session, error) {
	now := s.now()
	session := Session{
		Token: rand.Text(), ExpiresAt: now.Add(sessionLifetime), Device: s.addToDevice(c.Device, r),
		OfferFactor: !r.Factor.Offered && r.Factor.Secret == "",
	}
	r.Factor.Offered = true
	if err := tx.Put(ctx, r); err != nil {
		return Session{}, err
	}
	return session, tx.AddSession(ctx, staffstore.SessionRecord{
		Digest: digest(session.Token), Member: r.ID, StartedAt: now, ExpiresAt: session.ExpiresAt,
		Browser: browserName(c.UserAgent), Network: c.Client,
	})
}

// setPassword ends every other way into the account, and begins a session.
func (s *Service) setPassword(ctx context.Context, tx *staffstore.Tx, r staffstore.MemberRecord, hash string, c Credentials,
) (Session, error) {
	r.Password = hash
	if err := tx.EndLinksFor(ctx, r.ID); err != nil {
		return Session{}, err
	}
	if err := tx.EndSessions(ctx, r.ID); err != nil {
		return Session{}, err
	}
	return s.beginSession(ctx, tx, r, c)
}

// Visit is a session as one request finds it.
type Visit struct {
	Member Member
	// FactorRequired is set if the member's role must have a second factor.
	FactorRequired bool
	// Confirmed is set if the password has just been typed again, and New if the session has just begun.
	Confirmed, New bool

	token  string
	stored staffstore.SignedIn
}

// MustEnrol reports whether the member may do nothing until they have a second factor.
func (v Visit) MustEnrol() bool { return v.FactorRequired && !v.Member.HasFactor }

// Visit finds the session that a token belongs to, even that of a member who must enrol.
func (s *Service) Visit(ctx context.Context, token string) (Visit, error) {
	in, err := s.store.SignedIn(ctx, digest(token), s.now())
	if err != nil {
		return Visit{}, err
	}
	return s.visit(token, in)
}

func (s *Service) visit(token string, in staffstore.SignedIn) (Visit, error) {
	if in.Member.ID == 0 || in.Member.Disabled {
		return Visit{}, errSignedOut
	}
	m, now := member(in.Member), s.now()
	return Visit{
		Member: m, FactorRequired: m.Is(Role(in.FactorRole)),
		Confirmed: now.Before(in.Session.ConfirmedUntil), New: now.Sub(in.Session.StartedAt) < recently,
		token: token, stored: in,
	}, nil
}

// asVisitor goes by the session as it is under the lock, where it may have been ended.
func (s *Service) asVisitor(ctx context.Context, v Visit, work func(*staffstore.Tx, Visit) error) error {
	return s.store.Edit(ctx, func(tx *staffstore.Tx) error {
		in, err := tx.SignedIn(ctx, digest(v.token), s.now())
		if err != nil {
			return err
		}
		current, err := s.visit(v.token, in)
		if err != nil {
			return err
		}
		return work(tx, current)
	})
}

// Authenticate returns the member, as they now stand, that a session's token belongs to.
func (s *Service) Authenticate(ctx context.Context, token string) (Member, error) {
	v, err := s.Visit(ctx, token)
	if v.MustEnrol() {
		return Member{}, errSignedOut
	}
	return v.Member, err
}

// SessionSummary lets a member recognize a session.
type SessionSummary struct {
	// ID names it to [Service.EndSession], and opens nothing.
	ID        string
	StartedAt time.Time
	// Browser is empty if it is not known.
	Browser string
	// Current is the visit's own session. OtherNetwork is set for one that began at another network address than that.
	Current, OtherNetwork bool
}

// Sessions lists the visitor's, newest first.
func (s *Service) Sessions(ctx context.Context, v Visit) (sessions []SessionSummary, err error) {
	own := v.stored.Session
	records, err := s.store.Sessions(ctx, v.Member.ID, s.now(), maxSessionsListed)
	for _, r := range records {
		sessions = append(sessions, SessionSummary{
			ID: hex.EncodeToString(r.Digest), StartedAt: r.StartedAt, Browser: r.Browser,
			Current: bytes.Equal(r.Digest, own.Digest), OtherNetwork: r.Network != own.Network && r.Network != "" && own.Network != "",
		})
	}
	return sessions, err
}

// EndSession ends one of the visitor's sessions, unless it has ended already.
func (s *Service) EndSession(ctx context.Context, v Visit, id string) error {
	session, err := hex.DecodeString(id)
	if err != nil || len(session) != sha256.Size {
		return fault.New(fault.NotFound, "there is no such session")
	}
	return s.store.EndSession(ctx, v.Member.ID, session)
}

// EndOtherSessions signs the visitor out everywhere else.
func (s *Service) EndOtherSessions(ctx context.Context, v Visit) error {
	return s.asVisitor(ctx, v, func(tx *staffstore.Tx, v Visit) error { return tx.EndOtherSessions(ctx, v.stored.Session) })
}

// SignOut ends a session.
func (s *Service) SignOut(ctx context.Context, token string) error {
	return s.store.SignOut(ctx, digest(token))
}

// Prune removes the sessions, links and counts of wrong passwords that have expired.
func (s *Service) Prune(ctx context.Context) error { return s.store.DeleteExpired(ctx, s.now()) }

func digest(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
