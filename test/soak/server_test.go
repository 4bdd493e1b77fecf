//go:build linux

package soak

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// server is one "usher serve", which keeps its address across restarts.
type server struct {
	process
	name, address string
	program       string
	environment   []string
	// proxy carries its connections to PostgreSQL.
	proxy *proxy
	// skewFile is empty unless the program is the skewable one.
	skewFile string
}

func newServer(t testing.TB, name string, canSkew bool, environment []string) *server {
	s := &server{name: name, address: loopback(reservePort(t)), environment: environment}
	program, err := shipped()
	if canSkew {
		must(t, err)
		s.skewFile = filepath.Join(t.TempDir(), "skew")
		must(t, os.WriteFile(s.skewFile, []byte("0s"), 0o600))
		s.environment = append([]string{"TESTSKEW_FILE=" + s.skewFile}, environment...)
		program, err = skewable()
	}
	must(t, err)
	s.program = program
	s.manage(t, name, syscall.SIGKILL)
	return s
}

func (s *server) start() {
	command := exec.Command(s.program, "serve", "--listen", s.address, "--public-url", "https://tickets.example.com")
	command.Env = s.environment
	s.launch(command)
}

func (s *server) awaitReady() {
	s.t.Helper()
	await(s.t, s.name+" was ready", func() bool {
		if !s.running() {
			s.t.Fatalf("%s ended by itself: %v", s.name, s.failure)
		}
		return s.probe("/readyz") == http.StatusOK
	})
}

func (s *server) restart() {
	s.t.Helper()
	s.start()
	s.awaitReady()
}

// probe returns the status of a GET, or 0 if there is no answer.
func (s *server) probe(path string) int {
	client := http.Client{Timeout: 5 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get("http://" + s.address + path)
	if err != nil {
		return 0
	}
	response.Body.Close()
	return response.StatusCode
}

// setClock puts the server's clock so far from the true time.
func (s *server) setClock(skew time.Duration) {
	s.t.Helper()
	must(s.t, os.WriteFile(s.skewFile+".new", []byte(skew.String()), 0o600))
	must(s.t, os.Rename(s.skewFile+".new", s.skewFile))
}
