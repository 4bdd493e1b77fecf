//go:build linux

package soak

import (
	"encoding/binary"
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
	// skewFile is nil unless the program is the skewable one.
	skewFile *os.File
}

func newServer(t testing.TB, name string, canSkew bool, environment []string) *server {
	s := &server{name: name, address: loopback(reservePort(t)), environment: environment}
	program, err := shipped()
	if canSkew {
		must(t, err)
		s.skewFile, err = os.Create(filepath.Join(t.TempDir(), "skew"))
		must(t, err)
		t.Cleanup(func() { s.skewFile.Close() })
		must(t, s.skewFile.Truncate(8))
		s.environment = append([]string{"TESTSKEW_FILE=" + s.skewFile.Name()}, environment...)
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
		status, _ := s.probe("/readyz")
		return status == http.StatusOK
	})
}

func (s *server) restart() {
	s.t.Helper()
	s.start()
	s.awaitReady()
}

// probe gives a status of 0 if there is no answer.
func (s *server) probe(path string) (status int, date time.Time) {
	client := http.Client{Timeout: 5 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get("http://" + s.address + path)
	if err != nil {
		return 0, date
	}
	response.Body.Close()
	date, _ = http.ParseTime(response.Header.Get("Date")) // zero without one
	return response.StatusCode, date
}

// setClock puts the server's clock so far from the true time, and sees the effect in its Date header.
func (s *server) setClock(skew time.Duration) {
	s.t.Helper()
	_, err := s.skewFile.WriteAt(binary.NativeEndian.AppendUint64(nil, uint64(skew/time.Second)), 0)
	must(s.t, err)
	await(s.t, s.name+" told the wrong time", func() bool {
		_, date := s.probe("/healthz")
		return (time.Until(date) - skew).Abs() < 5*time.Second
	})
}
