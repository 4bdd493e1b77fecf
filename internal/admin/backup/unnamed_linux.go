package backup

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// createUnnamed makes a file that is gone with the process, unless link has given it a name.
func createUnnamed(folder string) (file *os.File, link func(path string) error, err error) {
	if _, err := os.Stat("/proc/self/fd"); err != nil {
		return nil, nil, err
	}
	file, err = os.OpenFile(folder, os.O_RDWR|unix.O_TMPFILE, 0o600)
	return file, func(path string) error {
		return unix.Linkat(unix.AT_FDCWD, fmt.Sprint("/proc/self/fd/", file.Fd()), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
	}, err
}
