package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"runtime/pprof"

	"github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/internal/httpserver"
)

type serveCommand struct {
	database
	Listen     string   `default:"127.0.0.1:8080" placeholder:"ADDR" help:"Where to listen. Default: ${default}."`
	PublicURL  string   `placeholder:"URL" help:"Where buyers reach this server. Links are made from it. Default: the address listened on."`
	ReturnURL  []string `placeholder:"URL" help:"Pages of your own that a payment provider may send buyers back to."`
	CPUProfile string   `placeholder:"FILE" help:"Write a CPU profile of the whole run."`
	brandFlags
	limitFlags
	services
}

func (c serveCommand) Run(ctx context.Context) error {
	options := usher.Options{ReturnURLs: c.ReturnURL}
	c.limit(&options)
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
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	options.PublicURL = cmp.Or(c.PublicURL, localURL(listener))
	u, err := usher.Open(ctx, c.DB, options)
	if err != nil {
		return err
	}
	if err := c.store(ctx, u); err != nil {
		return errors.Join(err, u.Close())
	}
	if options.Observers["email"] == nil {
		slog.Warn("no SMTP server is set (USHER_SMTP_URL), so buyers get no email; sales work all the same")
	}
	slog.Info("serving", "listen", listener.Addr(), "url", options.PublicURL, "docs", options.PublicURL+"/docs")
	return errors.Join(httpserver.Run(ctx, listener, u.Handler(), u.Drain), u.Close())
}

// localURL is how a browser on this machine reaches a listener.
func localURL(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}
