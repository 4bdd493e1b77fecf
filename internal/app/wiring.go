package app

import (
	"context"
	"fmt"

	"github.com/redis/go-redis/v9"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/admin/origins"
	"github.com/usher-cinema/usher/internal/admin/privacy"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/cinema/door"
	"github.com/usher-cinema/usher/internal/cinema/glossary"
	"github.com/usher-cinema/usher/internal/cinema/movein"
	"github.com/usher-cinema/usher/internal/cinema/moves"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/cinema/returns"
	"github.com/usher-cinema/usher/internal/cinema/search"
	"github.com/usher-cinema/usher/internal/cinema/till"
	"github.com/usher-cinema/usher/internal/core/idempotency"
	"github.com/usher-cinema/usher/internal/core/outbox"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/core/throttle"
	"github.com/usher-cinema/usher/internal/sell/alerts"
	"github.com/usher-cinema/usher/internal/sell/changes"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/sell/directory"
	"github.com/usher-cinema/usher/internal/sell/documents"
	"github.com/usher-cinema/usher/internal/sell/giftcards"
	"github.com/usher-cinema/usher/internal/sell/live"
	"github.com/usher-cinema/usher/internal/sell/members"
	"github.com/usher-cinema/usher/internal/sell/payments"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/sell/texts"
	"github.com/usher-cinema/usher/internal/sell/waitroom"
	"github.com/usher-cinema/usher/internal/store/alertstore"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/cardstore"
	"github.com/usher-cinema/usher/internal/store/changestore"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/store/doorstore"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/store/memberstore"
	"github.com/usher-cinema/usher/internal/store/paymentstore"
	"github.com/usher-cinema/usher/internal/store/privacystore"
	"github.com/usher-cinema/usher/internal/store/requeststore"
	"github.com/usher-cinema/usher/internal/store/returnstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/textstore"
	"github.com/usher-cinema/usher/internal/store/tillstore"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/notify/sms"
	"github.com/usher-cinema/usher/payment"
	"github.com/usher-cinema/usher/seatlock"
)

