//go:build unix

// Package testprogram runs a server of a test's own, as "nobody" if the test is root's, which PostgreSQL and PgBouncer insist on.
package testprogram

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"testing"

	"github.com/usher-cinema/usher/internal/testkit"
)

// Folder is where programs run. Its path is short enough for a Unix socket.
type Folder struct {
	Path  string
	t     testing.TB
	owner *syscall.Credential
}

// NewFolder makes a folder that is removed when the test ends.
func NewFolder(t testing.TB) *Folder {
	f := &Folder{t: t}
	var err error
	f.Path, err = os.MkdirTemp("", "usher")
	testkit.Must(f.t, err)
	t.Cleanup(func() { os.RemoveAll(f.Path) })
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		testkit.Must(f.t, err)
		uid, _ := strconv.Atoi(nobody.Uid) // both are numbers on Unix
		gid, _ := strconv.Atoi(nobody.Gid)
		f.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		testkit.Must(f.t, os.Chown(f.Path, uid, gid))
	}
	return f
}

// Write adds a file.
func (f *Folder) Write(name, content string) {
	testkit.Must(f.t, os.WriteFile(filepath.Join(f.Path, name), []byte(content), 0o644))
}

// Command is a program that is to run in the folder.
func (f *Folder) Command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.SysProcAttr = f.Path, &syscall.SysProcAttr{Credential: f.owner}
	command.Env = append(os.Environ(), "LC_ALL=C")
	return command
}

// Server is a running program.
type Server struct {
	t       testing.TB
	command *exec.Cmd
	log     string
}

// Start runs a command until the test ends, and shows its log if the test fails.
func Start(t testing.TB, command *exec.Cmd) *Server {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	command.Stdout, command.Stderr = cmp.Or[io.Writer](command.Stdout, log), log
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	s := &Server{t, command, log.Name()}
	t.Cleanup(func() {
		_ = s.Stop() // many a program reports the signal
		if t.Failed() {
			t.Logf("%s:\n%s", command.Path, s.Log())
		}
	})
	return s
}

// Stop interrupts the program and waits for it.
func (s *Server) Stop() error {
	if err := s.command.Process.Signal(os.Interrupt); err != nil {
		return err
	}
	return s.command.Wait()
}

// Kill ends the program as a power cut would.
func (s *Server) Kill() {
	if s.command.Process.Kill() == nil {
		_ = s.command.Wait() // which reports the signal
	}
}

// Log is what the program has printed so far.
func (s *Server) Log() string {
	text, err := os.ReadFile(s.log)
	if err != nil {
		s.t.Fatal(err)
	}
	return string(text)
}

// Await waits for the log to match a pattern, and returns the groups.
func (s *Server) Await(pattern string) (groups []string) {
	s.t.Helper()
	wanted := regexp.MustCompile(pattern)
	testkit.Eventually(s.t, "the log had "+pattern, func() bool {
		groups = wanted.FindStringSubmatch(s.Log())
		return groups != nil
	})
	return groups[1:]
}
