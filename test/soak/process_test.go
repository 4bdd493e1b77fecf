//go:build linux

package soak

import (
	"fmt"
	"os/exec"
	"sync"
	"syscall"
	"testing"
	"time"
)

// patience bounds every wait that is no promise of Usher's. It allows for a very busy machine.
const patience = 90 * time.Second

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// within reports whether something comes true in time.
func within(limit time.Duration, met func() bool) bool {
	for began := time.Now(); !met(); time.Sleep(2*time.Millisecond + min(time.Since(began)/20, time.Second)) {
		if time.Since(began) > limit {
			return false
		}
	}
	return true
}

func await(t testing.TB, what string, met func() bool) {
	t.Helper()
	if !within(patience, met) {
		t.Fatal("it never happened that " + what)
	}
}

// reservePort binds a port without listening. A server can still take it, and while that is down nobody else is given it.
func reservePort(t testing.TB) int {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	must(t, err)
	t.Cleanup(func() { syscall.Close(socket) })
	must(t, syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1))
	must(t, syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	address, err := syscall.Getsockname(socket)
	must(t, err)
	return address.(*syscall.SockaddrInet4).Port
}

func loopback(port int) string { return fmt.Sprint("127.0.0.1:", port) }

// process is a child that can be started again, and that does not outlive the test.
type process struct {
	t   testing.TB
	log tail

	command *exec.Cmd
	ended   chan struct{}
	// failure is set before ended closes.
	failure error
}

// manage ends the process with the test, and shows the end of its log if that failed.
func (p *process) manage(t testing.TB, name string, end syscall.Signal) {
	p.t = t
	t.Cleanup(func() {
		if p.running() {
			_ = p.stop(end) // which reports the signal
		}
		if t.Failed() {
			t.Logf("the log of %s ends:\n%s", name, &p.log)
		}
	})
}

func (p *process) launch(command *exec.Cmd) {
	command.Stdout, command.Stderr = &p.log, &p.log
	if command.SysProcAttr == nil {
		command.SysProcAttr = &syscall.SysProcAttr{}
	}
	command.SysProcAttr.Pdeathsig = syscall.SIGKILL
	must(p.t, command.Start())
	p.command, p.ended = command, make(chan struct{})
	go func() {
		p.failure = command.Wait()
		close(p.ended)
	}()
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return p.command != nil
	}
}

func (p *process) signal(signal syscall.Signal) {
	p.t.Helper()
	must(p.t, p.command.Process.Signal(signal))
}

func (p *process) stop(signal syscall.Signal) error {
	p.t.Helper()
	p.signal(signal)
	return p.wait()
}

func (p *process) wait() error {
	p.t.Helper()
	await(p.t, "the process ended", func() bool { return !p.running() })
	return p.failure
}

// tail keeps the end of a log. It is in memory, where a full disk does not reach it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (l *tail) Write(more []byte) (int, error) {
	const kept = 4 << 10
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text = append(l.text, more...)
	l.text = l.text[max(0, len(l.text)-kept):]
	return len(more), nil
}

func (l *tail) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return string(l.text)
}
