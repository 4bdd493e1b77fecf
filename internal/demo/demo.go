// Package demo is a sample chain of cinemas with pretend payments, on a database that is thrown away.
package demo

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/demo/pretend"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/web/routes"
	"github.com/usher-cinema/usher/notify"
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
	folder            string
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
	payments := pretend.New(c.PublicURL + paymentsPath)
	d.App, err = app.New(ctx, st, app.Config{
		Engine: engine.Options{Clock: c.Clock}, PublicURL: c.PublicURL,
		Providers: map[string]payment.Provider{"pretend": payments},
		Observers: map[string]notify.Observer{"email": &printedMail{to: c.Mail}},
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
	return errors.Join(err, d.hire(ctx), d.Brand.Set(ctx, brand.Settings{Name: "Lumen", Colour: "#d1382b"}),
		sellSome(ctx, d.App, report.ShowIDs), d.stageRush(ctx, changes.Venues[0]))
}

// Close stops the demo and removes its data.
func (d *Demo) Close() (err error) {
	if d.App != nil {
		err = d.App.Close()
	}
	return errors.Join(err, os.RemoveAll(d.folder))
}
