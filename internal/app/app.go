// Package app wires the operations together on one database, and runs their background work.
package app

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"
	"golang.org/x/crypto/acme/autocert"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/audit"
	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/admin/keys"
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
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/idempotency"
	"github.com/usher-cinema/usher/internal/core/logs"
	"github.com/usher-cinema/usher/internal/core/outbox"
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
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/sell/waitroom"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/limit"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/payment"
	"github.com/usher-cinema/usher/seatlock"
)

// Config is how an App is set up. Package usher documents the fields.
type Config struct {
	Engine      engine.Options
	Providers   map[string]payment.Provider
	Observers   map[string]notify.Observer
	PublicURL   string
	ReturnURLs  []string
	Network     integrations.Network
	WaitingRoom waitroom.Options
	Backups     backup.Options

	TrustedProxies []netip.Prefix
	Limits         limit.Limits
	SeatLocker     seatlock.Locker
	Redis          string
	SeatLocks      bool
}

// App is every operation. The interfaces parse a request, call one of them, and render its answer.
type App struct {
	PublicURL string
	Logger    *slog.Logger
	Requests  *logs.Requests
	Metrics   *prometheus.Registry

	Engine       *engine.Engine
	Outbox       *outbox.Outbox
	Idempotency  *idempotency.Service
	Programme    *programme.Service
	Search       *search.Service
	Moves        *moves.Service
	Sales        *sales.Service
	Payments     *payments.Service
	GiftCards    *giftcards.Service
	Members      *members.Service
	Documents    *documents.Service
	Changes      *changes.Service
	WaitingRoom  *waitroom.Service
	Live         *live.Hub
	Keys         *keys.Service
	Tickets      *tickets.Issuer
	Customers    *customers.Service
	Alerts       *alerts.Service
	Texts        *texts.Service
	Clients      *throttle.Identifier
	Limits       *throttle.Limiter
	Brand        *brand.Service
	Origins      *origins.Service
	Glossary     *glossary.Service
	Integrations *integrations.Service
	Reports      *reports.Service
	Returns      *returns.Service
	Staff        *staff.Service
	Door         *door.Service
	Till         *till.Service
	Directory    *directory.Service
	MoveIn       *movein.Service
	Privacy      *privacy.Service
	Backups      *backup.Service

	store       *store.Store
	redis       *redis.Client
	stop        context.CancelFunc
	stopCopying func()
	background  sync.WaitGroup
	// restored is set if the database has come from a backup.
	restored bool
	draining atomic.Bool
	// servicesChanged has room for one signal.
	servicesChanged chan struct{}
}

// New wires an App on a store, which it then owns. Nothing happens by itself until Start.
func New(ctx context.Context, st *store.Store, c Config) (*App, error) {
	a := &App{
		PublicURL: strings.TrimRight(c.PublicURL, "/"), Logger: cmp.Or(c.Engine.Logger, slog.Default()),
		store: st, Keys: keys.New(st), stop: func() {}, stopCopying: func() {}, servicesChanged: make(chan struct{}, 1),
	}
	a.addMonitoring(&c)
	secret, err := st.Secret(ctx, "tickets")
	if err != nil {
		return nil, errors.Join(err, st.Close())
	}
	a.Tickets = tickets.New(secret, a.PublicURL)
	a.Outbox = outbox.New(st, a.Now, a.Logger)
	c.Engine.Wake = a.Outbox.Wake
	c.Engine.Policies.Minimum = func(cinema *catalog.Cinema) int64 { return a.Payments.Minimum(cinema) }
	a.Engine, err = engine.Start(ctx, st, c.Engine)
	if err != nil {
		return nil, errors.Join(err, st.Close())
	}
	if err := a.addServices(ctx, c); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

// Drain ends the live streams, which would keep an HTTP server from shutting down, and fails Ready from now on.
func (a *App) Drain() {
	a.draining.Store(true)
	a.Live.Close()
}

// Ready returns why the App should get no requests, if it should not.
func (a *App) Ready(ctx context.Context) error {
	if a.draining.Load() {
		return errors.New("shutting down")
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	return a.store.CheckSchema(ctx)
}

// Close stops the background work, answers the commands that were accepted, and closes the database.
func (a *App) Close() error {
	a.Drain()
	a.stop()
	a.background.Wait()
	a.Engine.Close()
	a.stopCopying()
	if a.redis != nil {
		a.Limits.Wait()
		_ = a.redis.Close() // nothing in it needs keeping
	}
	return a.store.Close()
}

// Audit checks the stored seats and money against Usher's promises, and names each breach.
func (a *App) Audit(ctx context.Context) (breaches []string, err error) {
	_, err = audit.Run(ctx, a.store, func(breach string) { breaches = append(breaches, breach) })
	return breaches, err
}

// Certificates keeps TLS certificates in the database.
func (a *App) Certificates() autocert.Cache { return store.Certificates{Store: a.store} }

// Now is the time that decisions go by.
func (a *App) Now() time.Time { return a.Engine.Now() }

// SearchShows finds shows. Their counts of free seats take lapsed holds into account.
func (a *App) SearchShows(ctx context.Context, q catalog.Query) (catalog.Page[catalog.Listing], error) {
	a.expireHolds(ctx)
	found, err := a.Search.Shows(ctx, q)
	for i := range found.Items {
		show := &found.Items[i]
		show.Link = a.Tickets.ShowLink(show.ID, show.Visibility, show.LinkNumber)
	}
	return found, err
}

// Listing is one show, as SearchShows gives it.
func (a *App) Listing(ctx context.Context, id catalog.ID) (catalog.Listing, error) {
	return a.ListingFor(ctx, id, catalog.OnlineChannel)
}

// ListingFor is Listing with the seats that are free for a channel.
func (a *App) ListingFor(ctx context.Context, id catalog.ID, channel string) (catalog.Listing, error) {
	a.expireHolds(ctx)
	show, err := a.Search.ListingFor(ctx, id, channel)
	show.Link = a.Tickets.ShowLink(show.ID, show.Visibility, show.LinkNumber)
	return show, err
}

func (a *App) listings(ctx context.Context, channel string, ids ...catalog.ID) ([]catalog.Listing, error) {
	shows, err := a.Search.Listings(ctx, ids, channel)
	for i, show := range shows {
		shows[i].Link = a.Tickets.ShowLink(show.ID, show.Visibility, show.LinkNumber)
	}
	return shows, err
}

// expireHolds gives up soon: a count that is a moment old is better than a search that waits for a locked show.
func (a *App) expireHolds(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = a.Engine.ExpireHolds(ctx) // the sweeper logs lasting failures
}

// RequestSignIn has a code mailed or texted to an address that a client has typed.
func (a *App) RequestSignIn(ctx context.Context, r customers.SignInRequest) error {
	return a.withMessage(ctx, r.Client, func() error { return a.Customers.RequestSignIn(ctx, r) })
}

// AskForAlert has an address that a client has typed asked whether it wants to be told when a movie goes on sale.
func (a *App) AskForAlert(ctx context.Context, client string, city, movie catalog.ID, email, language string) error {
	return a.withMessage(ctx, client, func() error { return a.Alerts.Ask(ctx, city, movie, email, language) })
}

// withMessage counts a message against a client's limit, unless sending it is refused.
func (a *App) withMessage(ctx context.Context, client string, send func() error) error {
	message := a.Limits.Messages.Acquire(ctx, client, 1)
	err := message.Use(1)
	if err == nil {
		err = send()
	}
	message.ReleaseUnused(ctx, err)
	return err
}
