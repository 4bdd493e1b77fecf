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
	"strconv"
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
func (h *harness) start(ctx context.Context, command func(address string) *exec.Cmd) (*process, error) {
	return h.startWhen(ctx, command, func(p *process) error { return p.get(ctx, "/readyz", "", nil) })
}

// startWhen is start for a server that shows in another way that it is ready.
func (h *harness) startWhen(ctx context.Context, command func(address string) *exec.Cmd, ready func(*process) error) (*process, error) {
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
	h.afterMatch(p.stop)

	for giveUp := time.After(processWait); ready(p) != nil; {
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

// procMemory reads a size, in bytes, from a running process's status on Linux. There, the usage
// that a process ends with is no use, as it includes what its parent had when it started.
func procMemory(command *exec.Cmd, field string) (int64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
	if err != nil {
		return 0, err
	}
	var kilobytes int64
	_, size, _ := strings.Cut(string(status), field+":")
	_, err = fmt.Sscan(size, &kilobytes)
	return kilobytes << 10, err
}

// finalPeak is for a process that has ended on macOS, which gives it in bytes.
func finalPeak(command *exec.Cmd) int64 {
	return command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
}

// peakRSS is the most memory, in bytes, that the process has had resident. It may stop the process.
func (p *process) peakRSS() (int64, error) {
	if peak, err := procMemory(p.command, "VmHWM"); err == nil {
		return peak, nil
	}
	if err := p.stop(); err != nil {
		return 0, err
	}
	return finalPeak(p.command), nil
}

// rss is the memory that the process has resident now.
func (p *process) rss(ctx context.Context) (int64, error) {
	if size, err := procMemory(p.command, "VmRSS"); err == nil {
		return size, nil
	}
	text, err := output(ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(p.command.Process.Pid))
	if err != nil {
		return 0, err
	}
	kilobytes, err := strconv.ParseInt(text, 10, 64)
	return kilobytes << 10, err
}

// A cost is what a piece of work took.
type cost struct {
	time    time.Duration
	peakRSS int64
}

// command runs one of Usher's commands to its end, and fails unless it prints some text.
func (h *harness) command(ctx context.Context, prints string, args ...string) (c cost, err error) {
	var printed bytes.Buffer
	command := exec.CommandContext(ctx, h.usher, args...)
	command.Stdout, command.Stderr = &printed, &printed
	start, ended := time.Now(), make(chan error)
	if err := command.Start(); err != nil {
		return c, err
	}
	go func() { ended <- command.Wait() }()
	for {
		peak, _ := procMemory(command, "VmHWM") // zero once it has ended
		c.peakRSS = max(c.peakRSS, peak)
		select {
		case <-time.After(10 * time.Millisecond):
			continue
		case err = <-ended:
		}
		c.time = time.Since(start)
		if err != nil {
			return c, fmt.Errorf("%s: %w\n%.2000s", command, err, &printed)
		}
		if !strings.Contains(printed.String(), prints) {
			return c, fmt.Errorf("%s did not print %q, but:\n%.2000s", command, prints, &printed)
		}
		if c.peakRSS == 0 {
			c.peakRSS = finalPeak(command)
		}
		return c, nil
	}
}

func megabytes(size int64) string { return fmt.Sprintf("%d MB", size>>20) }
