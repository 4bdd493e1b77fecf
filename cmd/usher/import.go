package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/web/server"
)

type importCommand struct {
	database
	Files      []string           `arg:"" name:"file" help:"Loaded in the order given."`
	DryRun     bool               `help:"Check and report, and store nothing."`
	Encoding   string             `placeholder:"NAME" help:"The encoding of a CSV file that is not UTF-8, such as windows-1252."`
	DateOrder  string             `placeholder:"ORDER" help:"dmy, mdy or ymd, for dates that could be read in two ways."`
	Replace    bool               `xor:"times" help:"Move a stored show when a row without an id gives its film a new time."`
	Add        bool               `xor:"times" help:"Keep that show, and add the row as another."`
	OnConflict catalog.OnConflict `placeholder:"ANSWER" help:"keep or overwrite, for a value that has changed both in a file and in the office since the last import."`
}

func (importCommand) Help() string {
	return examples(
		"usher import regal.toml week.csv",
		"usher import week.xlsx --dry-run",
		"usher import week.csv --replace",
		"usher import week.csv --encoding windows-1252 --date-order dmy",
	)
}

func (c importCommand) Run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go server.TuneGC(ctx)
	if c.missing() {
		// Trying the files elsewhere first leaves no empty database behind a refusal or a dry run.
		folder, err := os.MkdirTemp("", "usher-import-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		report, err := c.load(ctx, database{filepath.Join(folder, "trial.db")}, true)
		if err != nil || c.DryRun {
			return show(report, err)
		}
	}
	return show(c.load(ctx, c.database, c.DryRun))
}

func (c importCommand) load(ctx context.Context, into database, dryRun bool) (report catalog.Report, err error) {
	p := startProgress(os.Stderr, "Reading the files")
	defer p.stop()
	options := importer.Options{Encoding: c.Encoding, DateOrder: c.DateOrder, OnConflict: c.OnConflict}
	switch {
	case c.Replace:
		options.ChangedTimes = catalog.ReplaceTimes
	case c.Add:
		options.ChangedTimes = catalog.AddTimes
	}
	err = into.with(ctx, func(st *store.Store) error {
		report, err = importer.Import(ctx, watchedCatalog{programme.New(st, time.Now), p}, options, dryRun, c.Files...)
		return err
	})
	return report, err
}

// watchedCatalog says when the reading is over.
type watchedCatalog struct {
	importer.Catalog
	progress *progress
}

func (w watchedCatalog) Apply(ctx context.Context, changes catalog.Changes, dryRun bool) (catalog.Report, error) {
	doing := "Storing"
	if dryRun {
		doing = "Checking"
	}
	w.progress.set("%s %d cinemas and %d shows", doing, len(changes.Venues), len(changes.Screenings))
	return w.Catalog.Apply(ctx, changes, dryRun)
}

func show[Report any](report Report, err error) error {
	if err == nil {
		fmt.Println(report)
	}
	return err
}
