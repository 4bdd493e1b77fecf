// Package demo is a sample chain of cinemas with pretend payments, on a database that is thrown away.
package demo

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/demo/pretend"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/web/routes"
	"github.com/usher-cinema/usher/payment"
)

const paymentsPath = "/pretend/"

// Config is how a demo is set up.
type Config struct {
	PublicURL string
	// Mail gets the messages that a real cinema would send.
	Mail io.Writer
	// Clock defaults to the system's.
	Clock func() time.Time
}

// Demo is a running sample.
type Demo struct {
	*app.App
	Handler http.Handler
	// Key is an API key with full rights, and Coupon a code that works at every cinema.
	Key, Coupon string
	// Password is that of all the staff, who sign in as owner, manager, cashier and door.
	Password string
	// Premiere is a show with a countdown and a waiting room, and SoldOut one with a waitlist.
	Premiere, SoldOut catalog.ID
	// PrivateLink leads to a show that is listed nowhere.
	PrivateLink string
	// Cards has an unspent gift card from each cinema.
	Cards  []SampleCard
	folder string
	// daysBack turns the clock back while earlier days' sales are made.
	daysBack atomic.Int64
	cashier  access.Caller
}

// Open makes the sample in a temporary folder, which Close removes.
func Open(ctx context.Context, c Config) (*Demo, error) {
	folder, err := os.MkdirTemp("", "usher-demo-")
	if err != nil {
		return nil, err
	}
	d := &Demo{folder: folder}
	if err := d.open(ctx, c); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Demo) open(ctx context.Context, c Config) error {
	st, err := store.Open(ctx, filepath.Join(d.folder, "usher.db"))
	if err != nil {
		return err
	}
	if c.Clock == nil {
		c.Clock = time.Now
	}
	clock := func() time.Time { return c.Clock().Add(-time.Duration(d.daysBack.Load()) * 24 * time.Hour) }
	payments := pretend.New(c.PublicURL + paymentsPath)
	observers, err := printingObservers(c.Mail)
	if err != nil {
		return err
	}
	d.App, err = app.New(ctx, st, app.Config{
		Engine: engine.Options{Clock: clock}, PublicURL: c.PublicURL,
		Providers: map[string]payment.Provider{"pretend": payments},
		Observers: observers,
	})
	if err != nil {
		return err
	}
	if err := d.fill(ctx); err != nil {
		return err
	}
	mux := routes.All(d.App)
	mux.Handle(paymentsPath, payments)
	d.Handler = mux
	d.Start()
	return nil
}

func (d *Demo) fill(ctx context.Context) error {
	changes, err := sample(d.Now())
	if err != nil {
		return err
	}
	report, err := d.Programme.Apply(ctx, changes, false)
	if err != nil {
		return err
	}
	d.Coupon = changes.Coupons[0].Code
	d.Key, err = d.Keys.Create(ctx, "demo", keys.Scope{})
	return errors.Join(err, d.addStaff(ctx), d.Brand.Set(ctx, brand.Settings{Name: "Lumen", Colour: "#d1382b"}),
		d.trade(ctx, changes, report.ShowIDs), d.addPremiere(ctx, changes.Venues[0]), d.addPrivateShows(ctx, changes.Venues[0]),
		d.addCustomers(ctx, report.ShowIDs[0]), d.addStill(ctx))
}

// Close stops the demo and removes its data.
func (d *Demo) Close() (err error) {
	if d.App != nil {
		err = d.App.Close()
	}
	return errors.Join(err, os.RemoveAll(d.folder))
}

// addStaff adds a member for each role, who signs in with the name of that role.
func (d *Demo) addStaff(ctx context.Context) error {
	d.Password = strings.ToLower(rand.Text()[:16])
	for _, role := range staff.Roles {
		m, err := d.Staff.Add(ctx, staff.Member{Name: "Demo " + string(role), Email: string(role), Role: role})
		if err != nil {
			return err
		}
		if role == staff.Cashier {
			d.cashier = m.Caller()
		}
		link, err := d.Staff.Recover(ctx, m.Email, staff.ResetPassword)
		if err != nil {
			return err
		}
		if _, err := d.Staff.UseLink(ctx, path.Base(link.URL), "", staff.Credentials{Password: d.Password}); err != nil {
			return err
		}
	}
	return nil
}
