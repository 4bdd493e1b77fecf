package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/pprof"

	"github.com/redis/go-redis/v9"

	"github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/internal/core/logs"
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
	catalogueFlag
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
	if err := c.installLanguages(); err != nil {
		return err
	}
	c.PublicURL, err = c.resolvePublicURL(c.PublicURL)
	if err != nil {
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
	options.PublicURL = cmp.Or(c.PublicURL, listenerURL(listeners.site.Addr()))
	if options.PublicURL == "" {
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

type logFlags struct {
	LogFormat string     `enum:"text,json" default:"text" placeholder:"FORMAT" group:"Monitoring" help:"text or json. Default: ${default}."`
	LogLevel  slog.Level `default:"info" placeholder:"LEVEL" group:"Monitoring" help:"debug, info, warn or error. Default: ${default}."`
}

func (f logFlags) setUpLog() {
	if f.LogFormat == "json" {
		slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: f.LogLevel})))
	} else {
		slog.SetLogLoggerLevel(f.LogLevel)
	}
	redis.SetLogger(redisLog{})
}

// redisLog takes the client's lines, which would otherwise have a format of their own.
type redisLog struct{}

func (redisLog) Printf(ctx context.Context, format string, args ...any) {
	slog.WarnContext(ctx, "the Redis client reports", "error", logs.Scrub(fmt.Sprintf(format, args...)))
}

// brandFlags are stored in the database, so one that is left out keeps its last value.
type brandFlags struct {
	Name   string `placeholder:"NAME" group:"Brand" help:"The shop's name."`
	Colour string `placeholder:"#RRGGBB" group:"Brand" help:"The shop's colour."`
	Logo   string `placeholder:"FILE" group:"Brand" help:"A PNG, JPEG, WebP or GIF of at most 2 MiB."`
}

func (f brandFlags) store(ctx context.Context, u *usher.Usher) error {
	if f.Logo != "" {
		image, err := os.ReadFile(f.Logo)
		if err != nil {
			return err
		}
		if err := u.SetLogo(ctx, image); err != nil {
			return fmt.Errorf("%s: %w", f.Logo, err)
		}
	}
	if f.Colour != "" {
		if err := u.SetColour(ctx, f.Colour); err != nil {
			return err
		}
	}
	if f.Name != "" {
		return u.SetName(ctx, f.Name)
	}
	return nil
}
