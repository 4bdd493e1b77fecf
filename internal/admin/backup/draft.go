package backup

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// draftMark is in the name of a file that is not finished.
const draftMark = ".partial-"

// draft is a private file that takes its name only when it is whole. Until then it has none, so a process
// that is killed leaves nothing. Where the file system needs one, the next draft for that path removes it.
type draft struct {
	*os.File
	path string
	// link is nil for a draft with a name.
	link func(path string) error
}

func newDraft(path string) (*draft, error) {
	if err := checkNotExist(path); err != nil {
		return nil, err
	}
	removeDrafts(filepath.Dir(path), func(name string) bool { return name == filepath.Base(path) })
	if file, link, err := createUnnamed(filepath.Dir(path)); err == nil {
		return &draft{file, path, link}, nil
	}
	return newNamedDraft(path)
}

func newNamedDraft(path string) (*draft, error) {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+draftMark)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot write %s: %w", path, cause.Err)
	}
	return &draft{File: file, path: path}, err
}

// removeDrafts removes what crashes have left of the files with the chosen names, as far as it can.
func removeDrafts(folder string, chosen func(name string) bool) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if name, _, unfinished := strings.Cut(entry.Name(), draftMark); unfinished && chosen(name) {
			os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

func checkNotExist(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s: %w, and is not overwritten: move it away or choose another name", path, fs.ErrExist)
	}
	return nil
}

func (d *draft) copyTo(w io.Writer) error {
	if _, err := d.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err := io.Copy(w, d.File)
	return err
}

// publish syncs and names the draft.
func (d *draft) publish() error {
	if err := d.Sync(); err != nil {
		return err
	}
	if err := d.name(); err != nil {
		return cmp.Or(checkNotExist(d.path), fmt.Errorf("cannot write %s: %w", d.path, err))
	}
	d.discard()
	if folder, err := os.Open(filepath.Dir(d.path)); err == nil {
		defer folder.Close()
		_ = folder.Sync() // not every system can sync a folder
	}
	return nil
}

// name makes a link, which unlike a rename fails if the name has been taken meanwhile.
func (d *draft) name() error {
	if d.link != nil {
		return d.link(d.path)
	}
	if err := d.Close(); err != nil || os.Link(d.Name(), d.path) == nil {
		return err
	}
	// Some disks, such as a USB stick with FAT, have no links.
	if err := checkNotExist(d.path); err != nil {
		return err
	}
	return os.Rename(d.Name(), d.path)
}

func (d *draft) discard() {
	d.Close()
	if d.link == nil {
		os.Remove(d.Name())
	}
}
