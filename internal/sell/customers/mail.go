package customers

import (
	"context"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/outbox"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/notify/email"
)

// ReserveParameter is the part of a mailed link's query that names the hold to reserve.
const ReserveParameter = "reserve"

// Mailer sends one message, as [email.Observer] does.
type Mailer interface {
	Send(ctx context.Context, to string, m email.Message) error
}

// Worker sends the mails that RequestSignIn leaves. It needs a Mailer.
func (s *Service) Worker() outbox.Receiver {
	mailer := s.Mailer()
	send := func(ctx context.Context, job jobstore.Job) (time.Time, error) {
		return time.Time{}, s.mail(ctx, mailer, job.Subject)
	}
	return outbox.Receiver{Name: customerstore.SignInWorker, Workers: 4, Handle: send}
}

// addingMark stands in a job's subject where the hold to reserve would.
const addingMark = "add"

// mailSubject is that of a job: the challenge, what it is for if that is more than signing in, and the language.
func mailSubject(challenge string, r SignInRequest) string {
	purpose := ""
	switch {
	case r.Adding:
		purpose = addingMark
	case r.Reserve != booking.ID{}:
		purpose = r.Reserve.String()
	}
	return strings.TrimSpace(challenge + " " + purpose + " " + r.Language)
}

// readSubject splits that of a mail's job or a text's.
func readSubject(subject string) (challenge, detail string, l *i18n.Language) {
	challenge, rest, _ := strings.Cut(subject, " ")
	detail, tag, _ := strings.Cut(rest, " ")
	return challenge, detail, i18n.Get(tag)
}

// mail sends nothing for a challenge that was used or has expired meanwhile.
func (s *Service) mail(ctx context.Context, mailer Mailer, subject string) error {
	challenge, reserve, l := readSubject(subject)
	in, err := s.Store.SignIn(ctx, challenge)
	if err != nil || in.Link == "" || !isLive(in, s.Now()) {
		return err
	}
	m := email.Message{
		Subject: l.T("Sign in to see your tickets"), Action: l.T("Sign in"), Language: l.Tag,
		Link: s.PublicURL + "/sign-in/" + s.Secret.Seal("link", in.Link),
	}
	m.Sender, err = s.Sender(ctx)
	if err != nil {
		return err
	}
	warning := l.T("If you did not ask for it, ignore it, and do not pass it on.")
	if reserve == addingMark {
		return mailer.Send(ctx, in.Address, email.Message{
			Sender: m.Sender, Subject: l.T("Confirm your address"), Language: l.Tag, Code: s.codeWithoutLink(in),
			Text: l.T("Type this code to add this address to your account.") + "\n\n" + warning,
		})
	}
	if reserve != "" {
		m.Subject, m.Action = l.T("Confirm your reservation"), l.T("Confirm my reservation")
		m.Text = l.T("Your booking is not reserved until you confirm this address.") + " "
		m.Link += "?" + ReserveParameter + "=" + reserve
	}
	how := l.T("Follow the link below, or type the code where you were asked for it.")
	if isCodeUsable(in, s.Now()) {
		m.Code = s.code(challenge)
	} else {
		how = l.T("Follow the link below. There is no code this time, because too many wrong ones were tried.")
	}
	minutes := int(challengeLifetime.Minutes())
	once := l.N(minutes, "You can use this message once, within %d minute.", "You can use this message once, within %d minutes.", minutes)
	m.Text += how + " " + once + "\n\n" + warning
	return mailer.Send(ctx, in.Address, m)
}
