//go:build unix

package testprogram

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

// Redis is a server that one test may kill, pause and flush.
// It listens on a Unix socket, which nobody else can take while it is down.
type Redis struct {
	URL    string
	Client *redis.Client

	t       testing.TB
	command []string
	folder  string
	process *exec.Cmd
}

// StartRedis runs a server, with any more arguments, until the test ends.
func StartRedis(t testing.TB, arguments ...string) *Redis {
	t.Helper()
	program := testdb.Need(t, "USHER_TEST_REDIS_SERVER", "redis-server")
	folder, err := os.MkdirTemp("", "redis") // the test's own folder is too long a path for a socket
	if err != nil {
		t.Fatal(err)
	}
	socket := filepath.Join(folder, "socket")
	s := &Redis{
		URL: "unix://" + socket, Client: redis.NewClient(&redis.Options{Network: "unix", Addr: socket}),
		t: t, folder: folder, command: append([]string{program, "--port", "0", "--bind", "127.0.0.1", "--unixsocket", socket, "--save", ""}, arguments...),
	}
	t.Cleanup(func() {
		s.Client.Close()
		s.Kill()
		os.RemoveAll(folder)
	})
	s.Restart()
	return s
}

// Restart starts an empty server in place of this one.
func (s *Redis) Restart() {
	s.t.Helper()
	s.Kill()
	process := exec.Command(s.command[0], s.command[1:]...)
	process.Dir = s.folder
	s.must(process.Start())
	s.process = process
	testkit.Eventually(s.t, "Redis answers", func() bool {
		_, err := os.Stat(s.Client.Options().Addr)
		return err == nil && s.Client.Ping(s.t.Context()).Err() == nil
	})
}

// Kill ends the server at once, if it runs.
func (s *Redis) Kill() {
	if s.process != nil {
		s.must(s.process.Process.Kill())
		_ = s.process.Wait() // which reports the signal
		os.Remove(s.Client.Options().Addr)
		s.process = nil
	}
}

// Pause leaves connections open and unanswered.
func (s *Redis) Pause() { s.must(s.process.Process.Signal(syscall.SIGSTOP)) }

// Flush forgets every key and every script.
func (s *Redis) Flush() {
	s.must(s.Client.FlushAll(s.t.Context()).Err())
	s.must(s.Client.ScriptFlush(s.t.Context()).Err())
}

func (s *Redis) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Error(err)
	}
}
