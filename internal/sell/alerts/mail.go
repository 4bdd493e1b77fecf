package alerts

import (
	"context"
	"errors"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/outbox"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/store/alertstore"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
)

// alertsPerCommit keeps a popular movie's alerts from holding up its first sales.
const alertsPerCommit = 100

// Check leaves a job for each alert whose movie has gone on sale. Any number of servers may call it at once.
func (s *Service) Check(ctx context.Context) error {
	if !s.Customers.CanMail() {
		return nil
	}
	awaited, err := s.Store.Awaited(ctx)
	if err != nil {
		return err
	}
	for city, movies := range awaited {
		onSale, err := s.OnSale(ctx, city, movies...)
		if err != nil {
			return err
		}
		for _, movie := range onSale {
			if err := s.makeDue(ctx, city, movie); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Service) makeDue(ctx context.Context, city, movie catalog.ID) error {
	for {
		made, err := s.Store.MakeDue(ctx, city, movie, s.Now(), alertsPerCommit)
		s.Wake(alertstore.NewsWorker)
		if err != nil || made < alertsPerCommit {
			return err
		}
	}
}

// Workers send the mails. Each has one connection, which leaves the mail server free for tickets.
func (s *Service) Workers(mailer customers.Mailer) []outbox.Receiver {
	worker := func(name, status string, send func(context.Context, customers.Mailer, Alert) error) outbox.Receiver {
		return outbox.Receiver{Name: name, Workers: 1, Handle: func(ctx context.Context, job jobstore.Job) (time.Time, error) {
			a, err := s.Store.Get(ctx, job.Subject)
			if err == nil && a.Status == status { // unless it was withdrawn or answered meanwhile
				err = send(ctx, mailer, a)
			}
			return time.Time{}, err
		}}
	}
	return []outbox.Receiver{
		worker(alertstore.ConfirmWorker, alertstore.Unconfirmed, s.askToConfirm), worker(alertstore.NewsWorker, alertstore.Due, s.tell),
	}
}

func (s *Service) askToConfirm(ctx context.Context, mailer customers.Mailer, a Alert) error {
	l := s.Languages.For(a.Language, "")
	film := l.Own(a.Movie)
	return s.send(ctx, mailer, a.Email, email.Message{
		ID: "confirm" + a.ID, Language: l.Tag, Subject: l.T("Shall we tell you when %s goes on sale?", film),
		Text: l.T("Confirm within a week, and we will email you once, when tickets for %s go on sale in %s.", film, a.City) + " " +
			l.T("The same link lets you withdraw.") + "\n\n" + l.T("If you did not ask for this, ignore it, and you will not be told."),
		Action: l.T("Confirm"), Link: s.Path(a),
	})
}

func (s *Service) tell(ctx context.Context, mailer customers.Mailer, a Alert) error {
	onSale, err := s.OnSale(ctx, a.CityID, a.MovieID)
	if err != nil {
		return err
	}
	if len(onSale) == 0 { // its shows were hidden or put off while the mail waited
		return s.Store.Wait(ctx, a.ID, alertstore.Due)
	}
	l := s.Languages.For(a.Language, "")
	film := l.Own(a.Movie)
	err = s.send(ctx, mailer, a.Email, email.Message{
		ID: a.ID, Language: l.Tag, Subject: l.T("%s is on sale", film),
		Text: l.T("Tickets for %s are now on sale in %s.", film, a.City) + "\n\n" +
			l.T("You asked us to tell you. This is the only email about it."),
		Action: l.T("See the times"), Link: FilmPath(a),
	})
	if err != nil && !errors.Is(err, notify.ErrUndeliverable) {
		return err
	}
	// A shutdown must not leave an alert whose mail has gone, or it would go again.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	return errors.Join(err, s.Store.Delete(ctx, a.ID))
}

// send signs a message, and makes its link whole.
func (s *Service) send(ctx context.Context, mailer customers.Mailer, to string, m email.Message) (err error) {
	m.Link = s.Customers.PublicURL + m.Link
	m.Sender, err = s.Customers.Sender(ctx)
	if err != nil {
		return err
	}
	return mailer.Send(ctx, to, m)
}
