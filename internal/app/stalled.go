package app

import "context"

func (a *App) endStalled(ctx context.Context) error {
	sessions, err := a.Store.EndStalled(ctx)
	if len(sessions) > 0 {
		a.Logger.Warn("ended the transactions of a server that went silent with locks in hand", "sessions", sessions)
	}
	return err
}
