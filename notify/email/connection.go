package email

import (
	"bytes"
	"context"
	"crypto/tls"
	"net"
	"slices"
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

// command is a line for the server, and how the code of its reply must begin.
type command struct {
	step  step
	line  string
	reply int
}

// send takes the steps itself, as go-mail neither pipelines them, nor keeps the enhanced status of a server that does not advertise any.
// After an error the connection must be closed, since the server may be waiting for the rest.
func (c *connection) send(msg envelope) error {
	sender := "MAIL FROM:" + msg.from
	// A message that declares SMTPUTF8 may be bounced on its way to a server without it.
	international := !isASCII(msg.from + msg.to)
	if international && c.offers("8BITMIME") {
		sender += " BODY=8BITMIME"
	}
	if international && c.offers("SMTPUTF8") {
		sender += " SMTPUTF8"
	}
	commands := []command{{givingSender, sender, 250}, {givingRecipient, "RCPT TO:" + msg.to, 25}, {givingMessage, "DATA", 354}}
	atOnce := 1
	if c.offers("PIPELINING") {
		atOnce = len(commands)
	}
	_ = c.client.UpdateDeadline(timeout) // it fails only on a closed connection, as the next step does
	for some := range slices.Chunk(commands, atOnce) {
		if err := c.exchange(nil, some...); err != nil {
			return err
		}
	}
	// A line that is only a dot ends the message, so those that begin with one get another.
	content := msg.content
	if dotted := []byte("\n."); bytes.Contains(content, dotted) {
		content = bytes.ReplaceAll(content, dotted, []byte("\n.."))
	}
	return c.exchange(content, command{givingMessage, ".", 250})
}

func (c *connection) offers(extension string) bool {
	offered, _ := c.client.Extension(extension)
	return offered
}

// exchange sends some commands in one write, after any content, and reads their replies.
func (c *connection) exchange(content []byte, commands ...command) error {
	for _, command := range commands {
		content = append(append(content, command.line...), "\r\n"...)
	}
	text := c.client.Text
	_, _ = text.W.Write(content) // Flush has its error
	if err := text.W.Flush(); err != nil {
		return &stepError{commands[0].step, err}
	}
	for _, command := range commands {
		if _, _, err := text.ReadResponse(command.reply); err != nil {
			return &stepError{command.step, err}
		}
	}
	return nil
}

func (c *connection) quit() {
	_ = c.client.UpdateDeadline(time.Second) // a failed QUIT is of no consequence
	_ = c.client.Quit()
	c.close()
}

func (c *connection) close() { c.socket.Close() }
