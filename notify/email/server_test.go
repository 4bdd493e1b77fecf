package email

import (
	"errors"
	"fmt"
	"net"
	"net/textproto"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	gomail "github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"
)

func TestServerURLs(t *testing.T) {
	for address, want := range map[string]server{
		"smtp://u:p%2F@example.com":  {host: "example.com", port: 587, security: startTLS, user: "u", password: "p/"},
		"smtp://example.com:25":      {host: "example.com", port: 25, security: startTLS},
		"smtps://example.com":        {host: "example.com", port: 465, security: implicitTLS},
		"smtp://example.com?tls=off": {host: "example.com", port: 25, security: plain},
		"smtp://localhost:1025":      {host: "localhost", port: 1025, security: plain},
		"smtp://[::1]?tls=on":        {host: "::1", port: 587, security: startTLS},
	} {
		if got, err := parseServer(address); err != nil || got != want {
			t.Errorf("%s: got %+v, %v; want %+v", address, got, err, want)
		}
	}
}

func TestBadConfigurationIsRefusedWithoutItsSecret(t *testing.T) {
	for _, address := range []string{
		"", "example.com:587", "https://u:hunter2@example.com", "smtp://u:hunter2%@example.com", "smtp://u:12#hunter2@example.com",
		"smtp://u:12/hunter2@example.com", "smtp://example.com:99999", "smtp://example.com?tls=no", "smtps://example.com?tls=off",
	} {
		if _, err := New(Config{URL: address, From: "tickets@example.com"}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v", address, err)
		}
	}
	if _, err := New(Config{URL: "smtp://example.com", From: "tickets"}); err == nil {
		t.Error("a sender without a domain was accepted")
	}
}

func TestTheGreetingIsAFullName(t *testing.T) {
	for hostname, want := range map[string]string{"box.example.org": "box.example.org", "3f9a1c0b77de": "example.com", "": "example.com"} {
		if got := greeting(hostname, "tickets@example.com"); got != want {
			t.Errorf("%q greets as %q, want %q", hostname, got, want)
		}
	}
}

func TestASlowServerHasTheWholeTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		socket, silent := net.Pipe()
		defer silent.Close()
		client, err := gomail.NewClient("localhost", server{greeting: "example.com"}.options(socket)...)
		if err != nil {
			t.Fatal(err)
		}
		began := time.Now()
		if err := client.DialWithContext(t.Context()); !errors.Is(err, os.ErrDeadlineExceeded) || time.Since(began) != timeout {
			t.Errorf("the server was allowed %v: %v", time.Since(began), err)
		}
	})
}

func TestAnEnhancedStatusIsKeptWhetherOrNotItWasAdvertised(t *testing.T) {
	for want, failure := range map[string]*stepError{
		"undeliverable: the mail server answered 550 5.1.1 when naming the recipient": {givingRecipient, &textproto.Error{Code: 550, Msg: "5.1.1 <a@b.example> unknown"}},
		"the mail server answered 550 when naming the recipient":                      {givingRecipient, &textproto.Error{Code: 550, Msg: "10.5.1.1 may not relay"}},
		"the mail server answered 454 4.7.0 when connecting and signing in":           {signingIn, &textproto.Error{Code: 454, Msg: "4.7.0 later"}},
		"the mail server answered 535 5.7.139: this mailbox may not sign in that way": {signingIn, &textproto.Error{Code: 535, Msg: "5.7.139 disabled"}},
	} {
		if got := redact(failure).Error(); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCommandsTravelTogetherOnlyIfTheServerOffersIt(t *testing.T) {
	for extension, want := range map[string]int{"PIPELINING": 2, "HELP": 4} {
		socket, far := net.Pipe()
		writes := make(chan int)
		go func() {
			replies := map[string]string{"EHLO": "250-hello\r\n250 " + extension, "MAIL": "250 ok", "RCPT": "251 ok", "DATA": "354 on", ".": "250 ok"}
			fmt.Fprint(far, "220 ready\r\n")
			count := -1 // the greeting aside
			for buffer := make([]byte, 1024); ; count++ {
				n, err := far.Read(buffer)
				if err != nil {
					writes <- count
					return
				}
				for line := range strings.Lines(string(buffer[:n])) {
					if reply := replies[strings.Fields(line)[0]]; reply != "" {
						fmt.Fprint(far, reply+"\r\n")
					}
				}
			}
		}()
		client, err := smtp.NewClient(socket, "localhost")
		if err == nil {
			err = (&connection{socket: socket, client: client}).send(envelope{"<a@example.com>", "<b@example.com>", []byte("Hello\r\n")})
		}
		socket.Close()
		if got := <-writes; err != nil || got != want {
			t.Errorf("with %s a message took %d writes, %v; want %d", extension, got, err, want)
		}
	}
}
