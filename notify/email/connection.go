package email

import (
	"context"
	"crypto/tls"
	"net"
	"strconv"
	"time"

	gomail "github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"
)

// connection is signed in to the mail server.
type connection struct {
	socket net.Conn
	client *smtp.Client
	// idleTimer runs while it is idle.
	idleTimer *time.Timer
}

func (s server) connect(ctx context.Context) (*connection, error) {
	signIn, err := s.signIn(ctx)
	if err != nil {
		return nil, err
	}
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(s.host, strconv.Itoa(s.port)))
	if err != nil {
		return nil, err
	}
	c := &connection{socket: socket}
	defer context.AfterFunc(ctx, c.close)() // go-mail heeds a context only while dialling
	client, err := gomail.NewClient(s.host, append(s.options(socket), signIn...)...)
	if err == nil {
		c.client, err = client.DialToSMTPClientWithContext(ctx)
	}
	if err != nil {
		c.close()
		s.tokens.forget() // the server may have refused it, and the next may carry a permission given since
		return nil, &stepError{signingIn, err}
	}
	return c, nil
}

func (s server) options(socket net.Conn) []gomail.Option {
	tlsConfig := &tls.Config{ServerName: s.host, RootCAs: s.rootCAs, MinVersion: tls.VersionTLS12}
	if s.security == implicitTLS {
		socket = tls.Client(socket, tlsConfig)
	}
	options := []gomail.Option{
		gomail.WithDialContextFunc(func(context.Context, string, string) (net.Conn, error) { return socket, nil }),
		gomail.WithTLSConfig(tlsConfig), gomail.WithTimeout(timeout), gomail.WithHELO(s.greeting),
	}
	if s.security != startTLS {
		options = append(options, gomail.WithTLSPolicy(gomail.NoTLS))
	}
	return options
}

func (s server) signIn(ctx context.Context) ([]gomail.Option, error) {
	user := gomail.WithUsername(s.user)
	switch {
	case s.tokens != nil:
		token, err := s.tokens.get(ctx)
		return []gomail.Option{gomail.WithSMTPAuth(gomail.SMTPAuthXOAUTH2), user, gomail.WithPassword(token)}, err
	case s.user == "":
		return nil, nil
	}
	mechanisms := gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin)
	if s.security == plain {
		mechanisms = gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlainNoEnc, gomail.SMTPAuthLoginNoEnc)
	}
	return []gomail.Option{mechanisms, user, gomail.WithPassword(s.password)}, nil
}

// send takes the steps itself, as go-mail's own errors drop the enhanced status of a server that does not advertise any.
func (c *connection) send(msg *gomail.Msg) error {
	sender, err := msg.GetSender(false)
	if err != nil {
		return err
	}
	recipients, err := msg.GetRecipients()
	if err != nil {
		return err
	}
	// A message that declares SMTPUTF8 may be bounced on its way to a server without it.
	c.client.SkipSMTPUTF8(isASCII(sender + recipients[0]))
	_ = c.client.UpdateDeadline(timeout) // it fails only on a closed connection, as the next step does
	if err := c.client.Mail(sender); err != nil {
		return &stepError{givingSender, err}
	}
	if err := c.client.Rcpt(recipients[0]); err != nil {
		return &stepError{givingRecipient, err}
	}
	if err := c.write(msg); err != nil {
		return &stepError{givingMessage, err}
	}
	return nil
}

func (c *connection) write(msg *gomail.Msg) error {
	body, err := c.client.Data()
	if err != nil {
		return err
	}
	if _, err := msg.WriteTo(body); err != nil {
		return err // closing the body would send half a message
	}
	return body.Close()
}

func (c *connection) quit() {
	_ = c.client.UpdateDeadline(time.Second) // a failed QUIT is of no consequence
	_ = c.client.Quit()
	c.close()
}

func (c *connection) close() { c.socket.Close() }
