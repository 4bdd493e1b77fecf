package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"runtime/pprof"

	"github.com/usher-cinema/usher"
)

type serveCommand struct {
	database
	Listen     string   `placeholder:"ADDR" help:"Where to listen. Default: 127.0.0.1:8080, or :443 with --domain."`
	PublicURL  string   `placeholder:"URL" help:"Where buyers reach this server. Links are made from it. Default: the domain, or the address listened on if that is a single one."`
	ReturnURL  []string `placeholder:"URL" help:"Pages of your own that a payment provider may send buyers back to."`
	CPUProfile string   `placeholder:"FILE" help:"Write a CPU profile of the whole run."`
	domainFlags
	MetricsListen string `placeholder:"ADDR" group:"Monitoring" help:"Serve Prometheus metrics at /metrics on this private address."`
	logFlags
	brandFlags
	limitFlags
	nightlyFlags
	services
}

func (serveCommand) Help() string {
	return examples(
		"usher serve",
		"usher serve --domain tickets.example.com",
		"usher serve --public-url https://tickets.example.com --trusted-proxy 10.0.0.2",
		"usher serve --db postgres://usher@db.example.com/usher --metrics-listen 127.0.0.1:9464 --log-format json",
	)
}

func (c serveCommand) Run(ctx context.Context) (err error) {
	c.setUpLog()
	if c.PublicURL, err = c.settle(c.PublicURL); err != nil {
		return err
	}
	options := usher.Options{ReturnURLs: c.ReturnURL}
	c.limit(&options)
	c.schedule(&options, c.DB)
	if err := c.configure(&options, os.Environ()); err != nil {
		return err
	}
	if c.CPUProfile != "" {
		profile, err := os.Create(c.CPUProfile)
		if err != nil {
			return err
		}
		defer profile.Close()
		if err := pprof.StartCPUProfile(profile); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	listeners, err := c.listen()
	defer listeners.close()
	if err != nil {
		return err
	}
	if options.PublicURL = cmp.Or(c.PublicURL, listenerURL(listeners.site.Addr())); options.PublicURL == "" {
		slog.Warn("this server listens on every address and does not know which one buyers use, so its messages have no links, " +
			"and buyers can neither sign in nor pay at a provider: give --public-url or --domain")
	}
	u, err := usher.Open(ctx, c.DB, options)
	if err != nil {
		return err
	}
	if err := c.store(ctx, u); err != nil {
		return errors.Join(err, u.Close())
	}
	if err := offerOwnerLink(ctx, u, localURL(listeners.site)); err != nil {
		return errors.Join(err, u.Close())
	}
	if !u.SendsEmail() && !u.Paused() {
		slog.Warn("no SMTP server is in use (see Going live in the office, or USHER_SMTP_URL), so buyers get no email; sales work all the same")
	}
	return errors.Join(c.serve(ctx, listeners, u, options.PublicURL), u.Close())
}
