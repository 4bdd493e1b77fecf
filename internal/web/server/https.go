package server

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
	"golang.org/x/net/idna"

	"github.com/usher-cinema/usher/internal/core/logs"
)

// Authority is an ACME service.
type Authority struct {
	Directory, Email string
	// Roots verify the service's own certificate. Default: the system's.
	Roots *x509.CertPool
}

// HTTPS obtains and renews the certificate of one domain.
type HTTPS struct {
	domain  string
	manager *autocert.Manager
}

// ParseDomain returns a name in the form that certificates have.
func ParseDomain(name string) (string, error) {
	domain, err := idna.Lookup.ToASCII(strings.TrimSuffix(name, "."))
	if _, notAddress := netip.ParseAddr(domain); err != nil || notAddress == nil || !strings.Contains(strings.Trim(domain, "."), ".") {
		return "", errors.New("the domain must be a name like tickets.example.com, with no scheme, port or wildcard")
	}
	return domain, nil
}

// NewHTTPS contacts nobody. Servers that share a cache share the certificate, and answer each other's challenges.
func NewHTTPS(domain string, from Authority, cache autocert.Cache) (*HTTPS, error) {
	directory, err := url.Parse(from.Directory)
	if err != nil || directory.Scheme != "https" || directory.Host == "" {
		return nil, errors.New("the ACME directory must be an https:// URL")
	}
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: from.Roots}, IdleConnTimeout: time.Minute,
	}
	client := &http.Client{Transport: loggingTransport{transport}, Timeout: time.Minute}
	return &HTTPS{domain, &autocert.Manager{
		Prompt: autocert.AcceptTOS, Email: from.Email,
		Client: &acme.Client{DirectoryURL: from.Directory, HTTPClient: client},
		Cache:  prefixedCache{cache, directory.Host + directory.Path + "/"},
		HostPolicy: func(_ context.Context, host string) error {
			if name, _, err := net.SplitHostPort(host); err == nil {
				host = name
			}
			if !strings.EqualFold(strings.TrimSuffix(host, "."), domain) {
				return fmt.Errorf("this server is %s", domain)
			}
			return nil
		},
	}}, nil
}

// Ports serves site on secure. On plain it answers challenges and health checks, and redirects the rest to publicURL.
func (h *HTTPS) Ports(secure, plain net.Listener, site http.Handler, publicURL string) []Port {
	redirect := func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/healthz", r.URL.Path == "/readyz":
			site.ServeHTTP(w, r)
		case r.Method != http.MethodGet && r.Method != http.MethodHead, !strings.HasPrefix(r.URL.Path, "/"):
			// A redirect would let a client go on sending its key in the clear, and never notice.
			http.Error(w, "Use "+publicURL, http.StatusBadRequest)
		default:
			http.Redirect(w, r, publicURL+r.URL.RequestURI(), http.StatusMovedPermanently)
		}
	}
	return []Port{{secure, site, h.manager.TLSConfig()}, {plain, h.manager.HTTPHandler(http.HandlerFunc(redirect)), nil}}
}

// Watch asks for the certificate before any buyer does, and until ctx ends logs
// if there is none or its renewal is overdue, of which the library says nothing.
func (h *HTTPS) Watch(ctx context.Context) {
	hello := &tls.ClientHelloInfo{ServerName: h.domain, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}}
	var known time.Time
	for {
		certificate, err := h.manager.GetCertificate(hello)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			slog.Error("there is no certificate: check that the domain leads to this server, on ports 80 and 443",
				"domain", h.domain, "error", logs.Scrub(err.Error()))
		case overdue(certificate.Leaf, time.Now()):
			slog.Error("the certificate has not been renewed", "domain", h.domain, "expires", certificate.Leaf.NotAfter)
		case !known.Equal(certificate.Leaf.NotAfter):
			known = certificate.Leaf.NotAfter
			slog.Info("the certificate is in place", "domain", h.domain, "expires", known)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Hour):
		}
	}
}

// overdue is true once a quarter has passed of the time that the library leaves for renewing.
func overdue(c *x509.Certificate, now time.Time) bool {
	return c.NotAfter.Sub(now) < min(c.NotAfter.Sub(c.NotBefore)/3, 30*24*time.Hour)*3/4
}

// prefixedCache is one authority's part of a cache, so that a certificate from a trial is never served for real.
type prefixedCache struct {
	cache  autocert.Cache
	prefix string
}

// cacheKey is checked because the name of a challenge comes from whoever asks.
var cacheKey = regexp.MustCompile(`^[\w.+-]+$`)

func (s prefixedCache) Get(ctx context.Context, key string) ([]byte, error) {
	if len(key) > 300 || !cacheKey.MatchString(key) {
		return nil, autocert.ErrCacheMiss
	}
	data, err := s.cache.Get(ctx, s.prefix+key)
	if err != nil && !errors.Is(err, autocert.ErrCacheMiss) {
		return nil, errors.New("the database cannot be read") // the library shows this to the client
	}
	return data, err
}

func (s prefixedCache) Put(ctx context.Context, key string, data []byte) error {
	err := s.cache.Put(ctx, s.prefix+key, data)
	if err != nil { // the library goes on without a word
		slog.Error("a certificate or challenge could not be stored", "error", logs.Scrub(err.Error()))
	}
	return err
}

func (s prefixedCache) Delete(ctx context.Context, key string) error {
	return s.cache.Delete(ctx, s.prefix+key)
}

// loggingTransport logs the errors with which an authority refuses a request or a challenge, which the library drops.
type loggingTransport struct{ http.RoundTripper }

func (c loggingTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := c.RoundTripper.RoundTrip(r)
	if err != nil {
		slog.Warn("the certificate authority cannot be reached", "error", logs.Scrub(err.Error()))
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if err != nil {
		return nil, err
	}
	var reply struct {
		Type, Detail string
		Challenges   []struct{ Error struct{ Detail string } }
	}
	_ = json.Unmarshal(body, &reply) // a certificate is no JSON, and no complaint
	for _, challenge := range reply.Challenges {
		reply.Detail = cmp.Or(reply.Detail, challenge.Error.Detail)
	}
	if reply.Detail != "" && !strings.HasSuffix(reply.Type, ":badNonce") {
		slog.Warn("the certificate authority objects", "error", logs.Scrub(reply.Detail))
	}
	passed := *response
	passed.Body = io.NopCloser(bytes.NewReader(body))
	return &passed, nil
}
