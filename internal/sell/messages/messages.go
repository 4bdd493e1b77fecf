// Package messages decides whether a buyer is told of an event, and in which words.
// Email and SMS both use it, so they never disagree.
package messages

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/notify"
)

// Message is what a buyer is told. Every part is plain text, and a part that does not apply is empty.
type Message struct {
	Language   *i18n.Language
	Sender     string
	Subject    string
	Heading    string
	Paragraphs []string
	// Code is something for the reader to type.
	Code string
	// Action says where Link leads.
	Action, Link string
	Facts        []Row
	Receipt      []Row
	Footnote     string
	// Short stands alone, for an SMS.
	Short string
	// Lasts is how long the message is of use, if not for good.
	Lasts time.Duration
	// WithTickets is set where the notice's files belong with the message.
	WithTickets bool
	// WithCalendar is set where only its calendar entry does.
	WithCalendar bool
	// Documents are those to attach.
	Documents []booking.Document
}

// Row is one line of a table.
type Row struct {
	Label, Value string
	Strong       bool
}

// Types returns the types of event that can lead to a message.
func Types() []booking.EventType {
	return []booking.EventType{
		booking.EventConfirmed, booking.EventPaymentStarted, booking.EventReleased, booking.EventExpired,
		booking.EventCancelled, booking.EventPaymentUnused, booking.EventRefundPaid, booking.EventRefundFailed,
		booking.EventWaitlistOffered, booking.EventResent, booking.EventMoved,
		booking.EventWaitlistClosed, booking.EventWaitlistMoved, booking.EventReservationChanged,
		booking.EventOrderConfirmed, booking.EventOrderResent, booking.EventOrderReleased, booking.EventOrderCancelled,
		booking.EventGiftCardAddressed,
	}
}

// For returns the message that a notice deserves, or nil.
func For(n notify.Notice) *Message { return writer{Notice: n}.write() }

func (w writer) write() *Message {
	if w.Show != nil {
		w.Cinema = w.Show.Cinema
	}
	n := w.Notice
	if !w.aboutOrder() && n.Booking == nil && n.Party == nil {
		return nil
	}
	w.Language = cmp.Or(w.Language, LanguageOf(n))
	if w.aboutOrder() {
		return w.writeForOrder()
	}
	m := w.choose()
	if m == nil {
		return nil
	}
	if n.Event.Type == booking.EventCancelled && n.Calendar != nil {
		m.WithCalendar = true
		m.Paragraphs = append(m.Paragraphs, w.T("If you have put the show in your calendar, open the attached entry to bring that up to date."))
	}
	if n.Booking != nil && w.isTest() {
		w.markTest(m, w.T("TEST, not a real ticket."), display.TestNotice.In(w.Language))
	}
	m.Language = w.Language
	m.Sender, m.Facts = display.Line(n.Show.Cinema.Name), w.facts()
	m.Subject = fmt.Sprintf("%s: %s, %s", m.Heading, w.title(), display.ShortWhen(n.Show.Cinema, n.Show.Start))
	m.Short = m.Sender + ": " + m.Short
	if n.Booking != nil {
		m.addLink(n.Link, w.T("Booking %s.", n.Booking.ID),
			w.T("Keep this message to yourself: anyone who has its link can use or change the booking."))
		w.addDocuments(m)
	}
	return m
}

func (w writer) markTest(m *Message, short, notice string) {
	m.Heading, m.Short = w.T("[TEST] %s", i18n.Raw(m.Heading)), sentences(short, m.Short)
	m.Paragraphs = append([]string{notice}, m.Paragraphs...)
}

// addLink gives the action its link, and a warning. Without either, the short text ends with the reference.
func (m *Message) addLink(link, reference, warning string) {
	if m.Action == "" || link == "" {
		m.Action, m.Short = "", sentences(m.Short, reference)
		return
	}
	m.Link, m.Footnote = link, warning
	m.Short += " " + m.Action + ": " + link
}

// isTest reports whether the notice is about a test sale, or about a test payment that bought nothing.
func (w writer) isTest() bool {
	books := w.books()
	if p := books.Payment(w.Event.Payment); p != nil && (p.Test || !p.Bought()) {
		return p.Test
	}
	return books.Test
}

// Text is the whole message without formatting.
func (m *Message) Text() string {
	blocks := append([]string{m.Heading}, m.Paragraphs...)
	blocks = append(blocks, m.Code)
	if m.Link != "" {
		blocks = append(blocks, m.Action+":\n"+m.Link)
	}
	blocks = append(blocks, table(m.Facts), table(m.Receipt), m.Footnote, m.Sender)

	var text strings.Builder
	for _, block := range blocks {
		if block != "" {
			text.WriteString(block + "\n\n")
		}
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func table(rows []Row) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = row.Label + ": " + row.Value
	}
	return strings.Join(lines, "\n")
}
