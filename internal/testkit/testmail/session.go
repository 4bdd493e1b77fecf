package testmail

import (
	"io"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// session is the server's side of one connection.
type session struct {
	inbox     *Inbox
	conn      *smtp.Conn
	signedIn  bool
	utf8      bool
	recipient string
}

func (s *session) AuthMechanisms() []string {
	if s.inbox.options.Token != "" {
		return []string{xoauth2}
	}
	return []string{sasl.Plain}
}

const xoauth2 = "XOAUTH2"

// Next is the server's side of XOAUTH2.
func (s *session) Next(response []byte) (challenge []byte, done bool, err error) {
	s.signedIn = string(response) == "user="+s.inbox.options.User+"\x01auth=Bearer "+s.inbox.options.Token+"\x01\x01"
	if !s.signedIn {
		return nil, false, &smtp.SMTPError{Code: 535, EnhancedCode: smtp.EnhancedCode{5, 7, 3}, Message: "Authentication unsuccessful"}
	}
	return nil, true, nil
}

func (s *session) Auth(mechanism string) (sasl.Server, error) {
	if mechanism == xoauth2 {
		return s, nil
	}
	return sasl.NewPlainServer(func(_, user, password string) error {
		s.signedIn = user == s.inbox.options.User && password == s.inbox.options.Password
		if !s.signedIn {
			return &smtp.SMTPError{Code: 535, Message: "wrong password " + password}
		}
		return nil
	}), nil
}

func (s *session) Mail(_ string, options *smtp.MailOptions) error {
	s.utf8 = options.UTF8
	_, encrypted := s.conn.TLSConnectionState()
	if demands := s.inbox.options; demands.StartTLS && !encrypted || demands.User != "" && !s.signedIn {
		return &smtp.SMTPError{Code: 530, Message: "encrypt and sign in first"}
	}
	return s.inbox.refusal(AtSender, "")
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.recipient = to
	return s.inbox.refusal(AtRecipient, to)
}

func (s *session) Data(r io.Reader) error {
	raw, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	if err := s.inbox.refusal(AtMessage, s.recipient); err != nil {
		return err
	}
	m, err := parse(raw)
	if err != nil {
		s.inbox.t.Errorf("a malformed email came: %v", err)
		return err
	}
	m.To, m.Greeting, m.UTF8 = s.recipient, s.conn.Hostname(), s.utf8
	select {
	case s.inbox.accepted <- m:
		return nil
	default:
		return &smtp.SMTPError{Code: 452, Message: "the inbox is full"}
	}
}

func (s *session) Reset()        {}
func (s *session) Logout() error { return nil }
