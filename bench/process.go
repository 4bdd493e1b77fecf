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
	"os"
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

// peakRSS is the most memory, in bytes, that the process has had resident. It may stop the process.
func (p *process) peakRSS() (int64, error) {
	// On Linux, the usage that a process ends with includes what its parent had when it started.
	if status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.command.Process.Pid)); err == nil {
		var kilobytes int64
		_, peak, _ := strings.Cut(string(status), "VmHWM:")
		_, err := fmt.Sscan(peak, &kilobytes)
		return kilobytes << 10, err
	}
	if err := p.stop(); err != nil {
		return 0, err
	}
	return p.command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss, nil // which macOS gives in bytes
}

// get decodes the answer to a request into answer, unless that is nil.
func (p *process) get(ctx context.Context, path, key string, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, processWait)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, fmt.Sprintf("http://127.0.0.1:%d%s", p.port, path), nil)
	if err != nil {
		return err
	}
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	switch {
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("GET %s: %s %s", path, response.Status, body)
	case err != nil || answer == nil:
		return err
	}
	return json.Unmarshal(body, answer)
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
