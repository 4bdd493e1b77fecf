package usher

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/audit"
	"github.com/usher-cinema/usher/internal/keys"
	"github.com/usher-cinema/usher/notify"
)

// CreateKey makes an API key with full rights for Handler, and returns its secret, which cannot be had again.
func (u *Usher) CreateKey(ctx context.Context, name string) (string, error) {
	return u.app.Keys.Create(ctx, name, keys.Scope{})
}

// Audit checks the stored seats and money against Usher's promises, and names each breach.
func (u *Usher) Audit(ctx context.Context) (breaches []string, err error) {
	_, err = audit.Run(ctx, u.app.Store, func(breach string) { breaches = append(breaches, breach) })
	return breaches, err
}

// GivenUp lists the deliveries to observers that are no longer tried.
func (u *Usher) GivenUp(ctx context.Context, cursor string) (catalog.Page[notify.Delivery], error) {
	return u.app.Outbox.Failures(ctx, "given-up", cursor)
}

// RetryDelivery has a delivery that was given up tried again.
func (u *Usher) RetryDelivery(ctx context.Context, id string) error {
	return u.app.Outbox.Retry(ctx, id)
}
