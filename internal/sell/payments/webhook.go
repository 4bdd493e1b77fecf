package payments

import (
	"context"
	"net/http"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Webhook verifies and stores a provider's notice. Nothing in it is believed: it only has the payment checked.
func (s *Service) Webhook(ctx context.Context, account string, header http.Header, body []byte) error {
	provider, err := s.provider(account)
	if err != nil {
		return fault.New(fault.NotFound, "there is no payment account %.40q", account)
	}
	notice, err := provider.Notice(header, body)
	if err != nil {
		return fault.New(fault.Invalid, "the webhook's signature or body is not valid").Because(err)
	}
	for _, text := range []string{notice.ID, notice.Type, notice.Page, notice.Charge} {
		if err := names.CheckText("an id in the webhook", text, maxURLLength/4); err != nil {
			return err
		}
	}
	attempt, found, err := s.PaymentStore.AttemptFor(ctx, account, notice)
	if err != nil {
		return err
	}
	if !found {
		// An account may serve other programs too, but an id of our own means that a restore may have lost a sale.
		if _, err := booking.ParseEntryID(notice.Attempt); err == nil {
			s.Logger.Error("the provider tells of a payment that is not in this database: look it up there, and refund it if it was paid",
				"account", account, "attempt", notice.Attempt, "page", notice.Page, "type", notice.Type)
		}
		return nil
	}
	if err := s.PaymentStore.AddNotice(ctx, account, notice, attempt, s.Engine.Now()); err != nil {
		return err
	}
	s.Wake(rules.PaymentWorker(account))
	return nil
}
