//go:build unix

package main

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testprogram"
)

// startNginx runs the shipped site with its paths and ports inside a folder, where port 80 is the socket http.
func startNginx(t *testing.T) *testprogram.Folder {
	nginx, folder := testdb.Need(t, "USHER_TEST_NGINX", "nginx"), testprogram.NewFolder(t)
	site, err := os.ReadFile("../../deploy/nginx.conf")
	anyServer := httptest.NewTLSServer(nil)
	anyServer.Close()
	key, keyErr := x509.MarshalPKCS8PrivateKey(anyServer.TLS.Certificates[0].PrivateKey)
	if err := errors.Join(err, keyErr, os.MkdirAll(filepath.Join(folder.Path, ".well-known/acme-challenge"), 0o755)); err != nil {
		t.Fatal(err)
	}
	folder.Write("fullchain.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: anyServer.Certificate().Raw})))
	folder.Write("privkey.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	site = regexp.MustCompile(`usher(\d):8080`).ReplaceAll(site, []byte("unix:"+folder.Path+"/usher$1"))
	local := strings.NewReplacer("/etc/usher/tls", folder.Path, "/var/log/nginx", folder.Path, "/var/www/acme", folder.Path,
		"listen [::]:", "listen unix:"+folder.Path+"/v6-", "listen 80", "listen unix:"+folder.Path+"/http", "listen 443", "listen unix:"+folder.Path+"/https")
	folder.Write("nginx.conf", `daemon off; master_process off; pid nginx.pid; error_log stderr info; events {}
		http { client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
		`+local.Replace(string(site))+"}")
	testprogram.Start(t, folder.Command(nginx, "-p", folder.Path, "-c", "nginx.conf", "-e", "stderr")).Await("getrlimit")
	return folder
}

func TestNginxAnswersAnAuthoritysChallengeAndRedirectsTheRest(t *testing.T) {
	t.Parallel()
	folder := startNginx(t)
	folder.Write(".well-known/acme-challenge/token", "proof")
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("unix", filepath.Join(folder.Path, "http"))
	}}
	for path, want := range map[string]string{"/.well-known/acme-challenge/token": "proof", "/shows/1?seat=A1": "https://usher/shows/1?seat=A1"} {
		request := httptest.NewRequest(http.MethodGet, "http://usher"+path, nil)
		answer, err := transport.RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(answer.Body) // a part fails the comparison
		answer.Body.Close()
		if string(body) != want && answer.Header.Get("Location") != want {
			t.Errorf("%s: got %s %v %q", path, answer.Status, answer.Header, body)
		}
	}
}

// behindNginx answers with the number of the server that nginx chooses for a path.
func behindNginx(t *testing.T) (serverOf func(path string) string) {
	folder := startNginx(t)
	for _, number := range []string{"1", "2", "3"} {
		listener, err := net.Listen("unix", filepath.Join(folder.Path, "usher"+number))
		if err != nil {
			t.Fatal(err)
		}
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Usher", number) }))
		server.Listener.Close()
		server.Listener = listener
		server.Start()
		t.Cleanup(server.Close)
		if err := os.Chmod(listener.Addr().String(), 0o777); err != nil { // nginx may run as another user
			t.Fatal(err)
		}
	}
	sameCertificate := httptest.NewTLSServer(nil)
	sameCertificate.Close()
	transport := sameCertificate.Client().Transport.(*http.Transport)
	transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("unix", filepath.Join(folder.Path, "https"))
	}
	t.Cleanup(transport.CloseIdleConnections)
	return func(path string) string {
		answer, err := transport.RoundTrip(httptest.NewRequest(http.MethodGet, "https://example.com"+path, nil))
		if err != nil {
			t.Fatal(err)
		}
		answer.Body.Close()
		if answer.StatusCode != http.StatusOK {
			t.Fatalf("%s: %s", path, answer.Status)
		}
		return answer.Header.Get("Usher")
	}
}

func TestNginxKeepsAShowOnOneServerAndSpreadsTheRest(t *testing.T) {
	t.Parallel()
	serverOf, issuer := behindNginx(t), tickets.New([]byte("secret"), "")
	shows, links, rest := map[string]bool{}, map[string]bool{}, map[string]bool{}
	together := func(seen map[string]bool, paths ...string) {
		first := serverOf(paths[0])
		seen[first] = true
		for _, path := range paths[1:] {
			if server := serverOf(path); server != first {
				t.Errorf("%s went to server %s, and %s to %s", paths[0], first, path, server)
			}
		}
	}
	for n := range int64(60) {
		show := catalog.ID(1_799_000_000_000_000 + n)
		one, other := booking.ID{Show: show, Number: n}, booking.ID{Show: show, Number: 1<<62 + n}
		together(shows, "/shows/"+show.String(), "/shows/"+show.String()+"/checkout?a=1", "/v1/shows/"+show.String()+"/bookings",
			"/v1/bookings/"+one.String()+"/confirm", "/v1/orders/"+other.String(), "/v1/payments/"+booking.EntryID{Booking: one, Number: 1}.String())
		together(links, issuer.Path(one), issuer.Path(other)+"/cancel", issuer.OrderPath(one))
		together(rest, "/")
	}
	if len(shows) != 3 || len(links) != 3 || len(rest) != 3 {
		t.Errorf("shows went to %v, links to %v and the rest to %v", shows, links, rest)
	}
}
