package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/usher-cinema/usher/internal/admin/backup/bucket"
	"github.com/usher-cinema/usher/internal/store"
)

// List returns what a kit's store has to restore, the newest first.
func List(ctx context.Context, k bucket.Kit) ([]Copy, error) {
	folder, err := bucket.Open(k, true)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return list(ctx, folder)
}

func list(ctx context.Context, folder bucket.Folder) ([]Copy, error) {
	files, err := folder.List(ctx)
	copies := slices.DeleteFunc(group(files), func(c Copy) bool { return !c.whole })
	if err == nil && len(copies) == 0 {
		return nil, fmt.Errorf("the store has no backup in %s", folder)
	}
	return copies, err
}

// RestoreRemote is Restore from the named copy at a kit's store, or without a name from the newest.
func RestoreRemote(ctx context.Context, location string, k bucket.Kit, name string, now time.Time, progress Progress) (Restored, error) {
	folder, err := bucket.Open(k, true)
	if err != nil {
		return Restored{}, err
	}
	defer folder.Close()
	copies, err := list(ctx, folder)
	if err != nil {
		return Restored{}, err
	}
	i := slices.IndexFunc(copies, func(c Copy) bool { return name == "" || c.Name == name })
	if i < 0 {
		return Restored{}, fmt.Errorf("the store has no backup called %s", name)
	}
	return restoreVia(ctx, location, now, progress, func(scratch string, into io.Writer) error {
		if err := fetch(ctx, folder, copies[i], scratch, into); err != nil {
			return fmt.Errorf("%w %s: %w", ErrUnreadable, copies[i].Name, err)
		}
		return nil
	})
}

// ErrUnreadable is a copy at the store that could not be fetched whole. An older one may do.
var ErrUnreadable = errors.New("cannot read")

// RestoreEncrypted is Restore from a nightly backup that was fetched from the store by other means.
func RestoreEncrypted(ctx context.Context, location string, k bucket.Kit, from io.Reader, now time.Time, progress Progress) (Restored, error) {
	return restoreVia(ctx, location, now, progress, func(_ string, into io.Writer) error {
		content, err := k.Decrypt(from)
		if err == nil {
			_, err = io.Copy(into, content)
		}
		if err != nil {
			return fmt.Errorf("the file is damaged, or was not encrypted with this kit's key: %w", err)
		}
		return nil
	})
}

// restoreVia restores the backup that write makes. That has a private folder for its work, on the database's disk if it can.
func restoreVia(
	ctx context.Context, location string, now time.Time, progress Progress, write func(scratch string, into io.Writer) error,
) (Restored, error) {
	parent := filepath.Dir(location)
	if store.IsPostgres(location) {
		parent = os.TempDir()
	}
	scratch, err := os.MkdirTemp(parent, "usher-restore"+draftMark)
	if err != nil {
		return Restored{}, err
	}
	defer os.RemoveAll(scratch)
	file, err := os.Create(filepath.Join(scratch, "backup"))
	if err != nil {
		return Restored{}, err
	}
	defer file.Close()
	if err := write(scratch, file); err != nil {
		return Restored{}, err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return Restored{}, err
	}
	return Restore(ctx, location, file, now, progress)
}

// fetch makes a backup of a generation too, so that every restore takes one path, into either kind of database.
func fetch(ctx context.Context, folder bucket.Folder, c Copy, scratch string, into io.Writer) error {
	if !c.continuous() {
		content, err := folder.Get(ctx, c.Name)
		if err != nil {
			return err
		}
		defer content.Close()
		_, err = io.Copy(into, content)
		return err
	}
	if replicator == nil {
		return errors.New("a continuous copy needs usher restore, or a program that imports package continuous")
	}
	path := filepath.Join(scratch, "usher.db")
	asOf, err := replicator.Rebuild(ctx, folder.Sub(c.Name), path)
	if err != nil {
		return err
	}
	defer os.Remove(path)
	db, err := store.Current.ConnectToRead(ctx, path)
	if err != nil {
		return err
	}
	_, err = writeSnapshot(ctx, db, into, asOf, nil)
	return errors.Join(err, db.Close())
}
