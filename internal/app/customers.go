package app

import (
	"context"

	"github.com/usher-cinema/usher/internal/core/throttle"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/store/customerstore"
)

func (a *App) addCustomers(ctx context.Context, c Config) error {
	secret, err := a.Store.Secret(ctx, "buyers")
	if err != nil {
		return err
	}
	a.Clients = throttle.NewIdentifier(secret, c.TrustedProxies, a.Logger)
	a.Customers = &customers.Service{
		Store: customerstore.New(a.Store), Secret: secret, Now: a.Now, PublicURL: a.PublicURL, Wake: a.Outbox.Wake,
		Sender: func(ctx context.Context) (string, error) {
			settings, err := a.Brand.Get(ctx)
			return settings.Name, err
		},
	}
	a.Sales.CanSignIn = a.Customers.CanSignIn
	return nil
}

// RequestSignIn has a sign-in mailed to an address that a client has typed.
func (a *App) RequestSignIn(ctx context.Context, r customers.SignInRequest) error {
	message := a.Limits.Messages.Acquire(ctx, r.Client, 1)
	err := message.Use(1)
	if err == nil {
		err = a.Customers.RequestSignIn(ctx, r)
	}
	message.ReleaseUnused(ctx, err)
	return err
}
