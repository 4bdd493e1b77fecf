package customers

import (
	"cmp"
	"context"
	"errors"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/walltime"
	"github.com/usher-cinema/usher/notify/sms"
)

// ErrSentAlready is the cause of refusing another message to an address or a number whose latest one still works.
var ErrSentAlready = errors.New("the address has had its messages")

// SignInRequest asks for a code: by text if it has a Phone, and otherwise by mail.
type SignInRequest struct {
	Email, Phone string
	// Channel is the buyer's choice for a text, if they made one.
	Channel sms.Channel
	// Client stands for the network that asks.
	Client string
	// Reserve, if set, is a hold that the mail's link offers to reserve for the counter.
	Reserve booking.ID
	// Adding is set if the code is for [Service.AddAddress], so that its mail has no link to sign in by.
	Adding bool
	// Language is the tag of the message's.
	Language string
}

// CanSignIn reports whether buyers can sign in, by mail or by phone.
func (s *Service) CanSignIn() bool { return s.CanMail() || s.CanText() }

// CanMail reports whether there is a way to send mail, and an address for its link.
func (s *Service) CanMail() bool { return s.Mailer() != nil && s.PublicURL != "" }

// RequestSignIn has a code texted, or mailed with a link. It never looks at bookings, so it cannot tell
// whether the address has any. A challenge that is still live is sent again, so that earlier messages stay valid.
func (s *Service) RequestSignIn(ctx context.Context, r SignInRequest) error {
	language, err := names.ParseLanguage(r.Language)
	r.Language = language
	switch {
	case err != nil:
		return err
	case r.Phone != "":
		return s.requestText(ctx, r)
	case !s.CanMail():
		return fault.New(fault.Forbidden, "nobody can sign in by email here, since this server sends no email or has no public URL")
	}
	email, err := normalize(r.Email)
	if err != nil {
		return err
	}
	now, fresh := s.Now(), randomID()
	err = s.Store.WriteSignIn(ctx, func(tx customerstore.Tx) error {
		in, err := tx.Begin(ctx, email, fresh)
		if err != nil {
			return err
		}
		if wait := min(waitFor(in.Mails, r.Client, now), in.AskedAt.Add(resendAfter).Sub(now)); wait > 0 {
			refusal := fault.New(fault.RateLimited,
				"no new message was sent, since this address has just had several. The latest still works: use that, or ask again in %s",
				walltime.Wait(wait))
			refusal.RetryAfter = wait
			return refusal.Because(ErrSentAlready)
		}
		if !isLive(in, now) {
			in.Challenge, in.Link = fresh, ""
		}
		in.Link, in.AskedAt = cmp.Or(in.Link, fresh), now
		in.Mails = append(recent(in.Mails, now), customerstore.SignInAttempt{Client: r.Client, At: now})
		if err := tx.Update(ctx, in); err != nil {
			return err
		}
		return tx.Send(ctx, customerstore.SignInWorker, mailSubject(in.Challenge, r), now)
	})
	if err == nil {
		s.Wake(customerstore.SignInWorker)
	}
	return err
}

// SignInByLink takes the last part of a mailed link, and uses that up. The code stays good,
// since mail apps open links in a browser other than the one that waits for the code.
func (s *Service) SignInByLink(ctx context.Context, token string) (session Session, err error) {
	refusal := fault.New(fault.Unauthorized, "this link has been used or has expired: ask for a new one")
	link, genuine := s.Secret.Open("link", token)
	if !genuine {
		return Session{}, refusal
	}
	err = s.Store.WriteSignIn(ctx, func(tx customerstore.Tx) error {
		in, err := tx.ByLink(ctx, link)
		if err != nil {
			return err
		}
		if !isLive(in, s.Now()) {
			return refusal
		}
		in.Link, in.SignInAttempts = "", customerstore.SignInAttempts{}
		if err := tx.Update(ctx, in); err != nil {
			return err
		}
		session, err = s.beginSession(ctx, tx, in.Address)
		return err
	})
	if err != nil {
		return Session{}, err
	}
	return session, nil
}

// SignInByCode takes a mailed code, with any spaces, from a client. That uses up the code and its link.
func (s *Service) SignInByCode(ctx context.Context, client, email, code string) (Session, error) {
	email, err := normalize(email)
	if err != nil {
		return Session{}, err
	}
	return s.signInWith(ctx, client, email, code)
}

func (s *Service) signInWith(ctx context.Context, client, address, code string) (session Session, err error) {
	err = s.useCode(ctx, client, address, code, func(tx customerstore.Tx) (err error) {
		session, err = s.beginSession(ctx, tx, address)
		return err
	})
	if err != nil {
		return Session{}, err
	}
	return session, nil
}

func (s *Service) beginSession(ctx context.Context, tx customerstore.Tx, address string) (Session, error) {
	id, expires := randomID(), s.Now().Add(SessionLifetime)
	begun := s.issue(address, id, expires)
	if err := tx.Ensure(ctx, begun.Buyer, s.Now()); err != nil {
		return Session{}, err
	}
	return begun, tx.BeginSession(ctx, id, s.sessionOwner(address), expires)
}

// Prune removes the addresses whose mails and guesses no longer count, and the sessions that have expired.
func (s *Service) Prune(ctx context.Context) error {
	oldest := s.Now().Add(-attemptWindow - challengeLifetime)
	return errors.Join(s.Store.DeleteOldSignIns(ctx, oldest), s.Store.DeleteExpiredSessions(ctx, s.Now()))
}

// normalize gives the spelling that names the buyer. Mail goes to that same spelling,
// so that nobody signs in through a lookalike address which folds to somebody else's.
func normalize(email string) (string, error) {
	email, err := names.ParseEmail(email)
	return names.EmailKey(email), err
}
