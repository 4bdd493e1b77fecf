package main

import (
	"crypto/x509"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/usher-cinema/usher/internal/web/server"
)

// domainFlags have serve obtain its own certificate.
type domainFlags struct {
	Domain        string `placeholder:"NAME" group:"HTTPS" help:"Serve HTTPS under this name, and accept the certificate authority's terms."`
	HTTPListen    string `name:"http-listen" default:":80" placeholder:"ADDR" group:"HTTPS" help:"Where to redirect plain HTTP from. Default: ${default}."`
	ACMEEmail     string `name:"acme-email" placeholder:"ADDRESS" group:"HTTPS" help:"A contact for the authority."`
	ACMEDirectory string `name:"acme-directory" default:"https://acme-v02.api.letsencrypt.org/directory" placeholder:"URL" group:"HTTPS" help:"The authority. Default: Let's Encrypt."`
	ACMERoots     string `name:"acme-roots" placeholder:"FILE" group:"HTTPS" help:"PEM certificates by which to trust a private authority's directory."`
}

// settle puts any domain in its normal form, and returns the public URL that goes with it.
func (f *domainFlags) settle(publicURL string) (_ string, err error) {
	if f.Domain == "" {
		return publicURL, nil
	}
	if f.Domain, err = server.ParseDomain(f.Domain); err != nil {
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
	if a.Roots = x509.NewCertPool(); err == nil && !a.Roots.AppendCertsFromPEM(roots) {
		err = fmt.Errorf("%s has no PEM certificate", f.ACMERoots)
	}
	return a, err
}
