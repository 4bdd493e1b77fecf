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

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/backup"
	"github.com/usher-cinema/usher/internal/brand"
	"github.com/usher-cinema/usher/internal/buyers"
	"github.com/usher-cinema/usher/internal/clients"
	"github.com/usher-cinema/usher/internal/door"
	"github.com/usher-cinema/usher/internal/engine"
	"github.com/usher-cinema/usher/internal/keys"
	"github.com/usher-cinema/usher/internal/live"
	"github.com/usher-cinema/usher/internal/logs"
	"github.com/usher-cinema/usher/internal/money"
	"github.com/usher-cinema/usher/internal/moves"
	"github.com/usher-cinema/usher/internal/outbox"
	"github.com/usher-cinema/usher/internal/privacy"
	"github.com/usher-cinema/usher/internal/programme"
	"github.com/usher-cinema/usher/internal/reports"
	"github.com/usher-cinema/usher/internal/sales"
	"github.com/usher-cinema/usher/internal/services"
	"github.com/usher-cinema/usher/internal/staff"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/throttle"
	"github.com/usher-cinema/usher/internal/tickets"
	"github.com/usher-cinema/usher/internal/till"
	"github.com/usher-cinema/usher/internal/waitroom"
	"github.com/usher-cinema/usher/limit"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/payment"
	"github.com/usher-cinema/usher/seatlock"
)

// Config is how an App is set up. Package usher documents the fields.
type Config struct {
	Engine     engine.Options
	Providers  map[string]payment.Provider
	Observers  map[string]notify.Observer
	PublicURL  string
	ReturnURLs []string
	// Mailer sends the mail to sign in with. Default: the observer "email", if it can.
	Mailer  buyers.Mailer
	Network services.Network
	Room    waitroom.Options
	Backups backup.Options

	TrustedProxies []netip.Prefix
	Limits         limit.Limits
	SeatLocker     seatlock.Locker
	Redis          string
}

// App is every operation. The interfaces parse a request, call one of them, and render its answer.
type App struct {
	PublicURL string
	Logger    *slog.Logger
	Requests  *logs.Requests
	Metrics   *prometheus.Registry

	Store     *store.Store
	Engine    *engine.Engine
	Outbox    *outbox.Outbox
	Programme *programme.Service
	Moves     *moves.Service
	Sales     *sales.Service
	Money     *money.Service
	Room      *waitroom.Service
	Live      *live.Hub
	Keys      *keys.Service
	Tickets   *tickets.Issuer
	Buyers    *buyers.Service
	Clients   *clients.Identifier
	Limits    *throttle.Limiter
	Brand     *brand.Service
	Services  *services.Service
	Reports   *reports.Service
	Staff     *staff.Service
	Door      *door.Service
	Till      *till.Service
	Privacy   *privacy.Service
	Backups   *backup.Service

	redis      *redis.Client
	stop       context.CancelFunc
	background sync.WaitGroup
	draining   atomic.Bool
}