// addServices builds all that depends on the engine.
func (a *App) addServices(ctx context.Context, c Config) error {
	st := a.store
	a.Idempotency = &idempotency.Service{Store: requeststore.New(st), Now: a.Now, Logger: a.Logger}
	a.Programme = programme.New(st, a.Now)
	a.Search = search.New(st, a.Now)
	a.Search.Edits = a.Programme.Edits
	a.Glossary = glossary.New(st, a.Now, a.Programme.Edits)
	a.Moves = &moves.Service{Store: showstore.New(st), Engine: a.Engine, Programme: a.Programme}
	a.Sales = sales.New(a.Engine, st)
	a.Search.Seats = a.Sales.Seats
	a.Sales.ShowSecret = a.Tickets.ShowSecret
	a.Documents = documents.New(st)
	a.Changes = &changes.Service{Store: changestore.New(st), Sales: a.Sales, Listings: a.listings, Now: a.Now}
	a.Live = live.New(a.Sales, st, a.Now)
	if err := a.addLimits(c); err != nil {
		return err
	}
	public := names.IsPublicURL(a.PublicURL)
	a.Origins = origins.New(st, a.Now)
	a.Payments = &payments.Service{
		Sales: a.Sales, Engine: a.Engine, Logger: a.Logger, AtWebApp: a.Origins.AllowsPage,
		AllowanceStore: allowancestore.New(st), JobStore: jobstore.New(st), PaymentStore: paymentstore.New(st),
		PublicURL: a.PublicURL, Public: public, ReturnURLs: c.ReturnURLs, ReturnLink: a.Tickets.ReturnLink, Wake: a.Outbox.Wake,
	}
	secret, err := st.Secret(ctx, "gift cards")
	if err != nil {
		return err
	}
	a.GiftCards = &giftcards.Service{Store: cardstore.New(st), Limits: a.Limits, Secret: secret, MayTest: a.Payments.MayTest, Now: a.Now}
	a.Members = &members.Service{Store: memberstore.New(st), ShowStore: showstore.New(st), Now: a.Now}
	secret, err = st.Secret(ctx, "waiting room")
	if err != nil {
		return err
	}
	a.WaitingRoom = waitroom.New(a.Engine, st, secret, a.Payments.PurchasesPerSecond, c.WaitingRoom)
	a.Sales.Gate = a.WaitingRoom
	a.Door = &door.Service{
		Sales: a.Sales, DoorStore: doorstore.New(st), ShowStore: showstore.New(st),
		Tickets: a.Tickets, Now: a.Now, Logger: a.Logger, Public: public,
	}
	a.Till = &till.Service{Sales: a.Sales, Door: a.Door, Store: tillstore.New(st)}
	a.Brand = brand.New(st, a.Now)
	a.Reports = reports.New(st, a.Documents, a.Till, a.Now)
	a.Returns = &returns.Service{
		Store: returnstore.New(st), ShowStore: showstore.New(st), Reports: a.Reports, Wake: a.Outbox.Wake, Now: a.Now,
		Mailer: func() customers.Mailer { return a.Integrations.InUse().Mailer() },
	}
	a.Backups = backup.New(st, a.Now, c.Backups)
	a.Backups.Paused = func() bool { return a.Integrations.InUse().Paused }
	recovery, err := a.Backups.Recovery(ctx)
	if err != nil {
		return err
	}
	a.restored = !recovery.RestoredAt.IsZero()
	a.Staff, err = staff.New(ctx, st, a.Now, a.PublicURL)
	if err != nil {
		return err
	}
	if err := a.addCustomers(ctx, c); err != nil {
		return err
	}
	a.Alerts = &alerts.Service{Store: alertstore.New(st), Customers: a.Customers, OnSale: a.Search.OnSale, Wake: a.Outbox.Wake, Now: a.Now}
	a.Tickets.Languages, a.Members.Languages, a.Alerts.Languages = a.buyersLanguage, a.buyersLanguage, a.buyersLanguage
	a.Directory = &directory.Service{
		Store: customerstore.New(st), Allowances: allowancestore.New(st), Shows: showstore.New(st),
		Secret: a.Customers.Secret, PublicURL: a.PublicURL, Now: a.Now,
	}
	a.MoveIn, err = movein.New(ctx, st, a.Engine)
	if err != nil {
		return err
	}
	a.Privacy = &privacy.Service{
		AllowanceStore: allowancestore.New(st), CustomerStore: customerstore.New(st),
		JobStore: jobstore.New(st), PrivacyStore: privacystore.New(st), ShowStore: showstore.New(st), AlertStore: alertstore.New(st),
		Store: st, Engine: a.Engine, WaitingRoom: a.WaitingRoom, Buyers: a.Customers, Members: a.Members, Documents: a.Documents,
	}
	return a.addIntegrations(ctx, c)
}

// addLimits does not contact Redis, so a server starts while that is down.
func (a *App) addLimits(c Config) error {
	var shared *throttle.Shared
	if c.Redis != "" {
		options, err := redis.ParseURL(c.Redis)
		if err != nil { // which repeats the URL, and so its password
			return fault.New(fault.Invalid, "the Redis URL must be like redis://:password@host:6379/0, or rediss:// for TLS")
		}
		// Going on without Redis is always quicker than asking it again.
		options.ContextTimeoutEnabled, options.MaxRetries, options.DialerRetries = true, -1, 1
		a.redis = redis.NewClient(options)
		shared = throttle.NewShared(a.redis, a.Logger)
	}
	if c.SeatLocks && c.SeatLocker == nil {
		if a.redis == nil {
			return fault.New(fault.Invalid, "seat locks are kept in Redis, so they need its URL too")
		}
		c.SeatLocker = seatlock.Redis{Client: a.redis}
	}
	a.Limits = throttle.New(c.Limits, shared, a.Now)
	a.Sales.Limits, a.Sales.Locks = a.Limits, sales.NewLocks(c.SeatLocker, a.Logger)
	a.Engine.Committed = a.Sales.CreditLimits
	return nil
}

