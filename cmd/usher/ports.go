package main

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/internal/web/server"
)

const defaultListen = "127.0.0.1:8080"

// listeners are bound before the database is touched. Only site is always there.
type listeners struct{ site, plain, metrics net.Listener }

// listen returns listeners that the caller must close, even with an error.
func (c serveCommand) listen() (l listeners, err error) {
	bind := func(flag, address string) (listener net.Listener) {
		if address == "" || err != nil {
			return nil
		}
		listener, err = net.Listen("tcp", address)
		if errors.Is(err, os.ErrPermission) {
			err = fmt.Errorf("%w: on Linux a port below 1024 needs CAP_NET_BIND_SERVICE", err)
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", flag, err)
		}
		return listener
	}
	if c.Domain == "" {
		l.site = bind("--listen", cmp.Or(c.Listen, defaultListen))
	} else {
		l.site, l.plain = bind("--listen", cmp.Or(c.Listen, ":443")), bind("--http-listen", cmp.Or(c.HTTPListen, ":80"))
	}
	l.metrics = bind("--metrics-listen", c.MetricsListen)
	return l, err
}

func (l listeners) close() {
	for _, listener := range []net.Listener{l.site, l.plain, l.metrics} {
		if listener != nil {
			listener.Close()
		}
	}
}

// serve runs every port until ctx ends.
func (c serveCommand) serve(ctx context.Context, l listeners, u *usher.Usher, publicURL string) error {
	ports := []server.Port{{Listener: l.site, Handler: u.Handler()}}
	line := []any{"listen", l.site.Addr().String(), "url", publicURL, "docs", cmp.Or(publicURL, localURL(l.site)) + "/docs"}
	if c.Domain != "" {
		authority, err := c.authority()
		if err != nil {
			return err
		}
		https, err := server.NewHTTPS(c.Domain, authority, u.Certificates())
		if err != nil {
			return err
		}
		ports, line = https.Ports(l.site, l.plain, u.Handler(), publicURL), append(line, "http", l.plain.Addr().String())
		go https.Watch(ctx)
	}
	if l.metrics != nil {
		mux := http.NewServeMux()
		mux.Handle("GET /metrics", u.MetricsHandler())
		ports, line = append(ports, server.Port{Listener: l.metrics, Handler: mux}), append(line, "metrics", l.metrics.Addr().String())
	}
	slog.Info("serving", append(line, "version", version())...)
	return server.RunAll(ctx, func() {
		slog.Info("stopping")
		u.Drain()
	}, ports...)
}

// listenerURL is how everybody reaches an address, and "" for a wildcard.
func listenerURL(address net.Addr) string {
	if address.(*net.TCPAddr).IP.IsUnspecified() {
		return ""
	}
	return "http://" + address.String()
}

// localURL is how a browser on this machine reaches a listener.
func localURL(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}

// domainFlags have serve obtain its own certificate.
type domainFlags struct {
	Domain        string `placeholder:"NAME" group:"HTTPS" help:"Serve HTTPS under this name, and accept the certificate authority's terms."`
	HTTPListen    string `name:"http-listen" default:":80" placeholder:"ADDR" group:"HTTPS" help:"Where to redirect plain HTTP from. Default: ${default}."`
	ACMEEmail     string `name:"acme-email" placeholder:"ADDRESS" group:"HTTPS" help:"A contact for the authority."`
	ACMEDirectory string `name:"acme-directory" default:"https://acme-v02.api.letsencrypt.org/directory" placeholder:"URL" group:"HTTPS" help:"The authority. Default: Let's Encrypt."`
	ACMERoots     string `name:"acme-roots" placeholder:"FILE" group:"HTTPS" help:"PEM certificates by which to trust a private authority's directory."`
}

// resolvePublicURL puts any domain in its normal form, and returns the public URL that goes with it.
func (f *domainFlags) resolvePublicURL(publicURL string) (_ string, err error) {
	if f.Domain == "" {
		return publicURL, nil
	}
	f.Domain, err = server.ParseDomain(f.Domain)
	if err != nil {
		return "", err
	}
	if publicURL == "" {
		return "https://" + f.Domain, nil
	}
	if u, err := url.Parse(publicURL); err != nil || u.Scheme != "https" || !strings.EqualFold(u.Hostname(), f.Domain) {
		return "", fmt.Errorf("with --domain, --public-url must be https://%s, with or without a port: or leave it out", f.Domain)
	}
	return strings.TrimRight(publicURL, "/"), nil
}

func (f domainFlags) authority() (server.Authority, error) {
	a := server.Authority{Directory: f.ACMEDirectory, Email: f.ACMEEmail}
	if f.ACMERoots == "" {
		return a, nil
	}
	roots, err := os.ReadFile(f.ACMERoots)
	a.Roots = x509.NewCertPool()
	if err == nil && !a.Roots.AppendCertsFromPEM(roots) {
		err = fmt.Errorf("%s has no PEM certificate", f.ACMERoots)
	}
	return a, err
}
