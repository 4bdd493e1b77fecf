//go:build linux

package soak

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

// cluster is a PostgreSQL of the test's own, with room for a standby.
type cluster struct {
	t                testing.TB
	programs, folder string
	// owner is nil unless the test runs as root, which PostgreSQL refuses to do.
	owner            *syscall.Credential
	primary, standby *node
}

type node struct {
	process
	port int
	data string
}

func startCluster(t testing.TB) *cluster {
	initdb, err := filepath.EvalSymlinks(testdb.Need(t, "USHER_TEST_INITDB", "PostgreSQL's programs"))
	must(t, err)
	c := &cluster{t: t, programs: filepath.Dir(initdb)}
	c.folder, err = os.MkdirTemp("", "usher-postgres") // no other user can enter the test's own folder
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(c.folder) })
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		must(t, err)
		c.owner = &syscall.Credential{}
		_, err = fmt.Sscan(nobody.Uid+" "+nobody.Gid, &c.owner.Uid, &c.owner.Gid)
		must(t, err)
		must(t, os.Chown(c.folder, int(c.owner.Uid), int(c.owner.Gid)))
	}
	c.primary, c.standby = c.newNode("first"), c.newNode("second")
	c.run("initdb", "--pgdata", c.primary.data, "--username=usher", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
	c.start(c.primary)
	return c
}

func (c *cluster) newNode(name string) *node {
	n := &node{port: reservePort(c.t), data: filepath.Join(c.folder, name)}
	n.manage(c.t, "the "+name+" PostgreSQL", syscall.SIGQUIT)
	return n
}

func (c *cluster) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(c.programs, program), args...)
	command.Dir, command.Env, command.SysProcAttr = c.folder, []string{"LC_ALL=C"}, &syscall.SysProcAttr{Credential: c.owner}
	return command
}

func (c *cluster) run(program string, args ...string) {
	if output, err := c.command(program, args...).CombinedOutput(); err != nil {
		c.t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

func (c *cluster) start(n *node) {
	n.launch(c.command("postgres", "-D", n.data, "-h", "127.0.0.1", "-k", "", "-p", strconv.Itoa(n.port),
		"-c", "max_connections=200", "-c", "wal_keep_size=64MB"))
	await(c.t, "PostgreSQL answered", func() bool {
		if !n.running() {
			c.t.Fatalf("PostgreSQL ended by itself: %v", n.failure)
		}
		return n.says("SELECT true")
	})
}

func (n *node) url() string {
	return "postgres://usher@" + loopback(n.port) + "/postgres?sslmode=disable"
}

func (n *node) use(work func(context.Context, *pgx.Conn) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	conn, err := pgx.Connect(ctx, n.url())
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return work(ctx, conn)
}

// says reports whether a query gives true.
func (n *node) says(sql string, args ...any) (yes bool) {
	return n.use(func(ctx context.Context, conn *pgx.Conn) error { return conn.QueryRow(ctx, sql, args...).Scan(&yes) }) == nil && yes
}

// waitFor sets the standbys that must have a commit before it is acknowledged.
func (n *node) waitFor(standbys string) {
	must(n.t, n.use(func(ctx context.Context, conn *pgx.Conn) error {
		if _, err := conn.Exec(ctx, "ALTER SYSTEM SET synchronous_standby_names = '"+standbys+"'"); err != nil {
			return err
		}
		_, err := conn.Exec(ctx, "SELECT pg_reload_conf()")
		return err
	}))
}

// addStandby returns once a new standby is synchronous and has all that was committed before.
// It is copied before the primary is told to wait, so it will wait for nobody once it is promoted.
func (c *cluster) addStandby() {
	must(c.t, os.RemoveAll(c.standby.data))
	c.run("pg_basebackup", "--dbname", c.primary.url(), "--pgdata", c.standby.data,
		"--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest")
	c.start(c.standby)
	c.primary.waitFor("*")
	await(c.t, "the standby was synchronous", func() bool {
		return c.primary.says("SELECT sync_state = 'sync' AND flush_lsn >= pg_current_wal_flush_lsn() FROM pg_stat_replication")
	})
}

// failOver ends the primary as a crash would, and promotes the standby.
func (c *cluster) failOver() {
	must(c.t, c.primary.stop(syscall.SIGQUIT))
	c.primary, c.standby = c.standby, c.primary
	if !c.primary.says("SELECT pg_promote()") {
		c.t.Fatal("the standby was not promoted")
	}
}
