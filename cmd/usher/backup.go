package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/usher-cinema/usher"
	_ "github.com/usher-cinema/usher/continuous"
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

func (p *progress) rows(verb string) backup.Progress {
	return func(table string, rows int64) { p.set("%s %d rows, now at %s", verb, rows, table) }
}

type nightlyFlags struct {
	BackupDir  string `placeholder:"FOLDER" group:"Nightly backups" help:"Where they go. Default: the database's name and .backups."`
	BackupKeep uint16 `default:"7" placeholder:"N" group:"Nightly backups" help:"How many are kept. 0 turns them off. Default: ${default}."`

	BackupAllowPrivate bool `group:"Nightly backups" help:"Let the store that is set in the office be on this machine or its network."`
}

func (f nightlyFlags) schedule(o *usher.Options, database string) {
	o.BackupFolder, o.BackupsKept = cmp.Or(f.BackupDir, backup.FolderFor(database)), int(f.BackupKeep)
	o.BackupAllowPrivate = f.BackupAllowPrivate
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
