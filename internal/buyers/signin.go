package buyers

import (
	"context"
	"crypto/hmac"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/names"
	"github.com/usher-cinema/usher/internal/store"
)

// With five guesses an hour at eight digits, a year of guessing has one chance in two thousand.
// The link outlives the guesses, so a stranger who wastes them does not lock the owner out.
var limits = store.SignInLimits{Mails: 5, Guesses: 5, Lifetime: 15 * time.Minute, Memory: time.Hour}

// CanSignIn reports whether there is a way to send mail, and an address for its link.
func (s *Service) CanSignIn() bool { return s.Mailer() != nil && s.PublicURL != "" }

// RequestSignIn has a link and a code mailed to an address. It never looks at bookings, so it cannot
// tell whether the address is known. An address that has had all its mails gets none, and no error says so.
func (s *Service) RequestSignIn(ctx context.Context, email string) error {
	if !s.CanSignIn() {
		return fault.New(fault.Forbidden, "nobody can sign in here, since this server sends no email or has no public URL")
	}
	email, err := normalize(email)
	if err != nil {
		return err
	}
	if err := s.Store.AskSignIn(ctx, email, randomID(), s.Now(), limits); err != nil {
		return err
	}
	s.Wake(store.SignInWorker)
	return nil
}

// SignInByLink takes the last part of a mailed link. That uses up the link and its code.
func (s *Service) SignInByLink(ctx context.Context, token string) (Session, error) {
	refusal := fault.New(fault.Unauthorized, "this link has been used or has expired: ask for a new one")
	challenge, genuine := s.Secret.Open("link", token)
	if !genuine {
		return Session{}, refusal
	}
	in, live, err := s.Store.LiveSignIn(ctx, challenge, s.Now(), limits)
	if err != nil {
		return Session{}, err
	}
	if !live {
		return Session{}, refusal
	}
	return s.use(ctx, challenge, in.Email, refusal)
}

// SignInByCode takes a mailed code, with any spaces. That uses up the code and its link.
func (s *Service) SignInByCode(ctx context.Context, email, code string) (Session, error) {
	refusal := fault.New(fault.Unauthorized, "this code is wrong, used or expired, or too many were tried: check it, or use the link in the email")
	email, err := normalize(email)
	if err != nil {
		return Session{}, err
	}
	challenge, err := s.Store.CountGuess(ctx, email, s.Now(), limits)
	if err != nil {
		return Session{}, err
	}
	if typed := strings.Join(strings.Fields(code), ""); challenge == "" || !hmac.Equal([]byte(typed), []byte(s.code(challenge))) {
		return Session{}, refusal
	}
	return s.use(ctx, challenge, email, refusal)
}

func (s *Service) use(ctx context.Context, challenge, email string, refusal error) (Session, error) {
	expires := s.Now().Add(SessionLifetime)
	first, err := s.Store.BeginMemberSession(ctx, challenge, s.member(email), expires)
	switch {
	case err != nil:
		return Session{}, err
	case !first:
		return Session{}, refusal
	}
	return s.issue(email, challenge, expires), nil
}

// Forget removes the addresses whose mails and guesses no longer count, and the sessions that have expired.
func (s *Service) Forget(ctx context.Context) error {
	return errors.Join(s.Store.ForgetSignIns(ctx, s.Now().Add(-limits.Memory)), s.Store.ForgetMemberSessions(ctx, s.Now()))
}

// The code and the link are made from the challenge whenever they are needed, so neither is stored.
func (s *Service) code(challenge string) string {
	return fmt.Sprintf("%08d", binary.BigEndian.Uint64(s.Secret.Sign("code", challenge))%1e8)
}

func (s *Service) link(challenge string) string {
	return s.PublicURL + "/sign-in/" + s.Secret.Seal("link", challenge)
}

// normalize gives the spelling that names the buyer. Mail goes to that same spelling,
// so that nobody signs in through a lookalike address which folds to somebody else's.
func normalize(email string) (string, error) {
	email, err := names.ParseEmail(email)
	return names.EmailKey(email), err
}
