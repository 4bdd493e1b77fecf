// Package usher sells reserved cinema seats. Two people never get the same seat, and no money is lost.
//
// [Open] gives a whole ticketing system on a SQLite file or a PostgreSQL database. Call its
// methods, serve its [Usher.Handler], or both. Any number of programs may share one database.
//
// The values are in packages catalog and booking. Errors carry a code from package fault,
// which errors.Is finds.
package usher

import (
	"cmp"
	"context"
	"io/fs"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/apiclient"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/waitroom"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/routes"
	"github.com/usher-cinema/usher/limit"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/payment"
	"github.com/usher-cinema/usher/pricing"
	"github.com/usher-cinema/usher/seating"
	"github.com/usher-cinema/usher/seatlock"
)

// Options configure Open. The zero value is ready to use. Every program on one
// database should have the same policies and providers.
type Options struct {
	// Prices, Discounts, Refunds and Allocator replace [pricing.Standard] and [seating.Best].
	// They run in the middle of sales, so a slow one slows every show.
	Prices    pricing.Prices
	Discounts pricing.Discounts
	Refunds   pricing.Refunds
	Allocator seating.Allocator

	// Providers are the payment accounts, by the names that cinemas choose them by. A cinema
	// that chooses none gets those whose name has no hyphen.
	Providers map[string]payment.Provider
	// ProviderURLs replace the addresses of "stripe", "razorpay" and "twilio" for the keys that are entered in the office.
	ProviderURLs map[string]string
	// Observers hear of events. An observer's name identifies its queue in the database, which
	// goes on filling for a week while no program runs that observer.
	// Buyers can sign in if the one named "email" has the Send method of package notify/email,
	// and by phone if one is from package notify/sms.
	Observers map[string]notify.Observer

	// PublicURL is where buyers reach Handler, such as "https://tickets.example.com". Links are made from it.
	// The database remembers it, and at any other is [Usher.Paused].
	PublicURL string
	// ReturnURLs are the pages elsewhere that a provider may send a buyer back to, with any query.
	ReturnURLs []string

	// TrustedProxies are the peers whose X-Forwarded-For is believed. Behind a proxy
	// that is not among them, all buyers share one address and its limits.
	// Default: the loopback. An empty list that is not nil believes nobody.
	TrustedProxies []netip.Prefix
	// Limits bound what the public may ask of Handler. The methods of [Usher] are never limited.
	Limits limit.Limits
	// Redis is the URL of a Redis or Valkey, in which servers count those limits together.
	// Sales go on while it is down. Default: each server counts for itself.
	Redis string
	// SeatLocks also locks seats in that Redis before they are taken by name. That slows holds, and no seat is sold twice without it.
	SeatLocks bool
	// SeatLocker takes such locks in place of that Redis, with or without SeatLocks. Default: none.
	SeatLocker SeatLocker

	// AdmissionPace is how many buyers a second the waiting rooms together send on to a payment provider,
	// and below zero any number. It does not bind a cinema that has no provider. Default: what its providers can serve.
	AdmissionPace int
	// RushBuyers is how many network addresses must ask one server for a show's seats within 10 seconds
	// to open its waiting room. Below zero, the load never does. Default: 200.
	RushBuyers int

	// BackupFolder is where the nightly backups go. Default: a SQLite file's name and ".backups". PostgreSQL gets none without it.
	// The backup before a migration goes there too, or without a folder into the working directory.
	BackupFolder string
	// BackupsKept is how many of them are kept. Below zero, none is made. Default: 7.
	BackupsKept int
	// BackupAllowPrivate lets the owner send backups to a store on this machine or its network, and over http://.
	BackupAllowPrivate bool

	// Clock replaces the default, which is the database's clock on PostgreSQL and the system's on SQLite.
	Clock func() time.Time
	// Logger defaults to [slog.Default].
	Logger *slog.Logger
}

// SeatLocker has short locks on seats. Package seatlock has one in memory and one in Redis.
type SeatLocker = seatlock.Locker

// Usher is a ticketing system. It is safe for concurrent use.
type Usher struct {
	app     *app.App
	handler func() http.Handler
	close   func() error
}

// Open connects to a SQLite file or a postgres:// URL, creates its schema or backs it up and migrates it,
// and starts the background work. The context bounds only the opening.
func Open(ctx context.Context, database string, o Options) (*Usher, error) {
	if err := o.checkURLs(); err != nil {
		return nil, err
	}
	backups := o.nightlyBackups(database)
	st, err := backup.Open(ctx, database, backups, cmp.Or(o.Logger, slog.Default()))
	if err != nil {
		return nil, err
	}
	a, err := app.New(ctx, st, app.Config{
		Engine: engine.Options{
			Policies: rules.Policies{Prices: o.Prices, Discounts: o.Discounts, Refunds: o.Refunds, Allocator: o.Allocator},
			Clock:    o.Clock, Logger: o.Logger,
		},
		WaitingRoom: waitroom.Options{Pace: o.AdmissionPace, Rush: o.RushBuyers},
		Providers:   o.Providers, Observers: o.Observers, PublicURL: o.PublicURL, ReturnURLs: o.ReturnURLs,
		TrustedProxies: o.TrustedProxies, Limits: o.Limits, Redis: o.Redis, SeatLocks: o.SeatLocks, SeatLocker: o.SeatLocker,
		Backups: backups, Network: integrations.Network{BaseURLs: o.ProviderURLs},
	})
	if err != nil {
		return nil, err
	}
	a.Start()
	return &Usher{app: a, close: sync.OnceValue(a.Close), handler: sync.OnceValue(func() http.Handler { return routes.All(a) })}, nil
}

// InstallLanguages reads catalogues such as "nl.toml", each of which adds a language or rewords one's messages.
// They hold for the whole process. After an error nothing has changed.
func InstallLanguages(folder fs.FS) error { return i18n.Install(folder) }

// Handler serves the shop, the JSON API and its docs. Mount it at the root of a host.
func (u *Usher) Handler() http.Handler { return u.handler() }

// SendsEmail reports whether there is an observer named "email", from [Options] or from the office.
func (u *Usher) SendsEmail() bool { return u.app.Outbox.Has("email") }

// Drain ends the live seat streams and fails /readyz, and leaves all else working.
// Give it to [http.Server.RegisterOnShutdown], or the server will wait for those streams.
func (u *Usher) Drain() { u.app.Drain() }

// Close answers the requests that were accepted, stops the background work and closes the
// database. Jobs that are left over stay in it, for the next start or another server.
func (u *Usher) Close() error { return u.close() }

// checkURLs finds at the start what would otherwise show only in a buyer's broken link.
func (o Options) checkURLs() error {
	if public := strings.TrimRight(o.PublicURL, "/"); o.PublicURL != "" {
		u, err := url.Parse(public)
		if err != nil || u.Host == "" || public != "https://"+u.Host && public != "http://"+u.Host {
			return fault.New(fault.Invalid, "the public URL must be like https://tickets.example.com, with nothing after the host and port")
		}
	}
	for _, page := range o.ReturnURLs {
		if u, err := url.Parse(page); err != nil || !u.IsAbs() || strings.Contains(page, "?") {
			return fault.New(fault.Invalid, "the return URL %q must have a scheme and no query", page)
		}
	}
	for provider, address := range o.ProviderURLs {
		if _, err := apiclient.BaseURL(address); address != "" && err != nil {
			return fault.New(fault.Invalid, "%s: %v", provider, err)
		}
	}
	return nil
}
