package main

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testprogram"
)

const domain = "tickets.example.com"

type secureServer struct {
	*testprogram.Server
	secure, plain string
	// browser takes every name to this server, and follows no redirect.
	browser *http.Client
}

func (a *authority) serve(t *testing.T, db string) secureServer {
	command := exec.Command("usher", "serve", "--db", db, "--domain", "Tickets.Example.com",
		"--listen", "127.0.0.1:0", "--http-listen", "127.0.0.1:0", "--log-format", "json", "--log-level", "debug")
	command.Args = append(command.Args, a.flags...)
	command.Env, command.Stdout = []string{"GORACE=atexit_sleep_ms=0"}, io.Discard
	s := secureServer{Server: testprogram.Start(t, command)}
	addresses := s.Await(`"listen":"([^"]+)","url":"https://` + domain + `".*"http":"([^"]+)"`)
	s.secure, s.plain = addresses[0], addresses[1]
	transport := &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: a.roots}, ForceAttemptHTTP2: true, DisableKeepAlives: true,
		DialContext: func(_ context.Context, _, address string) (net.Conn, error) {
			if strings.HasSuffix(address, ":80") {
				return net.Dial("tcp", s.plain)
			}
			return net.Dial("tcp", s.secure)
		},
	}
	s.browser = &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return s
}

func (s secureServer) serial(t *testing.T) string {
	t.Helper()
	body, answer := fetch(s.browser, "https://"+domain+"/v1/cities")
	if answer == nil || answer.StatusCode != http.StatusOK || answer.ProtoMajor != 2 {
		t.Fatalf("got %v: %s", answer, body)
	}
	return answer.TLS.PeerCertificates[0].SerialNumber.String()
}

// The authority reaches only a server that has not asked for the certificate, so the challenge must come from the database.
func TestServersShareTheirChallengesAndCertificate(t *testing.T) {
	t.Parallel()
	for name, database := range map[string]func(testing.TB) string{"sqlite by port 80": testdb.EmptySQLite, "postgres by port 443": testdb.EmptyPostgres} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a, db := startAuthority(t), database(t)
			unlucky := a.serve(t, db)
			unlucky.Await(`(?s)the certificate authority objects.*there is no certificate: check that the domain`)
			if strings.HasSuffix(name, "80") {
				a.plain.Store(unlucky.plain)
			} else {
				a.secure.Store(unlucky.secure)
			}
			first := a.serve(t, db)
			first.Await("the certificate is in place")
			serial := first.serial(t)

			_ = a.Stop() // it reports the signal
			later := a.serve(t, db)
			if got := later.serial(t); got != serial {
				t.Errorf("a later server has the certificate %s, and not %s", got, serial)
			}
			later.checkPlainPort(t)
			if body, answer := fetch(later.browser, "https://other.example.com/"); answer != nil {
				t.Errorf("another name got %s", body)
			}
			handshake := later.Await(`"DEBUG".*"(http: TLS handshake error.*)`)[0]
			if strings.Contains(handshake, "127.0.0.1") {
				t.Errorf("the log names a client: %s", handshake)
			}
			if err := later.Stop(); err != nil {
				t.Error(err)
			}
			for line := range strings.Lines(unlucky.Log() + later.Log()) {
				if !json.Valid([]byte(line)) {
					t.Errorf("this is no JSON: %s", line)
				}
			}
		})
	}
}

func (s secureServer) checkPlainPort(t *testing.T) {
	const site = "http://" + domain
	if _, answer := fetch(s.browser, "http://other.example.com/shows/1?a=b"); answer.Header.Get("Location") != "https://"+domain+"/shows/1?a=b" {
		t.Errorf("plain HTTP got %v", answer)
	}
	for path, want := range map[string]int{"/readyz": 200, "/.well-known/acme-challenge/%00": 404, "/.well-known/acme-challenge/" + domain: 404} {
		if body, answer := fetch(s.browser, site+path); answer.StatusCode != want {
			t.Errorf("%s got %d: %s", path, answer.StatusCode, body)
		}
	}
	answer := testkit.Get(s.browser.Post(site+"/v1/sessions", "", nil)) //nolint:bodyclose // on the next line
	if answer.Body.Close(); answer.StatusCode != http.StatusBadRequest {
		t.Errorf("a POST in the clear got %d", answer.StatusCode)
	}
}
