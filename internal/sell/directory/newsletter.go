package directory

import (
	"cmp"
	"context"
	"io"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

// WithdrawalPath begins the link by which a consent is withdrawn.
const WithdrawalPath = "/newsletter/"

// Subscribe records that the owner of a contact agrees to the newsletter: at their address, or else at their number.
// SignedIn is the reference that they have proved, if any.
func (s *Service) Subscribe(ctx context.Context, c booking.Contact, source booking.Source, signedIn string) error {
	reference := (&booking.Booking{Contact: c}).Account()
	if reference == "" {
		return fault.New(fault.Invalid, "the newsletter needs an email address or a phone number")
	}
	return s.Store.Subscribe(ctx, customerstore.Consent{Reference: reference, Subscription: booking.Subscription{
		Contact: c, Source: source, Verified: reference == signedIn, GivenAt: s.Now(),
	}})
}

// SetSubscribed is Subscribe or Unsubscribe on a trusted caller's word, for an address or a number as it was typed.
func (s *Service) SetSubscribed(ctx context.Context, c access.Caller, who booking.Contact, source booking.Source, subscribed bool) error {
	reference, err := s.subscriber(ctx, c, who)
	if err := cmp.Or(err, names.CheckText("the name", who.Name, MaxNameLength)); err != nil {
		return err
	}
	if !subscribed {
		return s.Unsubscribe(ctx, reference)
	}
	return s.Subscribe(ctx, booking.Contact{Name: names.Tidy(who.Name), Email: names.RefEmail(reference), Phone: names.RefPhone(reference)}, source, "")
}

// Unsubscribe withdraws the consents of a reference's customer, at all of their addresses.
func (s *Service) Unsubscribe(ctx context.Context, reference string) error {
	references, err := s.Store.References(ctx, reference)
	if err != nil {
		return err
	}
	return s.Store.Withdraw(ctx, references, s.Now())
}

// Subscribed reports whether a consent stands for the customer with an email address or, without one, a phone number.
func (s *Service) Subscribed(ctx context.Context, c access.Caller, who booking.Contact) (bool, error) {
	reference, err := s.subscriber(ctx, c, who)
	if err != nil {
		return false, err
	}
	all, err := s.Subscriptions(ctx, reference)
	return slices.ContainsFunc(all, booking.Subscription.Stands), err
}

func (s *Service) subscriber(ctx context.Context, c access.Caller, who booking.Contact) (reference string, err error) {
	if who.Email != "" {
		who.Phone = ""
	}
	return s.reference(ctx, c, booking.Person{Email: who.Email, Phone: who.Phone})
}

// Subscriptions lists those of a reference's customer, withdrawn or not.
func (s *Service) Subscriptions(ctx context.Context, reference string) (all []booking.Subscription, err error) {
	references, err := s.Store.References(ctx, reference)
	if err != nil {
		return nil, err
	}
	consents, err := s.Store.Consents(ctx, references)
	for _, c := range consents {
		all = append(all, s.withLink(c))
	}
	return all, err
}

// withLink's link names nobody, and never expires, since it stands in mail that is kept for years.
func (s *Service) withLink(c customerstore.Consent) booking.Subscription {
	c.Link = s.PublicURL + WithdrawalPath + s.Secret.Seal("newsletter", c.ID.String())
	return c.Subscription
}

// ByLink returns the consent that the last part of a link is for. One that has been erased is as good as withdrawn, and is zero.
func (s *Service) ByLink(ctx context.Context, token string) (reference string, _ booking.Subscription, err error) {
	text, genuine := s.Secret.Open("newsletter", token)
	id, err := catalog.ParseID(text)
	if !genuine || err != nil {
		return "", booking.Subscription{}, fault.New(fault.NotFound, "this link is not whole: copy all of it from the message")
	}
	found, err := s.Store.ConsentByID(ctx, id)
	if len(found) == 0 {
		return "", booking.Subscription{}, err
	}
	return found[0].Reference, found[0].Subscription, err
}

// Subscribers calls each for every consent that stands, in the order of their addresses.
func (s *Service) Subscribers(ctx context.Context, each func(booking.Subscription) error) error {
	const pageSize = 1000
	for after := ""; ; {
		page, err := s.Store.Subscribers(ctx, after, pageSize)
		for _, c := range page {
			if err := each(s.withLink(c)); err != nil {
				return err
			}
			after = c.Reference
		}
		if len(page) < pageSize {
			return err
		}
	}
}

// WriteSubscribers writes them as a spreadsheet for a mailing service, and counts them.
func (s *Service) WriteSubscribers(ctx context.Context, to io.Writer) (count int, err error) {
	w := sheet.NewWriter(to, sheet.CSV, "email", "phone", "name", "consented_at", "source", "verified", "unsubscribe_url")
	err = s.Subscribers(ctx, func(c booking.Subscription) error {
		count++
		verified := "no"
		if c.Verified {
			verified = "yes"
		}
		return w.Row(sheet.Text(c.Email), sheet.Text(c.Phone), sheet.Text(c.Name), sheet.Text(c.GivenAt.Format(time.RFC3339)),
			sheet.Text(c.Source), sheet.Text(verified), sheet.Text(c.Link))
	})
	return count, cmp.Or(err, w.Close())
}
