package app

import (
	"context"

	"github.com/usher-cinema/usher/internal/sell/waitroom"
)

func (a *App) addWaitingRoom(ctx context.Context, o waitroom.Options) error {
	secret, err := a.Store.Secret(ctx, "waiting room")
	if err != nil {
		return err
	}
	a.WaitingRoom = waitroom.New(a.Engine, a.Store, secret, a.Payments.PurchasesPerSecond, o)
	a.Sales.Gate = a.WaitingRoom
	return nil
}
