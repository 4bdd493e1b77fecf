package members

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/outbox"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
	"github.com/usher-cinema/usher/notify/sms"
)

// lookAgain bounds a reminder's sleep, since a refund or a change of the settings can bring it forward.
const lookAgain = 7 * 24 * time.Hour

// Messenger sends members their cards and their reminders. Mailer and Texter may be nil.
type Messenger struct {
	*Service
	BookingStore  bookingstore.Queries
	CustomerStore customerstore.Queries
	Mailer        customers.Mailer
	Texter        *sms.Observer
	PublicURL     string
}

// member is the holder of a term, as a job finds them.
type member struct {
	booking.Membership
	term   *rules.Membership
	terms  []*rules.Membership
	cinema *catalog.Cinema
}

// Worker does the jobs that a sale and a grant leave.
func (s Messenger) Worker() outbox.Receiver {
	handle := func(ctx context.Context, job jobstore.Job) (time.Time, error) {
		id, welcome := strings.CutPrefix(job.Subject, rules.WelcomePrefix)
		switch m, err := s.load(ctx, id); {
		case m == nil:
			return time.Time{}, err
		case welcome:
			return time.Time{}, s.welcome(ctx, m)
		default:
			return s.remind(ctx, m)
		}
	}
	return outbox.Receiver{Name: rules.MembershipWorker, Workers: 4, Handle: handle}
}

// load gives nil for a term whose holder is erased.
func (s Messenger) load(ctx context.Context, id string) (*member, error) {
	buyer, err := s.Store.HolderOf(ctx, id)
	if buyer == "" {
		return nil, err
	}
	holdings, err := s.Store.Of(ctx, s.Now(), buyer)
	terms := holdings.Terms[buyer]
	i := slices.IndexFunc(terms, func(m *rules.Membership) bool { return m.ID == id })
	if i < 0 {
		return nil, err
	}
	cinema, err := s.ShowStore.Cinema(ctx, terms[i].Cinema)
	if err != nil {
		return nil, err
	}
	return &member{s.describe(terms[i], cinema, holdings, buyer), terms[i], terms, cinema}, nil
}

// contact is the customer's own, or else that of the order. The name is the order's.
func (s Messenger) contact(ctx context.Context, m *member) (own booking.Contact, err error) {
	contacts, err := s.Contacts(ctx, m.Buyer)
	own = contacts[m.Buyer]
	if err != nil || m.Order == (booking.ID{}) {
		return own, err
	}
	o, err := s.BookingStore.Order(ctx, m.cinema, m.Order)
	switch {
	case o == nil:
	case own.Email == "" && own.Phone == "":
		own = o.Contact
	default:
		own.Name = o.Name
	}
	return own, err
}

// welcome makes a new member a customer, and mails the card. One with only a phone has had the order's text.
func (s Messenger) welcome(ctx context.Context, m *member) error {
	to, err := s.contact(ctx, m)
	if err == nil {
		_, err = s.CustomerStore.Ensure(ctx, m.Buyer, to.Name, s.Now())
	}
	if err != nil || !m.Current() || s.Mailer == nil || to.Email == "" {
		return err
	}
	pdf, err := s.CardPDF(ctx, m.Membership)
	if err != nil {
		return err
	}
	l := s.Languages.For(m.Language, m.cinema.Locale)
	name := l.Own(m.Name)
	files := []notify.File{{Name: "member-card.pdf", MediaType: "application/pdf", Content: pdf}}
	if code := tickets.Scannable(m.Card); code != "" {
		png, err := tickets.PNG(code)
		if err != nil {
			return err
		}
		files = append(files, notify.File{Name: "member-card.png", MediaType: "image/png", Content: png, Caption: name})
	}
	message := email.Message{Sender: m.cinema.Name, Subject: l.T("Your card: %s", name), Code: m.Card, Files: files, Language: l.Tag}
	message.Text = l.T("Your membership %s at %s is good for shows %s.|the last is such as: until 19 Apr 2031",
		name, m.cinema.Name, Standing(m.Membership)) + "\n\n" + l.T("Show this card at the counter.")
	if s.PublicURL != "" && names.IsSignedInRef(m.Buyer) {
		message.Text += " " + l.T("Online, sign in to use it.")
		message.Action, message.Link = l.T("See my membership"), s.PublicURL+"/account"
	}
	if m.Test {
		message.Subject = l.T("TEST: %s", message.Subject)
	}
	return s.Mailer.Send(ctx, to.Email, message)
}

