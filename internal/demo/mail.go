package demo

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/usher-cinema/usher/internal/sell/messages"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
)

// printedMail stands in for a mail server, and prints the gist of each message.
type printedMail struct {
	mu sync.Mutex
	to io.Writer
}

func (p *printedMail) Interest() notify.Interest {
	return notify.Interest{Types: messages.Types(), With: notify.WithEmail}
}

func (p *printedMail) Observe(ctx context.Context, n notify.Notice) error {
	m := messages.For(n)
	if m == nil {
		return nil
	}
	return p.Send(ctx, n.Booking.Email, email.Message{Subject: m.Subject, Link: m.Link})
}

func (p *printedMail) Send(_ context.Context, to string, m email.Message) error {
	lines := slices.DeleteFunc([]string{m.Subject, m.Link, m.Code}, func(line string) bool { return line == "" })
	p.mu.Lock()
	defer p.mu.Unlock()
	_, err := fmt.Fprintf(p.to, "\nEmail to %s\n  %s\n", to, strings.Join(lines, "\n  "))
	return err
}
