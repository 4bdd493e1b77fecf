package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// processWait bounds a server's start, its stop and each request outside the load.
const processWait = time.Minute

// A process is a server on a port of 127.0.0.1.
type process struct {
	port    int
	command *exec.Cmd
	log     bytes.Buffer
	ended   chan struct{}
	// failure is set before ended closes.
	failure error
}

// start runs the command that is made for a free address, until the match ends or stop is called.
func (a *arena) start(ctx context.Context, command func(address string) *exec.Cmd) (*process, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()

	p := &process{port: address.Port, command: command(address.String()), ended: make(chan struct{})}
	p.command.Stdout, p.command.Stderr = &p.log, &p.log
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	go func() {
		p.failure = p.command.Wait()
		close(p.ended)
	}()
	a.afterMatch(p.stop)

	for giveUp := time.After(processWait); p.get(ctx, "/readyz", "", nil) != nil; {
		select {
		case <-time.After(10 * time.Millisecond):
		case <-p.ended:
			return nil, errors.New("the server ended before it was ready")
		case <-giveUp:
			return nil, errors.New("the server did not get ready")
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return p, nil
}

// stop ends the process if it still runs, and fails with its log unless it ended well.
func (p *process) stop() error {
	// Either signal fails only if the process has ended, which is all that is asked.
	_ = p.command.Process.Signal(syscall.SIGTERM)
	defer time.AfterFunc(processWait, func() { _ = p.command.Process.Kill() }).Stop()
	<-p.ended
	if p.failure != nil {
		return fmt.Errorf("%s: %w\n%s", p.command, p.failure, &p.log)
	}
	return nil
}

// get decodes the answer to a request into answer, unless that is nil.
func (p *process) get(ctx context.Context, path, key string, answer any) error {
	body, err := p.fetch(ctx, http.MethodGet, path, "", bearer(key))
	if err != nil || answer == nil {
		return err
	}
	return json.Unmarshal(body, answer)
}

func bearer(key string) http.Header {
	if key == "" {
		return http.Header{}
	}
	return http.Header{"Authorization": {"Bearer " + key}}
}

// direct follows no redirect, which could put a cheap page in the place of the one that is timed.
var direct = http.Client{Timeout: processWait, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// fetch returns the whole of a successful answer.
func (p *process) fetch(ctx context.Context, method, path, body string, header http.Header) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, fmt.Sprintf("http://127.0.0.1:%d%s", p.port, path), strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header
	response, err := direct.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode/100 != 2 {
		return nil, fmt.Errorf("%s %s: %s %.300s", method, path, response.Status, answer)
	}
	return answer, err
}

// output runs a command to its end and returns what it printed.
func output(ctx context.Context, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", command, err, stdout, &stderr)
	}
	return strings.TrimSpace(string(stdout)), nil
}
