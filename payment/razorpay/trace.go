package razorpay

import (
	"context"
	"fmt"
	"iter"
	"net/url"
	"time"

	"github.com/usher-cinema/usher/payment"
)

var _ payment.Traceable = (*Provider)(nil)

// Charges implements [payment.Traceable]. It yields all of the account's, since Razorpay does not promise a payment its link's notes.
func (p *Provider) Charges(ctx context.Context, from, to time.Time) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for t, err := range list[try](ctx, p, fmt.Sprintf("/payments?from=%d&to=%d", from.Unix(), to.Unix())) {
			if (err != nil || t.Captured) && !yield(t.ID, err) {
				return
			}
		}
	}
}

// Trace implements [payment.Traceable], in two requests.
func (p *Provider) Trace(ctx context.Context, charge string) (payment.Origin, error) {
	var paid struct {
		Email     string `json:"email"`
		Contact   string `json:"contact"`
		CreatedAt int64  `json:"created_at"`
		Notes     notes  `json:"notes"`
	}
	if err := p.get(ctx, paymentPath(charge), &paid); err != nil {
		return payment.Origin{}, err
	}
	// A link does not list money that came late or twice, so the notes lead to it where there are any.
	query := url.Values{"payment_id": {charge}}
	if attempt := paid.Notes.text(attemptKey); attempt != "" {
		query = url.Values{"reference_id": {attempt}}
	}
	var found struct {
		Links []struct {
			ID          string `json:"id"`
			Description string `json:"description"`
			CallbackURL string `json:"callback_url"`
			Notes       notes  `json:"notes"`
		} `json:"payment_links"`
	}
	err := p.get(ctx, "/payment_links?"+query.Encode(), &found)
	for _, l := range found.Links {
		if attempt := l.Notes.text(attemptKey); attempt != "" {
			return payment.Origin{
				Attempt: attempt, Page: l.ID, Description: l.Description, ReturnURL: l.CallbackURL,
				Email: paid.Email, Phone: paid.Contact, PaidAt: time.Unix(paid.CreatedAt, 0),
			}, err
		}
	}
	return payment.Origin{}, err
}
