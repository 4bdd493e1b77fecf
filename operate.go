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

// Paused reports whether the providers and observers are left unused, because the database
// is not at its own address and so may be a copy of one that is still served.
func (u *Usher) Paused() bool { return u.app.Services.InUse().Paused }

// Resume declares that a paused database is the real one. The refunds and messages that have waited then go out.
func (u *Usher) Resume(ctx context.Context) error { return u.app.Services.Resume(ctx) }

// GivenUp lists the deliveries to observers that are no longer tried.
func (u *Usher) GivenUp(ctx context.Context, cursor string) (catalog.Page[notify.Delivery], error) {
	return u.app.Outbox.Failures(ctx, "given-up", cursor)
}

// RetryDelivery has a delivery that was given up tried again.
func (u *Usher) RetryDelivery(ctx context.Context, id string) error {
	return u.app.Outbox.Retry(ctx, id)
}
