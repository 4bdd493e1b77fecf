package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/admin/backup/bucket"
)

const localTime = "2006-01-02 15:04:05 MST"

type restoreCommand struct {
	database
	Kit  string `placeholder:"FILE" help:"The recovery kit from the office, to restore from the store that it names."`
	List bool   `help:"With --kit: list what the store has, and restore nothing."`
	File string `arg:"" optional:"" help:"A backup, from either kind of database. With --kit, one of the store's names. Default: its newest."`
}

func (restoreCommand) Help() string {
	return examples(
		"usher restore --kit usher-recovery-kit.txt",
		"usher restore --kit usher-recovery-kit.txt --list",
		"usher restore --db restored.db monday.backup",
		"usher restore --db postgres://usher@db.example.com/usher monday.backup",
	)
}

// Validate is called by the parser.
func (c restoreCommand) Validate() error {
	switch {
	case c.Kit != "":
		return nil
	case c.List, strings.HasSuffix(c.File, ".age"):
		return errors.New("give the recovery kit with --kit")
	case c.File == "":
		return errors.New("name a backup file, or give a recovery kit with --kit")
	}
	return nil
}

func (c restoreCommand) Run(ctx context.Context) error {
	kit, err := c.readKit()
	if err != nil {
		return err
	}
	if c.List {
		return listCopies(ctx, kit)
	}
	progress := startProgress(os.Stderr, "checking the backup")
	restored, err := c.restore(ctx, kit, progress.rows("restored"))
	progress.stop()
	switch {
	case errors.Is(err, backup.ErrUnreadable):
		return fmt.Errorf("%w. Nothing was restored: try again, or name an older backup from --list", err)
	case errors.Is(err, backup.ErrDamaged):
		return fmt.Errorf("%s: %w. Nothing was restored", cmp.Or(c.File, "the newest backup"), err)
	case err != nil:
		return err
	}
	fmt.Printf("Restored %d rows, as of %s.\n", restored.Rows, restored.TakenAt.Local().Format(localTime))
	fmt.Fprintln(os.Stderr, "At any public URL but the one that it had, "+
		"payments, email, SMS, webhooks and nightly backups stay paused until you run usher resume.")
	fmt.Fprintln(os.Stderr, "Then open /office/restore, for the payments since that time and the keys and staff that came back.")
	if restored.RefundsByHand > 0 {
		fmt.Printf("Refunds to pay by hand: %d. Check that none was paid after that time.\n", restored.RefundsByHand)
	}
	return nil
}

func (c restoreCommand) readKit() (bucket.Kit, error) {
	if c.Kit == "" {
		return bucket.Kit{}, nil
	}
	file, err := os.Open(c.Kit)
	if err != nil {
		return bucket.Kit{}, err
	}
	defer file.Close()
	kit, err := bucket.ReadKit(file)
	if err != nil {
		return kit, fmt.Errorf("%s: %w", c.Kit, err)
	}
	return kit, nil
}

// restore takes a file on this machine before one of that name at the store.
func (c restoreCommand) restore(ctx context.Context, kit bucket.Kit, progress backup.Progress) (backup.Restored, error) {
	file, err := os.Open(c.File)
	if err != nil && c.Kit != "" {
		return backup.RestoreRemote(ctx, c.DB, kit, c.File, time.Now(), progress)
	}
	if err != nil {
		return backup.Restored{}, err
	}
	defer file.Close()
	if c.Kit != "" && strings.HasSuffix(c.File, ".age") {
		return backup.RestoreEncrypted(ctx, c.DB, kit, file, time.Now(), progress)
	}
	return backup.Restore(ctx, c.DB, file, time.Now(), progress)
}

func listCopies(ctx context.Context, kit bucket.Kit) error {
	copies, err := backup.List(ctx, kit)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tAS OF\tSIZE")
	for _, c := range copies {
		fmt.Fprintf(table, "%s\t%s\t%.1f MB\n", c.Name, c.At.Local().Format(localTime), float64(c.Bytes)/1e6)
	}
	return table.Flush()
}
