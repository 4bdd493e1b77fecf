//go:build linux

package soak

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
)

const memoryBound = 300 << 20

// visitor is one connection, from a loopback address of its own.
type visitor struct {
	net.Conn
	answers *bufio.Reader
}

func (s *server) connect(t *testing.T, n int) (visitor, error) {
	dialer := net.Dialer{
		LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 1, byte(n/250), byte(1+n%250))},
		Control: func(_, _ string, socket syscall.RawConn) error { // so that the kernel reads little on its behalf
			return socket.Control(func(fd uintptr) { _ = syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF, 4096) })
		},
	}
	conn, err := dialer.Dial("tcp", s.address)
	if err != nil {
		return visitor{}, err
	}
	t.Cleanup(func() { conn.Close() })
	return visitor{conn, bufio.NewReaderSize(conn, 512)}, conn.SetDeadline(time.Now().Add(patience))
}

func getRequest(path, headers string) string {
	return "GET " + path + " HTTP/1.1\r\nHost: usher\r\n" + headers + "\r\n"
}

// send does not mind being cut off.
func (v visitor) send(text string) error {
	_, _ = io.WriteString(v, text)
	return nil
}

// get reads an answer's body up to a limit.
func (v visitor) get(path string, limit int64) error {
	_ = v.send(getRequest(path, "Accept-Encoding: gzip\r\n"))
	answer, err := http.ReadResponse(v.answers, nil) //nolint:bodyclose // that would read a stream for ever
	if err != nil {
		return err
	}
	if answer.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", path, answer.Status)
	}
	_, err = io.Copy(io.Discard, io.LimitReader(answer.Body, limit))
	return err
}

func (s *server) peakMemory(t *testing.T) (bytes int) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.command.Process.Pid))
	must(t, err)
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(line, &bytes)
	must(t, err)
	return bytes << 10
}

// hallOf adds a show in a square room, and returns its page.
func (s *site) hallOf(side int) string {
	venue, shows := filepath.Join(s.t.TempDir(), "hall.toml"), filepath.Join(s.t.TempDir(), "hall.csv")
	var plan strings.Builder
	for row := range side {
		fmt.Fprintf(&plan, "%c%c %s\n", 'A'+row/26, 'A'+row%26, strings.Repeat("r", side))
	}
	must(s.t, os.WriteFile(venue, fmt.Appendf(nil, `[[cinema]]
name = "Hall %d"
city = "Pune"
timezone = "UTC"
currency = "INR"
prices = { regular = "200" }
payments = ["counter"]
screen = [{ name = "1", plan = %q }]`, side, plan.String()), 0o600))
	start := time.Now().UTC().AddDate(0, 0, 2).Format(time.DateOnly)
	must(s.t, os.WriteFile(shows, fmt.Appendf(nil, "city,cinema,screen,movie,start,minutes\nPune,Hall %d,1,Sholay,%s 19:00,30\n", side, start), 0o600))
	_, err := s.usher("import", venue, shows)
	must(s.t, err)
	var path string
	each(s, fmt.Sprint("/v1/shows?cinema=Hall+", side), func(show catalog.Listing) { path = "/shows/" + show.ID.String() })
	return path
}

func TestACrowdTakesBoundedMemoryAndShutsNobodyOut(t *testing.T) {
	t.Parallel()
	s := onSQLite(t, t.TempDir(), 1)
	server, hall, arena := s.servers[0], s.hallOf(20), s.hallOf(60)
	var tinyHeaders strings.Builder
	for i := range 4000 {
		fmt.Fprintf(&tinyHeaders, "%x:\n", i)
	}
	for _, crowd := range []struct {
		name  string
		size  int
		page  string
		visit func(visitor) error
	}{
		{"on the seat page", 3000, hall, func(v visitor) error {
			if err := v.get(hall, 1<<20); err != nil {
				return err
			}
			return v.get("/v1"+hall+"/events", 1)
		}},
		{"that never reads", 200, arena, func(v visitor) error {
			_ = v.send(strings.Repeat(getRequest(arena, ""), 2))
			_, _ = v.answers.Peek(1) // the answer has begun, or the server has hung up
			return nil
		}},
		{"with half a header", 5000, hall, func(v visitor) error {
			return v.send("GET / HTTP/1.1\r\nCookie: " + strings.Repeat("a", 30<<10))
		}},
		{"with half of many headers", 1500, hall, func(v visitor) error { return v.send("GET / HTTP/1.1\r\n" + tinyHeaders.String()) }},
		{"with half a form", 1500, hall, func(v visitor) error {
			return v.send("POST /sign-in HTTP/1.1\r\nHost: usher\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: 250000\r\n\r\n" +
				strings.Repeat("a", 240_000))
		}},
	} {
		t.Run(crowd.name, func(t *testing.T) {
			var all sync.WaitGroup
			var failed sync.Once
			for n := range crowd.size {
				v, err := server.connect(t, n)
				must(t, err)
				all.Go(func() {
					if err := crowd.visit(v); err != nil {
						failed.Do(func() { t.Error(err) })
					}
				})
			}
			all.Wait()
			latecomer, err := server.connect(t, crowd.size)
			must(t, err)
			must(t, latecomer.get(crowd.page, 1<<20))
			peak := server.peakMemory(t)
			t.Logf("%d MB", peak>>20)
			if peak > memoryBound {
				t.Errorf("the server took %d MB", peak>>20)
			}
		})
		must(t, server.stop(syscall.SIGTERM))
		server.restart()
	}
}
