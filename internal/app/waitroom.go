package app

import (
	"context"

	"github.com/usher-cinema/usher/internal/sell/waitroom"
)

func (a *App) addRoom(ctx context.Context, o waitroom.Options) error {
	secret, err := a.Store.Secret(ctx, "waiting room")
	if err != nil {
		return err
	}
	a.Room = waitroom.New(a.Engine, a.Store, secret, a.Money.PurchasesPerSecond, o)
	a.Sales.Gate = a.Room
	return nil
}
