package customers

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/outbox"
	"github.com/usher-cinema/usher/internal/sell/texts"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/notify/sms"
)

// textAgainAfter keeps a double click from costing two texts.
const textAgainAfter = 30 * time.Second

// errRationed is the answer for customers and strangers alike. It names no wait, which would change with each text sent.
var errRationed = fault.New(fault.RateLimited,
	"we have sent nearly all the texts that we can for now, so only our customers' numbers get a code. If yours is one, its code is on the way. Otherwise try again later",
).Because(ErrSentAlready)

// CodeChannels lists those by which a code can be texted, the usual one first.
func (s *Service) CodeChannels() []sms.Channel {
	if texter := s.Texts.Observer(); texter != nil {
		return texter.Channels(sms.KindCode)
	}
	return nil
}

// CanText reports whether buyers can sign in by phone.
func (s *Service) CanText() bool { return s.Texts.Observer() != nil }

func (s *Service) requestText(ctx context.Context, r SignInRequest) error {
	to, err := s.Texts.Recipient(ctx, r.Phone, r.Channel)
	if err != nil {
		return err
	}
	now, fresh := s.Now(), randomID()
	var grant texts.Grant
	err = s.Store.WriteSignIn(ctx, func(tx customerstore.Tx) error {
		in, err := tx.Begin(ctx, to.Phone, fresh)
		if err != nil {
			return err
		}
		grant, err = s.countText(ctx, tx, in, to, r.Client)
		if err != nil {
			return noteLiveCode(err, isLive(in, now))
		}
		if !isLive(in, now) {
			in.Challenge = fresh
		}
		in.AskedAt = now
		if err := tx.Update(ctx, in); err != nil || !grant.Send {
			return err
		}
		return tx.Send(ctx, customerstore.TextWorker, in.Challenge+" "+string(r.Channel)+" "+r.Language, now)
	})
	if err != nil {
		return err
	}
	s.Wake(customerstore.TextWorker)
	if grant.Rationed {
		return errRationed
	}
	return nil
}

func (s *Service) countText(
	ctx context.Context, tx customerstore.Tx, in customerstore.SignIn, to texts.Recipient, client string,
) (texts.Grant, error) {
	if wait := in.AskedAt.Add(textAgainAfter).Sub(s.Now()); wait > 0 {
		refusal := fault.New(fault.RateLimited, "no new text was sent, since one was asked for this number a moment ago")
		refusal.RetryAfter = wait
		return texts.Grant{}, refusal
	}
	known, err := tx.IsKnown(ctx, names.PhoneRef(to.Phone))
	if err != nil {
		return texts.Grant{}, err
	}
	counters, err := tx.Texts(ctx)
	if err != nil {
		return texts.Grant{}, err
	}
	return s.Texts.CountCode(ctx, counters, to, client, known)
}

// noteLiveCode adds to a limit's refusal that the number has a code already, if it has.
func noteLiveCode(err error, live bool) error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok && live && refusal.Code == fault.RateLimited {
		return refusal.Because(ErrSentAlready)
	}
	return err
}

// SignInByPhone takes a texted code, with any spaces, from a client. That uses it up.
func (s *Service) SignInByPhone(ctx context.Context, client, phone, code string) (Session, error) {
	phone, err := s.Texts.Parse(ctx, phone)
	if err != nil {
		return Session{}, err
	}
	return s.signInWith(ctx, client, phone, code)
}

// TextWorker sends the texts that RequestSignIn leaves. It needs CanText.
func (s *Service) TextWorker() outbox.Receiver {
	texter := s.Texts.Observer()
	send := func(ctx context.Context, job jobstore.Job) (time.Time, error) {
		return time.Time{}, s.text(ctx, texter, job.Subject)
	}
	return outbox.Receiver{Name: customerstore.TextWorker, Workers: 8, Handle: send}
}

// text sends nothing for a challenge that was used or has expired meanwhile. No job holds a code, so no log can.
func (s *Service) text(ctx context.Context, texter *sms.Observer, subject string) error {
	challenge, channel, l := readSubject(subject)
	in, err := s.Store.SignIn(ctx, challenge)
	now := s.Now()
	if err != nil || !isLive(in, now) {
		return err
	}
	sender, err := s.Sender(ctx)
	if err != nil {
		return err
	}
	id := fmt.Sprintf("code-%x", s.Secret.Sign("text", subject+in.AskedAt.String()))
	text := sms.CodeTextIn(l.Tag, id, in.Address, sender, s.codeWithoutLink(in), in.AskedAt.Add(challengeLifetime).Sub(now))
	text.Channel = sms.Channel(channel)
	return texter.Send(ctx, text)
}
