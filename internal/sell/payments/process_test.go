package payments_test

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// process is the usher program, serving one database across restarts.
type process struct {
	t           *testing.T
	program     string
	environment []string
	key         string
	client      *http.Client

	command *exec.Cmd
	log     bytes.Buffer
	logged  chan struct{}
	// address is nil while the server is down, since its port may then be anybody's.
	address atomic.Pointer[url.URL]
}

// run returns the output of a command that must succeed.
func (p *process) run(args ...string) string {
	p.t.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(p.t.Context(), p.program, args...)
	command.Env, command.Stderr = p.environment, &stderr
	output, err := command.Output()
	if err != nil {
		p.t.Fatalf("usher %s: %v\n%s%s", args[0], err, output, &stderr)
	}
	return strings.TrimSpace(string(output))
}

var listening = regexp.MustCompile(`listen=(\S+)`)

func (p *process) start() {
	p.command = exec.CommandContext(p.t.Context(), p.program, "serve", "--listen=127.0.0.1:0", "--public-url=https://tickets.example.com")
	p.command.Env = p.environment
	stderr, err := p.command.StderrPipe()
	if err == nil {
		err = p.command.Start()
	}
	if err != nil {
		p.t.Fatal(err)
	}
	log := bufio.NewReader(io.TeeReader(stderr, &p.log))
	for p.address.Load() == nil {
		line, err := log.ReadString('\n')
		if err != nil {
			p.t.Fatalf("the server did not start:\n%s", &p.log)
		}
		if match := listening.FindStringSubmatch(line); match != nil {
			p.address.Store(&url.URL{Scheme: "http", Host: match[1]})
		}
	}
	p.logged = make(chan struct{})
	go func() {
		defer close(p.logged)
		_, _ = io.Copy(io.Discard, log) // it ends with the process
	}()
}

func (p *process) stop(signal os.Signal) error {
	p.address.Store(nil)
	if err := p.command.Process.Signal(signal); err != nil {
		p.t.Fatal(err)
	}
	<-p.logged
	return p.command.Wait()
}

// ServeHTTP gives webhooks one address across restarts.
func (p *process) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	down := func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	address := p.address.Load()
	if address == nil {
		down(w, r, nil)
		return
	}
	proxy := httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(address) }, Transport: p.client.Transport, ErrorHandler: down}
	proxy.ServeHTTP(w, r)
}

// call repeats a request under one idempotency key until it has an answer, and reports whether that is
// a success. A conflict is part of the game, and any other refusal fails the test.
func (p *process) call(method, path string, body, answer any) bool {
	return p.callFor("", method, path, body, answer)
}

// callFor is call on behalf of a buyer, if one is named.
func (p *process) callFor(buyer, method, path string, body, answer any) bool {
	encoded, err := json.Marshal(body)
	if err != nil {
		panic(err)
	}
	if body == nil {
		encoded = nil
	}
	key := rand.Text()
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp) && p.t.Context().Err() == nil; time.Sleep(50 * time.Millisecond) {
		var status int
		var reply []byte
		status, reply, err = p.try(buyer, method, path, key, encoded)
		switch {
		case err != nil:
		case status == http.StatusConflict:
			return false
		case status >= 500 && status != http.StatusInternalServerError:
			// An attempt that has ended without its page stays so under this key.
			err = fmt.Errorf("%s", reply)
			if bytes.Contains(reply, []byte("provider-failed")) {
				key = rand.Text()
			}
		default:
			if err := json.Unmarshal(reply, cmp.Or[any](answer, new(any))); err != nil || status >= 300 {
				p.t.Errorf("%s %s: %d %s (%v)", method, path, status, reply, err)
				return false
			}
			return true
		}
	}
	p.t.Errorf("%s %s got no answer: %v", method, path, err)
	return false
}

func (p *process) try(buyer, method, path, key string, body []byte) (status int, reply []byte, err error) {
	address := p.address.Load()
	if address == nil {
		return 0, nil, os.ErrProcessDone
	}
	request, err := http.NewRequestWithContext(p.t.Context(), method, address.String()+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + p.key}, "Idempotency-Key": {key}, "Content-Type": {"application/json"}}
	if buyer != "" {
		request.Header.Set("Usher-Buyer", buyer)
	}
	response, err := p.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	return response.StatusCode, reply, err
}
