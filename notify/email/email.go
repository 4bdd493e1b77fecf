// Package email sends buyers their tickets, receipts and other news of a booking or an order over SMTP.
package email

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/x509"
	"errors"
	"fmt"
	"net/mail"
	"os"
	"strings"

	"github.com/usher-cinema/usher/internal/sell/messages"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/notify"
)

// Config names a mail server and a sender.
type Config struct {
	// URL is smtp://user:password@host:587, which requires STARTTLS, or smtps://user:password@host:465.
	// An smtp:// link is plain on loopback, and elsewhere only with ?tls=off. ?tls=on requires STARTTLS on loopback too.
	URL string
	// From is "tickets@example.com" or "Name <tickets@example.com>". Without a name, each cinema's own is used.
	From string
	// RootCAs verify the server's certificate. Default: the system's.
	RootCAs *x509.CertPool
	// Connections is how many may be open at once. Default: 3, which is all that Microsoft 365 allows.
	Connections int
	// OAuth replaces the password, which Microsoft 365 is ceasing to take. It is optional.
	OAuth OAuth
}

// Observer emails the buyers who gave an address. Its errors hold neither secrets nor addresses.
type Observer struct {
	pool *pool
	from mail.Address
}

var (
	_ notify.Selective = (*Observer)(nil)
	_ notify.Limited   = (*Observer)(nil)
)

// New checks the configuration. It does not contact the server.
func New(c Config) (*Observer, error) {
	server, err := parseServer(c.URL)
	if err != nil {
		return nil, err
	}
	if c.Connections < 0 || c.Connections > maxConnections {
		return nil, fmt.Errorf("the number of connections to the mail server must be from 1 to %d", maxConnections)
	}
	from, err := mail.ParseAddress(c.From)
	if err != nil {
		return nil, errors.New("the sender of email must be an address such as tickets@example.com")
	}
	from.Address = names.ASCIIEmail(from.Address)
	hostname, _ := os.Hostname() // without one, the sender's domain does
	server.rootCAs, server.greeting = c.RootCAs, greeting(hostname, from.Address)
	server.tokens, err = newTokens(c.OAuth, server.user)
	if err != nil {
		return nil, err
	}
	return &Observer{&pool{server: server, slots: make(chan struct{}, cmp.Or(c.Connections, defaultConnections))}, *from}, nil
}

// AtOnce implements [notify.Limited]. A backlog thus waits in the database, and Send only for the messages under way.
func (o *Observer) AtOnce() int { return cap(o.pool.slots) }

// Interest implements [notify.Selective].
func (o *Observer) Interest() notify.Interest {
	return notify.Interest{Types: messages.Types(), With: notify.WithEmail, Orders: true}
}

// Observe sends the message that the notice deserves, if any.
func (o *Observer) Observe(ctx context.Context, n notify.Notice) error {
	m := messages.For(n)
	if m == nil || n.Contact().Email == "" {
		return nil
	}
	l := letter{Message: m, id: n.ID(), to: n.Contact().Email}
	if m.WithCalendar {
		l.files = []notify.File{n.Calendar()}
	}
	if m.WithTickets {
		var err error
		l.files, err = n.Files()
		if err != nil {
			return fmt.Errorf("making the tickets: %w", err)
		}
	}
	for i := range m.Documents {
		file, err := tickets.DocumentFile(&m.Documents[i])
		if err != nil {
			return fmt.Errorf("making the invoice: %w", err)
		}
		l.files = append(l.files, file)
	}
	return o.send(ctx, l)
}

// Message is a short email with at most one link, such as one to sign in. Every part is plain text.
type Message struct {
	// Sender is the name that the message is signed with. It is optional.
	Sender  string
	Subject string
	// Text has an empty line between paragraphs.
	Text string
	// Code is something for the reader to type. It is optional.
	Code string
	// Link is optional, and Action is the text of its button.
	Action, Link string
	// Files are attached, or shown if they have a caption.
	Files []notify.File
	// Rows are a table of figures beneath the text. They are optional.
	Rows []Row
	// ID is the same at every attempt, so that a mailbox can drop a repeat. It has only letters and digits. Default: a random one.
	ID string
	// Language is the tag of the language that it is written in. Default: English.
	Language string
}

// Row is one line of a table.
type Row struct {
	Label, Value string
	Strong       bool
}

// Send makes one attempt to send a message, on the next free connection. An error that
// a further attempt would not mend wraps [notify.ErrUndeliverable].
func (o *Observer) Send(ctx context.Context, to string, m Message) error {
	subject, l := display.Line(m.Subject), i18n.Get(m.Language)
	var rows []messages.Row
	for _, row := range m.Rows {
		rows = append(rows, messages.Row(row))
	}
	return o.send(ctx, letter{id: cmp.Or(m.ID, rand.Text()), to: to, files: m.Files, Message: &messages.Message{
		Sender: display.Line(m.Sender), Subject: subject, Heading: subject, Paragraphs: strings.Split(m.Text, "\n\n"),
		Code: m.Code, Action: cmp.Or(m.Action, l.T("Open|verb")), Link: m.Link, Receipt: rows, Language: l,
	}})
}

func (o *Observer) send(ctx context.Context, l letter) error {
	l.to = names.ASCIIEmail(l.to)
	msg, err := l.compose(o.from)
	if err != nil {
		return err
	}
	return o.pool.deliver(ctx, msg)
}
