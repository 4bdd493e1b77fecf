package buyers

import (
	"context"
	"fmt"
	"time"

	"github.com/usher-cinema/usher/internal/outbox"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/notify/email"
)

// Mailer sends one message, as [email.Observer] does.
type Mailer interface {
	Send(ctx context.Context, to string, m email.Message) error
}

// Worker sends the mails that RequestSignIn leaves. It needs a Mailer.
func (s *Service) Worker() outbox.Receiver {
	mailer := s.Mailer()
	return outbox.Receiver{Name: store.SignInWorker, Workers: 4, Handle: func(ctx context.Context, job store.Job) (time.Time, error) {
		return time.Time{}, s.mail(ctx, mailer, job.Subject)
	}}
}

// mail sends nothing for a challenge that was used or has expired meanwhile.
func (s *Service) mail(ctx context.Context, mailer Mailer, challenge string) error {
	in, live, err := s.Store.LiveSignIn(ctx, challenge, s.Now(), limits)
	if !live || err != nil {
		return err
	}
	m := email.Message{Subject: "Sign in to see your tickets", Action: "Sign in", Link: s.link(challenge)}
	if m.Sender, err = s.Sender(ctx); err != nil {
		return err
	}
	how := "Follow the link below. There is no code this time, because too many wrong ones were tried."
	if in.Guesses < limits.Guesses {
		how, m.Code = "Follow the link below, or type the code where you were asked for it.", s.code(challenge)
	}
	m.Text = fmt.Sprintf("%s You can use this message once, within %.0f minutes.\n\n"+
		"If you did not ask for it, ignore it, and do not pass it on.", how, limits.Lifetime.Minutes())
	return mailer.Send(ctx, in.Email, m)
}
