package returns

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/outbox"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/sheet"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
)

// MailWorker sends the mails that are waiting.
func (s *Service) MailWorker(mailer customers.Mailer) outbox.Receiver {
	send := func(ctx context.Context, job jobstore.Job) (time.Time, error) {
		return time.Time{}, s.mail(ctx, mailer, job.Subject)
	}
	return outbox.Receiver{Name: store.ReturnMailWorker, Workers: 1, Handle: send}
}

func (s *Service) mail(ctx context.Context, mailer customers.Mailer, id string) error {
	mail, waiting, err := s.Store.Waiting(ctx, id)
	if err != nil || !waiting {
		return err
	}
	statement, err := s.Get(ctx, access.System(), mail.Cinema, mail.Return)
	if err != nil {
		return err
	}
	distributor, err := s.Store.Distributor(ctx, statement.Distributor)
	if err != nil {
		return err
	}
	if !slices.Contains(distributor.Emails, mail.Email) {
		return s.Store.Withhold(ctx, id, "the address is no longer the distributor's")
	}
	var file bytes.Buffer
	if err := statement.Export(&file, sheet.XLSX); err != nil {
		return err
	}
	message := statement.Message()
	message.ID = id
	message.Files = []notify.File{{Name: statement.Filename() + ".xlsx", MediaType: sheet.XLSX.MediaType(), Content: file.Bytes()}}
	if slices.ContainsFunc(statement.Sendings, func(s catalog.Sending) bool { return s.Email == mail.Email && s.Status == catalog.SendingSent }) {
		message.Subject = "Copy: " + message.Subject
		message.Text = "This is a copy of a return that you have had before. Do not count it twice.\n\n" + message.Text
	}
	if err := mailer.Send(ctx, mail.Email, message); err != nil {
		return err
	}
	// A shutdown must not lose the record of a mail that has gone, or it would go again.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	return s.Store.MarkSent(ctx, id, s.Now())
}

// Period writes the days from one to another.
func Period(first, last catalog.Day) string {
	const layout = "Mon 2 Jan 2006"
	if first.Equal(last) {
		return first.Format(layout)
	}
	return first.Format(layout) + " to " + last.Format(layout)
}

// Message is the return's mail, without its attachment.
func (s Statement) Message() email.Message {
	period := Period(s.First, s.Last)
	paragraphs := []string{fmt.Sprintf("These are the figures of %s, %s, for the films of %s. "+
		"The attached spreadsheet has them by day, screen and ticket type.", s.Cinema.Name, s.Cinema.City, s.Distributor)}
	if len(s.Items) == 0 {
		paragraphs = append(paragraphs, "None of them was shown in this period.")
	}
	if len(s.Corrections) > 0 {
		paragraphs = append(paragraphs, "A correction is a change to a day that was returned before, such as a refund. Add it to the earlier figures.")
	}
	m := email.Message{
		Sender: s.Cinema.Name, Subject: fmt.Sprintf("Box office return: %s, %s, %s", s.Cinema.Name, s.Cinema.City, period),
		Text: strings.Join(paragraphs, "\n\n"),
	}
	for _, film := range byFilm(s.Items) {
		m.Rows = append(m.Rows, s.filmRows(film)...)
	}
	for _, c := range s.Corrections {
		label := fmt.Sprintf("Correction to %s, %s (admissions %+d, net %s)", c.Movie, c.Day.Date().Format("2 Jan 2006"), c.Admissions, s.money(c.Net))
		m.Rows = append(m.Rows, email.Row{Label: label, Value: s.money(c.Rental)})
	}
	if s.hasRental() {
		m.Rows = append(m.Rows, email.Row{Label: "Rental due", Value: s.money(s.Rental), Strong: true})
	}
	return m
}

func (s Statement) hasRental() bool { return slices.ContainsFunc(s.all(), reports.BoxOffice.HasRental) }

func (s Statement) money(minor int64) string {
	return catalog.FormatMoney(minor, s.Currency, s.Cinema.Locale)
}

func (s Statement) filmRows(film reports.BoxOffice) []email.Row {
	admissions := i18n.Plural(film.Admissions, "%d admission", "%d admissions", film.Admissions).String()
	rows := []email.Row{{Label: film.Movie, Value: admissions, Strong: true}}
	add := func(label string, minor int64) { rows = append(rows, email.Row{Label: label, Value: s.money(minor)}) }
	own := slices.DeleteFunc(slices.Clone(s.Items), func(b reports.BoxOffice) bool { return b.MovieID != film.MovieID })
	if film.Complimentary > 0 {
		rows = append(rows, email.Row{Label: "Complimentary tickets", Value: fmt.Sprint(film.Complimentary)})
	}
	if slices.ContainsFunc(own, func(b reports.BoxOffice) bool { return b.Bill != "" }) {
		add("Gross, with its share of a programme", film.Gross)
	} else {
		add("Gross", film.Gross)
	}
	add("Tax", film.Tax)
	add("Net", film.Net)
	weeks := reports.ByWeek(own)
	if len(weeks) == 0 && s.hasRental() {
		rows = append(rows, email.Row{Label: "Rental", Value: "Not included"})
	}
	for _, week := range weeks {
		add(fmt.Sprintf("Rental in week %d, at %v%%", week.Week, week.Percent), week.Earned())
	}
	if film.Guarantee != 0 {
		add(film.GuaranteeLabel(), film.Guarantee)
	}
	return rows
}