// New wires an App on a store, which it then owns. Nothing happens by itself until Start.
func New(ctx context.Context, st *store.Store, c Config) (*App, error) {
	a := &App{
		PublicURL: strings.TrimRight(c.PublicURL, "/"), Logger: cmp.Or(c.Engine.Logger, slog.Default()),
		Store: st, Keys: keys.New(st), stop: func() {},
	}
	a.addMonitoring(&c)
	secret, err := st.Secret(ctx, "tickets")
	if err != nil {
		return nil, errors.Join(err, st.Close())
	}
	a.Tickets = tickets.New(secret, a.PublicURL)
	a.Outbox = outbox.New(st, a.Now, a.Logger)
	c.Engine.Wake = a.Outbox.Wake
	if a.Engine, err = engine.Start(ctx, st, c.Engine); err != nil {
		return nil, errors.Join(err, st.Close())
	}
	a.Programme = programme.New(st, a.Now)
	a.Moves = &moves.Service{Store: st, Engine: a.Engine, Programme: a.Programme}
	a.Sales = sales.New(a.Engine, st)
	a.Live = live.New(a.Sales, st, a.Now)
	if err := a.addLimits(c); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	a.Money = &money.Service{
		Sales: a.Sales, Engine: a.Engine, Store: st, Logger: a.Logger,
		PublicURL: a.PublicURL, ReturnURLs: c.ReturnURLs, Link: a.Tickets.Link, Wake: a.Outbox.Wake,
	}
	if err := a.addRoom(ctx, c.Room); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	a.Door = &door.Service{Sales: a.Sales, Store: st, Tickets: a.Tickets, Now: a.Now, Logger: a.Logger}
	a.Till = &till.Service{Sales: a.Sales, Door: a.Door, Store: st}
	a.Brand = brand.New(st, a.Now)
	a.Reports = reports.New(st, a.Now)
	a.Backups = backup.New(st, a.Now, c.Backups)
	a.Privacy = &privacy.Service{Store: st, Engine: a.Engine, Room: a.Room}
	if a.Staff, err = staff.New(ctx, st, a.Now, a.PublicURL); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	if err := a.addBuyers(ctx, c); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	if err := a.addServices(ctx, c); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

// Start begins the background work.
func (a *App) Start() {
	var ctx context.Context
	ctx, a.stop = context.WithCancel(context.Background())
	a.background.Go(func() { a.Outbox.Run(ctx) })
	a.background.Go(func() { a.checkAccounts(ctx) })
	a.every(ctx, time.Second, "expire lapsed holds", a.Engine.Settle)
	a.every(ctx, time.Second, "look for stalled transactions", a.endStalled)
	a.every(ctx, time.Second, "take up the stored services", a.Services.Refresh)
	a.every(ctx, time.Hour, "renew the observers' subscriptions", a.Outbox.Subscribe)
	a.every(ctx, waitroom.TickEvery, "advance the waiting rooms", a.Room.Tick)
	a.every(ctx, time.Hour, "forget old queues", a.Room.Forget)
	a.every(ctx, time.Hour, "forget old sign-ins", a.Buyers.Forget)
	a.every(ctx, time.Hour, "forget the staff's old sessions and links", a.Staff.Forget)
	a.startUpkeep(ctx)
}

// checkAccounts only advises, so a catalog that it cannot read is left for requests to report.
func (a *App) checkAccounts(ctx context.Context) {
	for _, account := range a.Services.InUse().InTestMode() {
		a.Logger.Warn("a payment account has test keys, with which anybody gets tickets for nothing", "account", account)
	}
	cinemas, _ := a.Programme.AllCinemas(ctx)
	for _, cinema := range cinemas {
		a.Money.WarnOfMissingAccounts(cinema)
	}
}

func (a *App) every(ctx context.Context, interval time.Duration, what string, work func(context.Context) error) {
	a.background.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(interval):
			}
			round, cancel := context.WithTimeout(ctx, 30*time.Second)
			if err := work(round); err != nil && ctx.Err() == nil {
				a.Logger.Error("could not "+what, "error", err)
			}
			cancel()
		}
	})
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
	_, err := a.Store.Clock(ctx)
	return err
}

// Close stops the background work, answers the commands that were accepted, and closes the database.
func (a *App) Close() error {
	a.Drain()
	a.stop()
	a.background.Wait()
	a.Engine.Close()
	if a.redis != nil {
		_ = a.redis.Close() // nothing in it needs keeping
	}
	return a.Store.Close()
}

// Now is the time that decisions go by.
func (a *App) Now() time.Time { return a.Engine.Now() }

// Search finds shows. Their counts of free seats take lapsed holds into account.
func (a *App) Search(ctx context.Context, q catalog.Query) (catalog.Page[catalog.Listing], error) {
	a.settle(ctx)
	return a.Programme.Search(ctx, q)
}

// Listing is one show, as Search gives it.
func (a *App) Listing(ctx context.Context, id catalog.ID) (catalog.Listing, error) {
	a.settle(ctx)
	return a.Programme.Listing(ctx, id)
}

// settle gives up soon: a count that is a moment old is better than a search that waits for a locked show.
func (a *App) settle(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = a.Engine.Settle(ctx) // the sweeper logs lasting failures
}
