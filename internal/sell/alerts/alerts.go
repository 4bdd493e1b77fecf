// Package alerts tells those who have asked when a movie goes on sale in their city, by one mail.
package alerts

import (
	"context"
	"crypto/rand"
	"strconv"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/store/alertstore"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

const (
	// A mailbox gets no more requests to confirm while it has this many that are unanswered, each of which counts for a week.
	maxUnconfirmed      = 3
	unconfirmedLifetime = 7 * 24 * time.Hour
	lifetime            = 366 * 24 * time.Hour
)

// Alert is one request. It is zero once it has been withdrawn or answered.
type Alert = alertstore.Alert

// Service holds the operations.
type Service struct {
	Store alertstore.Queries
	// Customers has the mail server, the public URL and the key for links.
	Customers *customers.Service
	// OnSale keeps the movies that have a public show on sale in a city.
	OnSale    func(ctx context.Context, city catalog.ID, movies ...catalog.ID) ([]catalog.ID, error)
	Wake      func(worker string)
	Now       func() time.Time
	Languages i18n.Chooser
}

func (s *Service) newAlert(city, movie catalog.ID, typed, language string) (Alert, error) {
	if !s.Customers.CanMail() {
		return Alert{}, fault.New(fault.Forbidden, "this site sends no email, so it cannot tell you")
	}
	email, err := names.ParseEmail(typed)
	a := Alert{ID: rand.Text(), CityID: city, MovieID: movie}
	a.Email, a.AskedAt = names.EmailKey(email), s.Now()
	a.Language = language
	return a, err
}

// Ask has an address that anybody may have typed asked to confirm. It does not tell what that address has asked for before.
func (s *Service) Ask(ctx context.Context, city, movie catalog.ID, email, language string) error {
	a, err := s.newAlert(city, movie, email, language)
	if err != nil {
		return err
	}
	mailbox := s.Customers.Secret.Digest("alert slot", names.Mailbox(names.EmailRef(a.Email)))
	slots := make([]string, maxUnconfirmed)
	for i := range slots {
		slots[i] = mailbox + strconv.Itoa(i)
	}
	defer s.Wake(alertstore.ConfirmWorker)
	return s.Store.AddUnconfirmed(ctx, a, slots)
}

// Add is Ask for an address that its owner has proved. It returns the alert's path.
func (s *Service) Add(ctx context.Context, city, movie catalog.ID, email, language string) (string, error) {
	a, err := s.newAlert(city, movie, email, language)
	if err != nil {
		return "", err
	}
	a.ID, err = s.Store.AddConfirmed(ctx, a)
	return s.Path(a), err
}

// Path is the page on which an alert is confirmed or withdrawn. It names nobody.
func (s *Service) Path(a Alert) string { return "/alerts/" + s.key().Seal("alert", a.ID) }

func (s *Service) key() access.SigningKey { return s.Customers.Secret }

// FilmPath is the page of an alert's movie.
func FilmPath(a Alert) string { return "/cities/" + a.CityID.String() + "/films/" + a.MovieID.String() }

// ByLink returns the alert that the last part of a path is for.
func (s *Service) ByLink(ctx context.Context, token string) (Alert, error) {
	id, genuine := s.key().Open("alert", token)
	if !genuine {
		return Alert{}, fault.New(fault.NotFound, "this link is not whole: copy all of it from the message")
	}
	return s.Store.Get(ctx, id)
}

// Confirm makes an alert count.
func (s *Service) Confirm(ctx context.Context, a Alert) error {
	return s.Store.Wait(ctx, a.ID, alertstore.Unconfirmed)
}

// Withdraw forgets an alert.
func (s *Service) Withdraw(ctx context.Context, a Alert) error { return s.Store.Delete(ctx, a.ID) }

// Of lists those of an address.
func (s *Service) Of(ctx context.Context, email string) ([]Alert, error) {
	if email == "" {
		return nil, nil
	}
	return s.Store.Of(ctx, []string{names.EmailKey(email)})
}

// Waiting counts those who wait for a movie.
func (s *Service) Waiting(ctx context.Context, movie catalog.ID) (int, error) {
	return s.Store.CountWaiting(ctx, movie)
}

// Prune forgets the alerts that were never confirmed, and those whose movie never came.
func (s *Service) Prune(ctx context.Context) error {
	return s.Store.Prune(ctx, s.Now().Add(-lifetime), s.Now().Add(-unconfirmedLifetime))
}
