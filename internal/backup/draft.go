package backup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// draftMark is in the name of a file that is not finished.
const draftMark = ".partial-"

// draft is a private file that takes its name only when it is whole.
type draft struct {
	*os.File
	path string
}

func newDraft(path string) (*draft, error) {
	if err := vacant(path); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+draftMark)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot write %s: %w", path, cause.Err)
	}
	return &draft{file, path}, err
}

func vacant(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s: %w, and is not overwritten: move it away or choose another name", path, fs.ErrExist)
	}
	return nil
}

// publish names a draft that is synced and closed. Unlike a rename, a link fails if the name has been taken meanwhile.
func (d *draft) publish() error {
	if os.Link(d.Name(), d.path) != nil {
		// Some disks, such as a USB stick with FAT, have no links.
		if err := vacant(d.path); err != nil {
			return err
		}
		if err := os.Rename(d.Name(), d.path); err != nil {
			return err
		}
	}
	d.discard()
	if folder, err := os.Open(filepath.Dir(d.path)); err == nil {
		defer folder.Close()
		_ = folder.Sync() // not every system can sync a folder
	}
	return nil
}

// discard also removes the files that SQLite keeps beside a database.
func (d *draft) discard() {
	d.Close()
	for _, suffix := range []string{"", "-wal", "-shm"} {
		os.Remove(d.Name() + suffix)
	}
}
