package server

import (
	"bufio"
	"context"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func start(t *testing.T, handler http.HandlerFunc, drain func()) (url string, stop func() error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- Run(ctx, listener, handler, drain) }()
	return "http://" + listener.Addr().String(), func() error {
		cancel()
		return <-ended
	}
}

func get(url string) string {
	answer, err := http.Get(url)
	if err != nil {
		return "no answer"
	}
	defer answer.Body.Close()
	body, _ := io.ReadAll(answer.Body) // a part fails the comparison
	return string(body)
}

func TestARequestUnderWayIsAnsweredDuringAShutdown(t *testing.T) {
	accepted, draining, answered := make(chan struct{}), make(chan struct{}), make(chan string)
	url, stop := start(t, func(w http.ResponseWriter, r *http.Request) {
		close(accepted)
		<-draining
		if r.Context().Err() == nil {
			_, _ = io.WriteString(w, "done") // the client checks
		}
	}, func() { close(draining) })
	go func() { answered <- get(url) }()
	<-accepted
	if err := stop(); err != nil {
		t.Error(err)
	}
	if got := <-answered; got != "done" {
		t.Errorf("got %q", got)
	}
}

// pipes is a listener without a network, so that a test's clock can stand still.
type pipes struct {
	net.Listener
	conns chan net.Conn
}

func (p pipes) Accept() (net.Conn, error) {
	if conn := <-p.conns; conn != nil {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error {
	select {
	case p.conns <- nil:
	default:
	}
	return nil
}

func TestAProxysOpenConnectionGetsALastAnswerAndIsToldToClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener, ended := pipes{conns: make(chan net.Conn)}, make(chan error)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		go func() { ended <- Run(ctx, listener, http.NotFoundHandler(), func() {}) }()
		proxy, served := net.Pipe()
		defer proxy.Close()
		listener.conns <- served
		for _, last := range []bool{false, true} {
			_, _ = io.WriteString(proxy, "POST / HTTP/1.1\r\nHost: usher\r\n\r\n") // the read reports a failure
			answer, err := http.ReadResponse(bufio.NewReader(proxy), nil)
			if err != nil || answer.Close != last {
				t.Fatalf("got %+v, %v", answer, err)
			}
			answer.Body.Close()
			cancel()
			synctest.Wait()
		}
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
}

func TestAPanicIsLoggedWithoutItsClientOrContact(t *testing.T) {
	var logged strings.Builder
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	url, stop := start(t, func(http.ResponseWriter, *http.Request) { panic("patron@example.com") }, func() {})
	get(url)
	if err := stop(); err != nil || !strings.Contains(logged.String(), `ERROR the HTTP server reports error="http: panic serving [address]: [email]`) {
		t.Errorf("got %v and the log %s", err, &logged)
	}
}

func TestARenewalIsOverdueOnlyWellAfterItWasDue(t *testing.T) {
	const day = 24 * time.Hour
	for _, c := range []struct {
		life, left time.Duration
		want       bool
	}{{90 * day, 29 * day, false}, {90 * day, 22 * day, true}, {6 * day, 2 * day, false}, {6 * day, day, true}, {90 * day, -day, true}} {
		end := time.Unix(2e9, 0)
		if overdue(&x509.Certificate{NotBefore: end.Add(-c.life), NotAfter: end}, end.Add(-c.left)) != c.want {
			t.Errorf("%+v", c)
		}
	}
}
