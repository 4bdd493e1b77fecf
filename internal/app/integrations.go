package app

import (
	"context"
	"fmt"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/core/outbox"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/sell/payments"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/payment"
)

// addIntegrations has the outbox work for the outside services, now and whenever they change.
func (a *App) addIntegrations(ctx context.Context, c Config) error {
	for account := range c.Providers {
		if !(&booking.Payment{Provider: account}).AtProvider() {
			return fmt.Errorf("a payment account cannot be called %q", account)
		}
	}
	configured := integrations.Set{Providers: c.Providers, Observers: c.Observers}
	a.Integrations = integrations.New(a.Store, configured, c.Network, a.registerReceivers)
	a.Payments.Providers = func() map[string]payment.Provider { return a.Integrations.InUse().Providers }
	a.Customers.Mailer = func() customers.Mailer { return a.Integrations.InUse().Mailer() }
	return a.Integrations.Start(ctx, a.PublicURL)
}

func (a *App) registerReceivers(ctx context.Context, set integrations.Set) error {
	a.Outbox.Paused.Store(set.Paused)
	if set.Paused {
		a.Logger.Warn("this database is not at its own address and may be a copy, so payments, refunds, email, "+
			"SMS and webhooks are paused: if it is the real one, confirm that under Going live in the office, "+
			"or with usher resume", "url", a.PublicURL)
	}
	loyalty := payments.Loyalty{Store: allowancestore.New(a.Store)}
	receivers := []outbox.Receiver{a.Sales.CancellationWorker(), a.Outbox.Observing("loyalty", loyalty, a.addLinkAndFiles)}
	// A server that sends no mail leaves the jobs to one that does.
	if a.Customers.CanSignIn() {
		receivers = append(receivers, a.Customers.Worker())
	}
	for account, provider := range set.Providers {
		receivers = append(receivers, a.Payments.Worker(account, provider))
	}
	for name, observer := range set.Observers {
		receivers = append(receivers, a.Outbox.Observing(name, observer, a.addLinkAndFiles))
	}
	select {
	case a.servicesChanged <- struct{}{}:
	default:
	}
	return a.Outbox.Register(ctx, receivers...)
}

func (a *App) addLinkAndFiles(n *notify.Notice) {
	b := n.Booking
	if b == nil {
		return
	}
	n.Link = a.Tickets.Link(b.ID)
	entry := tickets.Entry{Show: n.Show, Booking: b, ShowCancelled: n.ShowCancelled, RevisedAt: n.Event.At}
	if b.HadTickets() {
		n.Calendar = entry.File
	}
	if n.HasTickets() {
		n.Files = func() ([]notify.File, error) { return a.Tickets.Attachments(entry) }
	}
}
