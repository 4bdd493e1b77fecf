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
