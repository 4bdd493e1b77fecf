package email_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testmail"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func observer(t *testing.T, inbox *testmail.Inbox) *email.Observer {
	t.Helper()
	o, err := email.New(email.Config{URL: inbox.URL, From: "tickets@example.com", RootCAs: inbox.RootCAs})
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func delivered(t *testing.T, inbox *testmail.Inbox, n notify.Notice) testmail.Message {
	t.Helper()
	if err := observer(t, inbox).Observe(t.Context(), n); err != nil {
		t.Fatal(err)
	}
	return inbox.Next(t)
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func TestTicketsArrive(t *testing.T) {
	n := testkit.ConfirmedNotice()
	n.Files = func() ([]notify.File, error) {
		return tickets.New([]byte("secret"), "").Attachments(tickets.Entry{Show: n.Show, Booking: n.Booking})
	}
	m := delivered(t, testmail.Start(t), n)

	contains(t, m.To, "buyer@example.com")
	contains(t, m.Header.Get("From"), `"Example Picture House" <tickets@example.com>`)
	contains(t, m.Text, "£27.30", n.Link, "Thursday 24 July 2031 at 19:30")
	contains(t, m.HTML, "£27.30", `href="`+n.Link+`"`, "Seat F7", "Seat F8")
	if len(m.Inline) != 2 || len(m.Attachments) != 2 {
		t.Fatalf("got %d images and %d attachments, want 2 of each", len(m.Inline), len(m.Attachments))
	}
	for _, image := range m.Inline {
		contains(t, m.HTML, `src="cid:`+image.ContentID+`"`)
		contains(t, string(image.Content), "\x89PNG")
	}
	contains(t, m.Attachments[0].MediaType+string(m.Attachments[0].Content), "application/pdf%PDF")
	contains(t, m.Attachments[1].MediaType+string(m.Attachments[1].Content), "text/calendarBEGIN:VCALENDAR\r\n")
}

func TestMessageIDFollowsTheEvent(t *testing.T) {
	inbox, n := testmail.Start(t), testkit.ConfirmedNotice()
	id := func() string { return delivered(t, inbox, n).Header.Get("Message-ID") }
	first, repeat := id(), id()
	n.Event.Number++
	if other := id(); first != repeat || first == other {
		t.Errorf("got %s, its repeat %s, and %s for another event", first, repeat, other)
	}
}

func TestATitleStaysText(t *testing.T) {
	n := testkit.ConfirmedNotice()
	n.Show.Movie.Title = "<script>Амели</script>\r\nBcc: other@example.com"
	n.Show.Cinema.Name = "<b>\"Rex\",\r\nCc: other@example.com"
	m := delivered(t, testmail.Start(t), n)
	contains(t, m.Subject, "<script>Амели</script> Bcc: other@example.com")
	contains(t, m.HTML, "&lt;script&gt;Амели")
	if strings.Contains(m.HTML, "<script") || strings.Contains(m.HTML, "<b>") || m.Header.Get("Bcc")+m.Header.Get("Cc") != "" {
		t.Errorf("text became markup or a header: %v\n%s", m.Header, m.HTML)
	}
	if from, err := m.Header.AddressList("From"); err != nil || len(from) != 1 {
		t.Errorf("the sender is %v, %v", from, err)
	}
}

func TestNothingIsSentWithoutCause(t *testing.T) {
	inbox := testmail.Start(t)
	noAddress, cancelledSince := testkit.ConfirmedNotice(), testkit.ConfirmedNotice()
	noAddress.Booking.Email, cancelledSince.Booking.Status = "", booking.Cancelled
	for _, n := range []notify.Notice{noAddress, cancelledSince} {
		if err := observer(t, inbox).Observe(t.Context(), n); err != nil || len(inbox.Messages) != 0 {
			t.Errorf("got %d messages and the error %v", len(inbox.Messages), err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for name, c := range map[string]struct {
		stage    testmail.Stage
		code     int
		enhanced []int
		final    bool
	}{
		"no such mailbox":         {testmail.AtRecipient, 550, []int{5, 1, 1}, true},
		"message too long":        {testmail.AtMessage, 552, []int{5, 3, 4}, true},
		"refused by policy":       {testmail.AtMessage, 554, []int{5, 7, 1}, false},
		"Microsoft's daily limit": {testmail.AtMessage, 554, []int{5, 2, 0}, false},
		"sender's mailbox full":   {testmail.AtMessage, 554, []int{5, 2, 2}, false},
		"sender unknown to SES":   {testmail.AtMessage, 554, []int{-1, -1, -1}, false},
		"Exim does not relay":     {testmail.AtRecipient, 550, []int{-1, -1, -1}, false},
		"greylisted":              {testmail.AtRecipient, 451, nil, false},
		"server busy":             {testmail.AtMessage, 452, nil, false},
		"sender refused":          {testmail.AtSender, 550, nil, false},
		"relaying refused":        {testmail.AtRecipient, 554, []int{5, 7, 1}, false},
		"greeting refused":        {testmail.AtRecipient, 504, []int{5, 5, 2}, false},
		"day's quota spent":       {testmail.AtMessage, 550, []int{5, 4, 5}, false},
		"must sign in, too":       {testmail.AtRecipient, 530, nil, false},
	} {
		t.Run(name, func(t *testing.T) {
			inbox, n := testmail.Start(t), testkit.ConfirmedNotice()
			inbox.Refuse(c.stage, c.code, c.enhanced...)
			err := observer(t, inbox).Observe(t.Context(), n)
			if err == nil || errors.Is(err, notify.ErrUndeliverable) != c.final || strings.Contains(err.Error(), "buyer") {
				t.Fatalf("got %v, want an error without the address and with final = %t", err, c.final)
			}
			contains(t, delivered(t, inbox, n).Subject, "Your tickets")
		})
	}
}

func TestSigningIn(t *testing.T) {
	for name, options := range map[string]testmail.Options{"plain": {}, "STARTTLS": {StartTLS: true}, "TLS": {ImplicitTLS: true}} {
		t.Run(name, func(t *testing.T) {
			options.User, options.Password = "user@example.com", "right/p@ss#"
			inbox := testmail.StartWith(t, options)
			contains(t, delivered(t, inbox, testkit.ConfirmedNotice()).Subject, "Your tickets")

			inbox.URL = strings.Replace(inbox.URL, "right", "hunter2", 1)
			err := observer(t, inbox).Observe(t.Context(), testkit.ConfirmedNotice())
			if err == nil || errors.Is(err, notify.ErrUndeliverable) || strings.Contains(err.Error(), "hunter2") {
				t.Fatalf("got %v, want an error to retry, without the password", err)
			}
			contains(t, err.Error(), "check the user name and password")
		})
	}
}

func TestEncryptionIsNeverDropped(t *testing.T) {
	noTLS, stranger := testmail.Start(t), testmail.StartWith(t, testmail.Options{StartTLS: true})
	noTLS.URL, stranger.RootCAs = noTLS.URL+"?tls=on", nil
	for want, inbox := range map[string]*testmail.Inbox{"STARTTLS": noTLS, "certificate": stranger} {
		err := observer(t, inbox).Observe(t.Context(), testkit.ConfirmedNotice())
		if err == nil || errors.Is(err, notify.ErrUndeliverable) || len(inbox.Messages) != 0 {
			t.Fatalf("got %v, want an error to retry", err)
		}
		contains(t, err.Error(), want)
	}
}

func TestASilentServerIsLeftWhenTheContextEnds(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	o := observer(t, &testmail.Inbox{URL: "smtp://" + listener.Addr().String()})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := make(chan error, 1)
	go func() { result <- o.Observe(ctx, testkit.ConfirmedNotice()) }()
	conn, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAFourthMessageWaitsForAConnection(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	o := observer(t, &testmail.Inbox{URL: "smtp://" + listener.Addr().String()})
	var senders sync.WaitGroup
	t.Cleanup(senders.Wait)
	connect := func() net.Conn {
		senders.Go(func() { _ = o.Observe(t.Context(), testkit.ConfirmedNotice()) }) // the server never speaks
		conn, err := listener.Accept()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		return conn
	}
	open := []net.Conn{connect(), connect(), connect()}

	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	contains(t, fmt.Sprint(o.Send(brief, "buyer@example.com", email.Message{})), "waiting for a free connection")
	open[0].Close()
	connect()
}

func TestSMTPUTF8IsDeclaredOnlyForAnAddressThatNeedsIt(t *testing.T) {
	inbox, n := testmail.Start(t), testkit.ConfirmedNotice()
	for address, want := range map[string]bool{"buyer@example.com": false, "käufer@example.com": true} {
		n.Booking.Email = address
		if m := delivered(t, inbox, n); m.UTF8 != want || !strings.Contains(m.Greeting, ".") {
			t.Errorf("%s: SMTPUTF8 is %t, after a greeting from %q", address, m.UTF8, m.Greeting)
		}
	}
}

func TestAnInternationalDomainIsSentInASCII(t *testing.T) {
	inbox := testmail.Start(t)
	o, err := email.New(email.Config{URL: inbox.URL, From: "Kino <karten@lichtspiele-köln.example>"})
	if err != nil {
		t.Fatal(err)
	}
	if err := o.Send(t.Context(), "Ann@Bücher.example", email.Message{Subject: "Hello"}); err != nil {
		t.Fatal(err)
	}
	m := inbox.Next(t)
	if m.To != "Ann@xn--bcher-kva.example" || m.UTF8 {
		t.Errorf("it went to %s, and SMTPUTF8 is %t", m.To, m.UTF8)
	}
	contains(t, m.Header.Get("To")+m.Header.Get("From"), "<Ann@xn--bcher-kva.example>", "<karten@xn--lichtspiele-kln-ltb.example>")
}

func TestSend(t *testing.T) {
	inbox := testmail.Start(t)
	o := observer(t, inbox)
	signIn := email.Message{Subject: "Find your tickets", Text: "One.\n\nTwo.", Code: "481516", Action: "Sign in", Link: "https://example.com/in/abc"}
	if err := o.Send(t.Context(), "buyer@example.com", signIn); err != nil {
		t.Fatal(err)
	}
	m := inbox.Next(t)
	contains(t, m.Text, "One.\n\nTwo.\n\n481516\n\nSign in:\nhttps://example.com/in/abc\n")
	contains(t, m.HTML, ">Two.</p>", ">481516<", `href="https://example.com/in/abc"`)

	if err := o.Send(t.Context(), "buyer at home", signIn); !errors.Is(err, notify.ErrUndeliverable) || strings.Contains(err.Error(), "buyer") {
		t.Errorf("got %v for a bad address", err)
	}
}
