package main

import (
	"context"
	"fmt"
	"time"

	"github.com/usher-cinema/usher/internal/importer"
	"github.com/usher-cinema/usher/internal/programme"
)

type importCommand struct {
	database
	Files     []string `arg:"" name:"file" help:"Loaded in the order given."`
	DryRun    bool     `help:"Check and report, and store nothing."`
	Encoding  string   `placeholder:"NAME" help:"The encoding of a CSV file that is not UTF-8, such as windows-1252."`
	DateOrder string   `placeholder:"ORDER" help:"dmy, mdy or ymd, for dates that could be read in two ways."`
}

func (c importCommand) Run(ctx context.Context) error {
	st, err := c.open(ctx)
	if err != nil {
		return err
	}
	defer st.Close()
	options := importer.Options{Encoding: c.Encoding, DateOrder: c.DateOrder}
	report, err := importer.Import(ctx, programme.New(st, time.Now), options, c.DryRun, c.Files...)
	if err == nil {
		fmt.Println(report)
	}
	return err
}
