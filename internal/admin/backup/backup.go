// Package backup copies a database into one file while sales go on, and restores that into a database of either kind.
// It keeps such files in a folder and at an S3-compatible store, and there also a continuous copy of SQLite.
package backup

//go:generate go test -run TestEveryStoredReleaseOpensWhole -store-release

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Progress is told, every so many rows, the table under way and the rows so far. It may be nil.
type Progress func(table string, rows int64)

const rowsPerReport = 4096

func (p Progress) report(table string, rows int64) {
	if p != nil && rows%rowsPerReport == 0 {
		p(table, rows)
	}
}

// Summary describes a backup.
type Summary struct {
	TakenAt time.Time
	Rows    int64
}

// Write streams one snapshot of a database. What it has written before an error is never taken for a backup.
// It goes through a temporary file, since the database must keep every later change for as long as a snapshot is open.
func Write(ctx context.Context, db sqldb.DB, w io.Writer, now time.Time, progress Progress) (Summary, error) {
	spool, err := newNamedDraft(filepath.Join(os.TempDir(), "usher.backup"))
	if err != nil {
		return Summary{}, err
	}
	defer spool.discard()
	os.Remove(spool.Name()) // where an open file can do without its name
	summary, err := writeSnapshot(ctx, db, spool, now, progress)
	if err == nil {
		err = spool.copyTo(w)
	}
	return summary, err
}

func writeSnapshot(ctx context.Context, db sqldb.DB, w io.Writer, now time.Time, progress Progress) (Summary, error) {
	summary := Summary{TakenAt: now}
	err := store.Current.Dump(ctx, db, func(dump *store.Dump) error {
		e, err := newEncoder(w, header{dump.Version, now.UTC(), dump.Tables})
		if err != nil {
			return err
		}
		for _, table := range dump.Tables {
			e.beginTable(table)
			err := dump.Rows(ctx, table, func(row sqldb.Row) error {
				summary.Rows++
				progress.report(table.Name, summary.Rows)
				return e.writeRow(row)
			})
			if err == nil {
				err = e.endTable()
			}
			if err != nil {
				return fmt.Errorf("back up %s: %w", table.Name, err)
			}
		}
		return e.out.Close()
	})
	return summary, err
}

// WriteFile is Write into a new file that only its owner can read. The name appears once all is on the disk.
func WriteFile(ctx context.Context, db sqldb.DB, path string, now time.Time, progress Progress) (summary Summary, err error) {
	draft, err := newDraft(path)
	if err != nil {
		return summary, err
	}
	defer draft.discard()
	summary, err = writeSnapshot(ctx, db, draft, now, progress)
	if err != nil {
		return summary, err
	}
	return summary, draft.publish()
}
