package integrations

import (
	"cmp"
	"context"
	"net"
	"net/url"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/notify/email"
)

// Mail is how to reach an SMTP server. On port 465 it speaks TLS from the start, and on any other after STARTTLS.
type Mail struct {
	Host     string `json:"host"`
	Port     string `json:"port"`
	User     string `json:"user,omitempty"`
	Password string `json:"password,omitempty"`
	From     string `json:"from"`
	// Tenant and Client name an application in Microsoft 365, whose secret the Password then is.
	Tenant string `json:"tenant,omitempty"`
	Client string `json:"client,omitempty"`
}

func (m Mail) open() (*email.Observer, error) { return email.New(m.config()) }

func (m Mail) config() email.Config {
	u := url.URL{Scheme: "smtp", Host: net.JoinHostPort(m.Host, m.Port)}
	if m.Port == "465" {
		u.Scheme = "smtps"
	}
	var client email.OAuth
	switch {
	case m.Tenant != "":
		u.User = url.User(m.User)
		client = email.OAuth{TokenURL: email.MicrosoftTokenURL(m.Tenant), ClientID: m.Client, ClientSecret: m.Password}
	case m.User != "":
		u.User = url.UserPassword(m.User, m.Password)
	}
	return email.Config{URL: u.String(), From: m.From, OAuth: client}
}

// Mailer sends mail that concerns no booking. It is nil if the set has none.
func (s Set) Mailer() customers.Mailer {
	mailer, _ := s.Observers[Email].(customers.Mailer)
	return mailer
}

// SetMail stores a server if it takes a message to an address. An empty password stays as it is, for the same server and user.
func (s *Service) SetMail(ctx context.Context, m Mail, to string) error {
	if s.InUse().Paused {
		return errPaused
	}
	if s.Fixed.Observers[Email] != nil {
		return errFixed
	}
	stored, err := s.Stored(ctx)
	if err != nil {
		return err
	}
	if old := stored.Mail; old != nil && old.Host == m.Host && old.User == m.User && old.Client == m.Client {
		m.Password = cmp.Or(m.Password, old.Password)
	}
	if err := names.CheckText("the mail server's details", m.Host+m.Port+m.User+m.Password+m.From+m.Tenant+m.Client, 2000); err != nil {
		return err
	}
	if (m.Tenant == "") != (m.Client == "") {
		return fault.New(fault.Invalid, "for Microsoft 365, give both the directory's id and the application's")
	}
	observer, err := m.open()
	if err != nil {
		return fault.New(fault.Invalid, "check the server, the port and the sender: %v", err)
	}
	if err := sendTrial(ctx, observer, to); err != nil {
		return err
	}
	return s.edit(ctx, func(stored *Stored) error {
		stored.Mail = &m
		return nil
	})
}

// TryMail sends a message through the server that is in use.
func (s *Service) TryMail(ctx context.Context, to string) error {
	if s.InUse().Paused {
		return errPaused
	}
	mailer := s.InUse().Mailer()
	if mailer == nil {
		return fault.New(fault.Invalid, "no mail server is set up")
	}
	return s.recordTrial(Email, sendTrial(ctx, mailer, to))
}

func sendTrial(ctx context.Context, mailer customers.Mailer, to string) error {
	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()
	err := mailer.Send(ctx, to, email.Message{
		Subject: "Your box office can send email", Text: "Buyers will get their tickets in the same way as you got this.",
	})
	if err != nil {
		return fault.New(fault.ProviderFailed, "a trial message could not be sent: %v", err)
	}
	return nil
}

// RemoveMail forgets the stored server. Messages wait a week for another.
func (s *Service) RemoveMail(ctx context.Context) error {
	return s.edit(ctx, func(stored *Stored) error {
		stored.Mail = nil
		return nil
	})
}
