package app

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/waitroom"
)

func (a *App) addRoom(ctx context.Context, o waitroom.Options) error {
	secret, err := a.Store.Secret(ctx, "waiting room")
	if err != nil {
		return err
	}
	a.Room = waitroom.New(a.Engine, a.Store, secret, func(cinema *catalog.Cinema) bool {
		return slices.ContainsFunc(a.Money.Methods(cinema), func(method string) bool { return method != booking.Counter })
	}, o)
	a.Sales.Gate = a.Room
	return nil
}
