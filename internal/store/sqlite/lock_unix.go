//go:build unix

package sqlite

import (
	"os"
	"runtime"
	"syscall"
)

// The bytes that SQLite locks for reading while it has a file open.
const sharedFirst, sharedSize = 1<<30 + 2, 510

// KeepLock holds SQLite's shared lock until Close. POSIX drops a process's locks when it closes any descriptor of a file, and
// another process could then delete the log that this one still writes to. Linux has a lock that is proof against that.
// Elsewhere, call KeepLock again straight after such a close. It is for one goroutine.
func (db *DB) KeepLock() error {
	if db.locked == nil {
		file, err := os.Open(db.path)
		if err != nil {
			return err
		}
		db.locked = file
	}
	command := syscall.F_SETLK
	if runtime.GOOS == "linux" {
		command = 37 // F_OFD_SETLK
	}
	return syscall.FcntlFlock(db.locked.Fd(), command, &syscall.Flock_t{Type: syscall.F_RDLCK, Start: sharedFirst, Len: sharedSize})
}
