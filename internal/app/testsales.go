package app

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/usher-cinema/usher/payment"
)

// SettleTestSales marks the test sales that were stored unmarked, and ends those of the accounts that have gone live.
func (a *App) SettleTestSales(ctx context.Context) error {
	set := a.Integrations.InUse()
	if set.Paused {
		return nil
	}
	errs := []error{a.Payments.EndTestSales(ctx)} // which waits for no provider
	accounts := maps.Clone(set.Retired)
	maps.Copy(accounts, set.Providers)
	for account := range accounts {
		test, live := set.Retired[account], set.Providers[account]
		if payment.InTestMode(live) {
			test, live = live, nil
		}
		errs = append(errs, a.Payments.MarkOldTestSales(ctx, account, test, live))
	}
	return errors.Join(append(errs, a.Payments.EndTestSales(ctx))...)
}

// followAccounts calls SettleTestSales whenever the services change, and again after a failure, ever more rarely.
func (a *App) followAccounts(ctx context.Context) {
	var retry <-chan time.Time
	for wait := time.Second; ; {
		select {
		case <-ctx.Done():
			return
		case <-a.servicesChanged:
			wait = time.Second
		case <-retry:
			wait = min(4*wait, 6*time.Hour)
		}
		retry = nil
		if err := a.SettleTestSales(ctx); err != nil && ctx.Err() == nil {
			a.Logger.Warn("could not settle the test sales", "error", err)
			retry = time.After(wait)
		}
	}
}
