// Package testmail gives a test a real SMTP server of its own, and the messages that reach it.
package testmail

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
)

const (
	patience = 30 * time.Second
	capacity = 4096
)

// Options say what the server demands. The zero value takes anything, unencrypted.
type Options struct {
	User, Password        string
	StartTLS, ImplicitTLS bool
	// Token is demanded in place of a password, by XOAUTH2.
	Token string
}

// Inbox is an SMTP server on loopback, which stops when its test ends.
type Inbox struct {
	// URL is how to reach the server, credentials included.
	URL string
	// RootCAs verify the server's certificate, if it has one.
	RootCAs *x509.CertPool
	// Messages has every message that was accepted, before its sender hears so.
	Messages <-chan Message

	t        testing.TB
	options  Options
	accepted chan<- Message

	mu       sync.Mutex
	refusals map[Stage][]*smtp.SMTPError
	// greeted are the connections that have said hello, which one that starts TLS does twice.
	greeted []net.Conn
}

// Start starts a server that takes anything, unencrypted.
func Start(t testing.TB) *Inbox { return StartWith(t, Options{}) }

// StartWith starts a server that demands a password, encryption or both.
func StartWith(t testing.TB, options Options) *Inbox {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	messages := make(chan Message, capacity)
	in := &Inbox{Messages: messages, t: t, options: options, accepted: messages, refusals: map[Stage][]*smtp.SMTPError{}}
	server := smtp.NewServer(smtp.BackendFunc(func(c *smtp.Conn) (smtp.Session, error) {
		in.mu.Lock()
		defer in.mu.Unlock()
		in.greeted = append(in.greeted, c.Conn())
		return &session{inbox: in, conn: c}, nil
	}))
	server.Domain, server.AllowInsecureAuth, server.ErrorLog = "localhost", true, log.New(io.Discard, "", 0)
	server.EnableSMTPUTF8 = true

	address := url.URL{Scheme: "smtp", Host: listener.Addr().String()}
	if options.User != "" {
		address.User = url.UserPassword(options.User, options.Password)
	}
	switch {
	case options.ImplicitTLS:
		address.Scheme, listener = "smtps", tls.NewListener(listener, in.certify())
	case options.StartTLS:
		address.RawQuery, server.TLSConfig = "tls=on", in.certify()
	}
	in.URL = address.String()

	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) }) // it ends only by being closed
	t.Cleanup(func() {
		listener.Close() // in case Serve has not begun
		serving.Wait()
		server.Close()
	})
	return in
}

// certify borrows the certificate for loopback that package httptest has.
func (in *Inbox) certify() *tls.Config {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	in.RootCAs = x509.NewCertPool()
	in.RootCAs.AddCert(lender.Certificate())
	return &tls.Config{Certificates: lender.TLS.Certificates}
}

// Next waits for the next message, and fails the test if none comes.
func (in *Inbox) Next(t testing.TB) Message {
	t.Helper()
	select {
	case m := <-in.Messages:
		return m
	case <-time.After(patience):
		t.Fatalf("no email came in %v", patience)
		return Message{}
	}
}

// Connections counts those that have been made to a server without STARTTLS.
func (in *Inbox) Connections() int {
	in.mu.Lock()
	defer in.mu.Unlock()
	return len(in.greeted)
}

// HangUp closes every connection.
func (in *Inbox) HangUp() {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, conn := range in.greeted {
		conn.Close()
	}
}

// Stage is a point at which the server can refuse.
type Stage int

// The stages.
const (
	AtSender Stage = iota
	AtRecipient
	AtMessage
)

// Refuse has the server give a reply, such as 451 or 550, to the next sender that reaches the stage. Calls queue up.
// The three numbers of an enhanced status, such as 5, 7, 1, may follow, or -1, -1, -1 for none.
// The reply repeats the recipient, as real ones do.
func (in *Inbox) Refuse(stage Stage, code int, enhanced ...int) {
	refusal := &smtp.SMTPError{Code: code}
	copy(refusal.EnhancedCode[:], enhanced)
	in.mu.Lock()
	defer in.mu.Unlock()
	in.refusals[stage] = append(in.refusals[stage], refusal)
}

func (in *Inbox) refusal(stage Stage, recipient string) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	queue := in.refusals[stage]
	if len(queue) == 0 {
		return nil
	}
	in.refusals[stage], queue[0].Message = queue[1:], "refused <"+recipient+">"
	return queue[0]
}