// remind returns when to look again. A term that is renewed, used up or ended is watched until its end, as each can be undone.
func (s Messenger) remind(ctx context.Context, m *member) (time.Time, error) {
	now, scheme := s.Now(), m.cinema.Membership(m.Name)
	renews := func(other *rules.Membership) bool {
		return !other.Ended() && other.SameScheme(m.term) && other.Until.After(m.term.Until)
	}
	usedUp := m.term.Pass && m.TicketsLeft != nil && *m.TicketsLeft == 0
	switch due := remindAt(m.term, m.cinema); {
	case m.cinema.BusinessDay(now).After(m.term.Until):
		return time.Time{}, nil
	case now.Before(due):
		return slices.MinFunc([]time.Time{due, now.Add(lookAgain)}, time.Time.Compare), nil
	case m.term.Ended(), usedUp, slices.ContainsFunc(m.terms, renews):
		return due.AddDate(0, 0, int(now.Sub(due).Hours()/24)+1), nil
	}
	name, link := i18n.Own(m.Name), ""
	news := i18n.Message("Your membership %s ends on %s.", name, Date(m.Until))
	if left := m.TicketsLeft; left != nil && *left > 0 {
		news = i18n.Plural(*left, "Your membership %s ends on %s, and has %d ticket left.",
			"Your membership %s ends on %s, and has %d tickets left.", name, Date(m.Until), *left)
	}
	if scheme != nil && !scheme.Closed {
		news = i18n.Join([]i18n.Text{news, i18n.Message("If you renew it before then, you lose no days.")}, " ")
		if s.PublicURL != "" && !scheme.CounterOnly && names.IsSignedInRef(m.Buyer) {
			link = s.PublicURL + "/memberships/" + m.Cinema.String()
		}
	}
	return time.Time{}, s.sendReminder(ctx, m, news, link)
}

// sendReminder goes by mail, or by text to a member whom no mail reaches.
func (s Messenger) sendReminder(ctx context.Context, m *member, news i18n.Text, link string) error {
	to, err := s.contact(ctx, m)
	if err != nil {
		return err
	}
	sender, l := display.Line(m.cinema.Name), s.Languages.For(m.Language, m.cinema.Locale)
	if s.Mailer != nil && to.Email != "" {
		err = s.Mailer.Send(ctx, to.Email, email.Message{
			Sender: sender, Subject: l.T("%s ends on %s", l.Own(m.Name), Date(m.Until)), Text: news.In(l),
			Action: l.T("Renew"), Link: link, Language: l.Tag,
		})
		if !errors.Is(err, notify.ErrUndeliverable) {
			return err
		}
	}
	if s.Texter == nil || to.Phone == "" {
		return err
	}
	return s.Texter.Send(ctx, sms.Text{
		ID: "reminder-" + m.ID, To: to.Phone, Kind: sms.KindOther,
		Body: strings.TrimSpace(sender + ": " + display.WithoutIsolates(news.In(l)) + " " + link),
		Variables: map[string]string{
			"cinema": sender, "news": display.WithoutIsolates(news.In(i18n.Get(s.Texter.TemplateLanguage(m.cinema)))), "link": link,
		},
	})
}

// remindAt is the morning of the day on which a term's reminder is due.
func remindAt(m *rules.Membership, cinema *catalog.Cinema) time.Time {
	scheme := cmp.Or(cinema.Membership(m.Name), &catalog.Membership{})
	year, month, day := m.Until.AddDate(0, 0, -scheme.Reminder()).Date()
	return time.Date(year, month, day, 10, 0, 0, 0, cinema.Zone)
}
