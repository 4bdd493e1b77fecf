package backup

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/internal/admin/backup/bucket"
)

// The store has nightly/STAMP.backup.age for each night, and continuous/STAMP-RANDOM/ for each generation.
const (
	nightlyFolder    = "nightly/"
	nightlyExtension = ".backup.age"
	generationFolder = "continuous/"
	// snapshotFolder has the file that a generation begins with, without which the rest is of no use.
	snapshotFolder = "/9/"
	stampLayout    = "2006-01-02-150405Z"

	// A generation stays for two days after its end, so that serving the wrong restore does not remove the right one.
	generationsKeptFor = 48 * time.Hour
	fewestGenerations  = 3
	// mostGenerations keeps a server that restarts all the time from filling the store.
	mostGenerations = 10
)

// Copy is something at the store that can be restored: a nightly backup, or a generation of the continuous copy.
type Copy struct {
	Name string
	// At is about when its data is from.
	At    time.Time
	Bytes int64

	files []string
	whole bool
}

func (c Copy) continuous() bool { return strings.HasPrefix(c.Name, generationFolder) }

// rank favours a generation over the nightly backup of the same moment, since their times are by different clocks.
func (c Copy) rank() time.Time {
	if c.continuous() {
		return c.At.Add(time.Minute)
	}
	return c.At
}

// group sorts a store's files into copies, the newest first. It leaves out files with names of any other form.
func group(files []bucket.File) (copies []Copy) {
	for _, file := range files {
		if at, err := time.Parse(nightlyFolder+stampLayout+nightlyExtension, file.Name); err == nil {
			copies = append(copies, Copy{file.Name, at, file.Size, []string{file.Name}, true})
		}
		rest, ours := strings.CutPrefix(file.Name, generationFolder)
		generation, _, within := strings.Cut(rest, "/")
		if !ours || !within {
			continue
		}
		name := generationFolder + generation
		if len(copies) == 0 || copies[len(copies)-1].Name != name {
			copies = append(copies, Copy{Name: name})
		}
		c := &copies[len(copies)-1]
		c.files, c.Bytes = append(c.files, file.Name), c.Bytes+file.Size
		c.whole = c.whole || strings.HasPrefix(file.Name, name+snapshotFolder)
		if file.StoredAt.After(c.At) {
			c.At = file.StoredAt
		}
	}
	slices.SortFunc(copies, func(a, b Copy) int { return cmp.Or(b.rank().Compare(a.rank()), strings.Compare(b.Name, a.Name)) })
	return copies
}

// outdated picks, from the copies of the newest one's kind, those that it lets go.
func outdated(copies []Copy, newest string) (old []Copy) {
	i := slices.IndexFunc(copies, func(c Copy) bool { return c.Name == newest && c.whole })
	if i < 0 {
		return nil
	}
	kept := 1
	for _, c := range copies {
		switch {
		case c.Name == newest, c.continuous() != copies[i].continuous():
		case !c.continuous() && kept < RemoteKeep:
			kept++
		case c.continuous() && c.whole && (kept < fewestGenerations || kept < mostGenerations && copies[i].At.Sub(c.At) < generationsKeptFor):
			kept++
		default:
			old = append(old, c)
		}
	}
	return old
}

func removeOldCopies(ctx context.Context, folder bucket.Folder, newest string) error {
	files, err := folder.List(ctx)
	if err != nil {
		return err
	}
	for _, old := range outdated(group(files), newest) {
		// A generation's snapshot goes first, so that what an interruption leaves is not taken for whole.
		slices.Reverse(old.files)
		if err := folder.Remove(ctx, old.files...); err != nil {
			return err
		}
	}
	return nil
}