func (a *App) addCustomers(ctx context.Context, c Config) error {
	secret, err := a.store.Secret(ctx, "buyers")
	if err != nil {
		return err
	}
	a.Clients = throttle.NewIdentifier(secret, c.TrustedProxies, a.Logger)
	a.Texts = &texts.Service{
		Store: textstore.New(a.store), Secret: secret, Now: a.Now, Cinemas: a.Search.AllCinemas,
		Observer: func() *sms.Observer { return a.Integrations.InUse().Texter() },
	}
	a.Customers = &customers.Service{
		Store: customerstore.New(a.store), Secret: secret, Now: a.Now, PublicURL: a.PublicURL, Wake: a.Outbox.Wake, Texts: a.Texts,
		Sender: func(ctx context.Context) (string, error) {
			settings, err := a.Brand.Get(ctx)
			return settings.Name, err
		},
	}
	a.Sales.Proofs = func() rules.Proofs { return rules.Proofs{Email: a.Customers.CanMail(), Phone: a.Customers.CanText()} }
	return nil
}

// addIntegrations has the outbox work for the outside services, now and whenever they change.
func (a *App) addIntegrations(ctx context.Context, c Config) error {
	for account := range c.Providers {
		if !(&booking.Payment{Provider: account}).AtProvider() {
			return fmt.Errorf("a payment account cannot be called %q", account)
		}
	}
	configured := integrations.Set{Providers: c.Providers, Observers: c.Observers}
	a.Integrations = integrations.New(a.store, configured, c.Network, a.registerReceivers)
	a.Payments.Providers = func() map[string]payment.Provider { return a.Integrations.InUse().Providers }
	a.Customers.Mailer = func() customers.Mailer { return a.Integrations.InUse().Mailer() }
	return a.Integrations.Start(ctx, a.PublicURL)
}

func (a *App) registerReceivers(ctx context.Context, set integrations.Set) error {
	a.Outbox.Paused.Store(set.Paused)
	if set.Paused {
		a.Logger.Warn("this database is not at its own address and may be a copy, so payments, refunds, email, "+
			"SMS, webhooks and nightly backups are paused: if it is the real one, confirm that under Going live in the office, "+
			"or with usher resume", "url", a.PublicURL)
	}
	loyalty := payments.Loyalty{Store: allowancestore.New(a.store)}
	receivers := []outbox.Receiver{
		a.Sales.CancellationWorker(), a.Sales.OrderWorker(), a.Outbox.Observing("loyalty", loyalty, a.addLinkAndFiles),
	}
	// A server that sends no mail, or no texts, leaves those jobs to one that does.
	if a.Customers.CanMail() {
		receivers = append(receivers, a.Customers.Worker())
		receivers = append(receivers, a.Alerts.Workers(a.Customers.Mailer())...)
	}
	if mailer := set.Mailer(); mailer != nil {
		receivers = append(receivers, a.Returns.MailWorker(mailer))
	}
	if a.Customers.CanText() {
		receivers = append(receivers, a.Customers.TextWorker())
	}
	if !set.Paused {
		receivers = append(receivers, a.Returns.Worker(), members.Messenger{
			Service: a.Members, BookingStore: bookingstore.New(a.store), CustomerStore: customerstore.New(a.store),
			Mailer: set.Mailer(), Texter: set.Texter(), PublicURL: a.PublicURL,
		}.Worker())
	}
	for account, provider := range set.Providers {
		receivers = append(receivers, a.Payments.Worker(account, provider))
	}
	for name, observer := range set.Observers {
		if texter, ok := observer.(*sms.Observer); ok {
			observer = texts.Metered{Observer: texter, Texts: a.Texts}
		}
		receivers = append(receivers, a.Outbox.Observing(name, observer, a.addLinkAndFiles))
	}
	select {
	case a.servicesChanged <- struct{}{}:
	default:
	}
	return a.Outbox.Register(ctx, receivers...)
}
