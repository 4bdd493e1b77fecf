package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/store"
)

type backupCommand struct {
	database
	File string `arg:"" help:"A name that no file has yet, or - for standard output."`
}

func (backupCommand) Help() string {
	return examples("usher backup monday.backup", "usher backup --db postgres://usher@db.example.com/usher monday.backup")
}

// Run does not migrate, so a new release can back up what it is about to upgrade.
func (c backupCommand) Run(ctx context.Context) error {
	if err := c.mustExist(); err != nil {
		return err
	}
	db, err := store.Current.ConnectToRead(ctx, c.DB)
	if err != nil {
		return err
	}
	defer db.Close()
	progress := startProgress(os.Stderr, "backing up")
	defer progress.stop()
	if c.File == "-" {
		_, err := backup.Write(ctx, db, os.Stdout, time.Now(), progress.rows("backed up"))
		return err
	}
	summary, err := backup.WriteFile(ctx, db, c.File, time.Now(), progress.rows("backed up"))
	if err == nil {
		fmt.Printf("Backed up %d rows to %s.\n", summary.Rows, c.File)
	}
	return err
}

type restoreCommand struct {
	database
	File string `arg:"" help:"A backup, from either kind of database."`
}

func (restoreCommand) Help() string {
	return examples("usher restore --db restored.db monday.backup", "usher restore --db postgres://usher@db.example.com/usher monday.backup")
}

func (c restoreCommand) Run(ctx context.Context) error {
	file, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	progress := startProgress(os.Stderr, "checking the backup")
	restored, err := backup.Restore(ctx, c.DB, file, time.Now(), progress.rows("restored"))
	progress.stop()
	if errors.Is(err, backup.ErrDamaged) {
		return fmt.Errorf("%s: %w. Nothing was restored", c.File, err)
	}
	if err != nil {
		return err
	}
	fmt.Printf("Restored %d rows, as of %s.\n", restored.Rows, restored.TakenAt.Local().Format("2006-01-02 15:04:05 MST"))
	fmt.Fprintln(os.Stderr, "At any public URL but the one that it had, "+
		"payments, email, SMS, webhooks and nightly backups stay paused until you run usher resume.")
	if restored.RefundsByHand > 0 {
		fmt.Printf("Refunds to pay by hand: %d. Check that none was paid after that time.\n", restored.RefundsByHand)
	}
	return nil
}

func (p *progress) rows(verb string) backup.Progress {
	return func(table string, rows int64) { p.set("%s %d rows, now at %s", verb, rows, table) }
}

type nightlyFlags struct {
	BackupDir  string `placeholder:"FOLDER" group:"Nightly backups" help:"Where they go. Default: the database's name and .backups."`
	BackupKeep uint16 `default:"7" placeholder:"N" group:"Nightly backups" help:"How many are kept. 0 turns them off. Default: ${default}."`
}

func (f nightlyFlags) schedule(o *usher.Options, database string) {
	o.BackupFolder, o.BackupsKept = cmp.Or(f.BackupDir, backup.FolderFor(database)), int(f.BackupKeep)
	if f.BackupKeep == 0 {
		o.BackupsKept = -1
	}
}

// resumeCommand is not a flag of serve, since that would be copied to a rehearsal along with the others.
type resumeCommand struct{ database }

func (resumeCommand) Help() string { return examples("usher resume --db restored.db") }

func (c resumeCommand) Run(ctx context.Context) error {
	return c.withExisting(ctx, func(st *store.Store) error {
		err := integrations.Confirm(ctx, st, "")
		if err == nil {
			fmt.Println("This database is the real one, at the address of the server that runs on it or is started next. " +
				"Never serve the other copy again.")
		}
		return err
	})
}
