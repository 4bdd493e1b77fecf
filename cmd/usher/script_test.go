package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"usher": main}) }

// The scripts in testdata/data run on both databases, and those in testdata/flags on SQLite alone.
func TestCommands(t *testing.T) {
	testkit.Slow(t)
	t.Run("flags", func(t *testing.T) { runScripts(t, "testdata/flags", testdb.EmptySQLite) })
	t.Run("sqlite", func(t *testing.T) { runScripts(t, "testdata/data", testdb.EmptySQLite) })
	t.Run("postgres", func(t *testing.T) { runScripts(t, "testdata/data", testdb.EmptyPostgres) })
}

func runScripts(t *testing.T, dir string, database func(testing.TB) string) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("USHER_DB", database(env.T().(testing.TB)))
			env.Setenv("USHER_LISTEN", "127.0.0.1:0")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Values[serverKey{}] = &scriptServer{environment: env.Vars}
			return os.CopyFS(env.WorkDir, os.DirFS("testdata/files"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"serve": startServer, "interrupt": stopServer, "http": request, "capture": capture, "status": status, "sql": runSQL,
		},
	})
}

type serverKey struct{}

type scriptServer struct {
	environment []string
	process     *exec.Cmd
	log         *bufio.Reader
	stdout      strings.Builder
}

// serve [NAME=VALUE...] [FLAG...] starts usher serve, waits until it is ready, and sets $ADDRESS. Its log so far is the stderr.
func startServer(ts *testscript.TestScript, _ bool, args []string) {
	s := ts.Value(serverKey{}).(*scriptServer)
	process := exec.Command("usher", "serve")
	process.Dir, process.Env, process.Stdout = ts.MkAbs("."), append(process.Env, s.environment...), &s.stdout
	for _, arg := range args {
		if strings.HasPrefix(arg, "USHER_") {
			process.Env = append(process.Env, arg)
		} else {
			process.Args = append(process.Args, arg)
		}
	}
	log, err := process.StderrPipe()
	ts.Check(err)
	ts.Check(process.Start())
	ts.Defer(func() { _, _ = process.Process.Kill(), process.Wait() }) // both fail if it has ended
	s.process, s.log = process, bufio.NewReader(log)
	for serving := regexp.MustCompile(`serving listen=(\S+)`); ; {
		line, err := s.log.ReadString('\n')
		fmt.Fprint(ts.Stderr(), line)
		ts.Check(err)
		if match := serving.FindStringSubmatch(line); match != nil {
			ts.Setenv("ADDRESS", match[1])
			return
		}
	}
}

// interrupt wants the server to end well on SIGTERM. The rest of its log is the stderr.
func stopServer(ts *testscript.TestScript, _ bool, _ []string) {
	s := ts.Value(serverKey{}).(*scriptServer)
	ts.Check(s.process.Process.Signal(syscall.SIGTERM))
	_, err := io.Copy(ts.Stderr(), s.log)
	ts.Check(err)
	ts.Check(s.process.Wait())
	fmt.Fprint(ts.Stdout(), s.stdout.String())
}

// http METHOD PATH [BODY] calls the server with $KEY, and prints the status and the answer. A stream is left open.
func request(ts *testscript.TestScript, _ bool, args []string) {
	r, err := http.NewRequest(args[0], "http://"+ts.Getenv("ADDRESS")+args[1], strings.NewReader(strings.Join(args[2:], " ")))
	ts.Check(err)
	r.Header.Set("Authorization", "Bearer "+ts.Getenv("KEY"))
	answer, err := http.DefaultClient.Do(r)
	ts.Check(err)
	ts.Defer(func() { answer.Body.Close() })
	fmt.Fprintln(ts.Stdout(), answer.StatusCode)
	if answer.Header.Get("Content-Type") != "text/event-stream" {
		_, err = io.Copy(ts.Stdout(), answer.Body)
		ts.Check(err)
	}
}

// capture NAME PATTERN sets a variable to the pattern's first group in the last stdout.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("nothing matches %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// status N COMMAND... runs a command that must fail with that exit status.
func status(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); fmt.Sprint(err) != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// sql STATEMENT goes round Usher.
func runSQL(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(execSQL(ts.Getenv("USHER_DB"), args[0]))
}

func execSQL(location, sql string) error {
	ctx := context.Background()
	db, err := store.Connect(ctx, location)
	if err != nil {
		return err
	}
	defer db.Close()
	return sqldb.Transact(ctx, db, sqldb.Write, func(tx sqldb.Tx) error {
		_, err := tx.Exec(ctx, sql)
		return err
	})
}
