//go:build unix

package sqlite

import (
	"context"
	"fmt"
	"os"
	"syscall"
)

// Identity implements [sqldb.DB] by the file's inode, which a rename keeps. Its device's number can change at a reboot.
func (db *DB) Identity(context.Context) (string, error) {
	info, err := os.Stat(db.path)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(info.Sys().(*syscall.Stat_t).Ino), nil
}
