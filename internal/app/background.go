package app

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/usher-cinema/usher/internal/admin/prune"
	"github.com/usher-cinema/usher/internal/sell/waitroom"
	"github.com/usher-cinema/usher/payment"
)

// maintenanceDelay keeps backups and pruning from slowing a start, and out of programs that run only briefly.
const maintenanceDelay = 5 * time.Minute

// Start begins the background work.
func (a *App) Start() {
	var ctx context.Context
	ctx, a.stop = context.WithCancel(context.Background())
	a.stopCopying = a.startCopying()
	a.background.Go(func() { a.Outbox.Run(ctx) })
	a.background.Go(func() { a.checkAccounts(ctx) })
	a.background.Go(func() { a.watchAccounts(ctx) })
	every := func(interval time.Duration, what string, work func(context.Context) error) {
		a.repeat(ctx, interval, interval, what, withTimeout(work))
	}
	every(time.Second, "expire lapsed holds", a.Engine.ExpireHolds)
	every(time.Second, "number the invoices and credit notes", a.Documents.Number)
	every(time.Second, "look for stalled transactions", a.endStalled)
	every(time.Second, "reload the stored services", a.Integrations.Refresh)
	a.repeat(ctx, 0, time.Second, "share the providers' pace", withTimeout(a.Payments.SharePace))
	every(time.Hour, "renew the observers' subscriptions", a.Outbox.Subscribe)
	every(waitroom.TickEvery, "advance the waiting rooms", a.WaitingRoom.Tick)
	every(time.Hour, "forget old queues", a.WaitingRoom.Prune)
	every(5*time.Second, "look for awaited films that have gone on sale", a.Alerts.Check)
	every(time.Hour, "forget old sale alerts", a.Alerts.Prune)
	every(time.Hour, "forget old sign-ins", a.Customers.Prune)
	every(time.Hour, "forget the count of old texts", a.Texts.Prune)
	every(time.Hour, "forget the staff's old sessions and links", a.Staff.Prune)
	// These take as long as the data needs.
	a.repeat(ctx, maintenanceDelay, time.Minute, "make the nightly backup", a.Backups.Nightly)
	a.repeat(ctx, maintenanceDelay, time.Minute, "send the nightly backup to the store", a.Backups.SendNightly)
	a.repeat(ctx, maintenanceDelay+time.Minute, time.Minute, "warn the owners about the backups", a.WarnOfBackups)
	if a.restored {
		a.repeat(ctx, 0, 2*time.Second, "look for the payments that the restore has lost", a.SearchAfterRestore)
	}
	a.repeat(ctx, maintenanceDelay, time.Hour, "add up the past days", a.Reports.SumPastDays)
	a.repeat(ctx, maintenanceDelay, time.Hour, "prune old records", a.Prune)
}

// withTimeout gives routine work a time limit.
func withTimeout(work func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
		defer cancel()
		return work(ctx)
	}
}

func (a *App) repeat(ctx context.Context, first, interval time.Duration, what string, work func(context.Context) error) {
	a.background.Go(func() {
		for wait := first; ; wait = interval {
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
			}
			if err := work(ctx); err != nil && ctx.Err() == nil {
				a.Logger.Error("could not "+what, "error", err)
			}
		}
	})
}

// Prune removes the events, holds and other records that are no longer needed.
func (a *App) Prune(ctx context.Context) error { return prune.Run(ctx, a.store, a.Now(), a.Logger) }

// checkAccounts only advises, so a catalog that it cannot read is left for requests to report.
func (a *App) checkAccounts(ctx context.Context) {
	for _, account := range a.Integrations.InUse().InTestMode() {
		a.Logger.Warn("a payment account has test keys, so its sales are tests, "+
			"which on a public address only signed-in staff can make", "account", account)
	}
	cinemas, _ := a.Search.AllCinemas(ctx)
	for _, cinema := range cinemas {
		a.Payments.WarnOfMissingAccounts(cinema)
	}
}

func (a *App) endStalled(ctx context.Context) error {
	sessions, err := a.store.EndStalled(ctx)
	if len(sessions) > 0 {
		a.Logger.Warn("ended the transactions of a server that went silent with locks in hand", "sessions", sessions)
	}
	return err
}

// ReconcileTestSales marks the test sales that were stored unmarked, and ends those of the accounts that have gone live.
func (a *App) ReconcileTestSales(ctx context.Context) error {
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

// watchAccounts calls ReconcileTestSales whenever the services change, and retries a failure with backoff.
func (a *App) watchAccounts(ctx context.Context) {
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
		if err := a.ReconcileTestSales(ctx); err != nil && ctx.Err() == nil {
			a.Logger.Warn("could not reconcile the test sales", "error", err)
			retry = time.After(wait)
		}
	}
}
