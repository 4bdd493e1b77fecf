//go:build linux

package soak

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// limitFiles has the kernel refuse the server's writes, which needs no privilege.
// While SQLite's log is growing, the first of them is torn in the middle.
func limitFiles(r *round) {
	s := r.servers[0]
	log, err := os.Stat(r.file + "-wal")
	must(r.t, err)
	before := r.seen(doubts)
	usual := limitFileSize(s, uint64(log.Size())+r.random.Uint64N(256<<10))
	within(50*time.Millisecond, func() bool { return r.seen(doubts) > before })
	limitFileSize(s, 0)
	r.awaitMore(2*clients, doubts, turnedAway)
	limitFileSize(s, usual)
}

func limitFileSize(s *server, size uint64) (before uint64) {
	var limit unix.Rlimit
	must(s.t, unix.Prlimit(s.command.Process.Pid, unix.RLIMIT_FSIZE, nil, &limit))
	must(s.t, unix.Prlimit(s.command.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: limit.Max}, nil))
	return limit.Cur
}

// fillDisk takes all the room that the database's file system has left.
func fillDisk(r *round) {
	filler, err := os.Create(filepath.Join(filepath.Dir(r.file), "filler"))
	must(r.t, err)
	defer os.Remove(filler.Name())
	defer filler.Close()
	if _, err := io.CopyN(filler, rand.NewChaCha8([32]byte{}), smallDisk); !errors.Is(err, syscall.ENOSPC) {
		r.t.Fatalf("the disk did not fill: %v", err)
	}
	r.awaitMore(2*clients, doubts, turnedAway)
}

// smallDisk is less than SQLite's log grows to before it is reused, so that every commit needs room.
const smallDisk = 60 << 20

func TestSalesResumeOnceAFullDiskHasRoom(t *testing.T) {
	t.Parallel()
	folder, full := t.TempDir(), failure{name: "tmpfs full", strike: fillDisk}
	if err := syscall.Mount("tmpfs", folder, "tmpfs", 0, fmt.Sprint("size=", smallDisk)); err != nil {
		t.Logf("no tmpfs can be mounted (%v), so a limit on the size of files stands in for it", err)
		full = failure{name: "disk full", strike: limitFiles}
	} else {
		t.Cleanup(func() { must(t, syscall.Unmount(folder, syscall.MNT_DETACH)) })
	}
	t.Log(soak(onSQLite(t, folder, 3), []failure{full, full}, 0))
}
