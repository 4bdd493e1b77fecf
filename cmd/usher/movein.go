package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/cinema/movein"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/text/names"
)

type moveInCommand struct {
	database
	Files       []string `arg:"" name:"file" help:"Spreadsheets (.csv, .xlsx) of customers, members and sold tickets."`
	Cinema      string   `placeholder:"NAME" help:"The cinema's name or id. Default: the only one."`
	DryRun      bool     `help:"Check and report, and store nothing."`
	SendTickets bool     `help:"Have the server send the buyers of coming shows their new tickets."`
	Encoding    string   `placeholder:"NAME" help:"The encoding of a CSV file that is not UTF-8, such as windows-1252."`
	DateOrder   string   `placeholder:"ORDER" help:"dmy, mdy or ymd, for dates that could be read in two ways."`
}

func (moveInCommand) Help() string {
	return examples(
		"usher move-in customers.csv tickets.xlsx --dry-run",
		"usher move-in tickets.xlsx --cinema Regal --send-tickets",
	)
}

func (c moveInCommand) Run(ctx context.Context) error {
	return c.withExisting(ctx, func(st *store.Store) error { return show(c.load(ctx, st)) })
}

func (c moveInCommand) load(ctx context.Context, st *store.Store) (report booking.MovedIn, err error) {
	cinema, err := c.cinema(ctx, st)
	if err != nil {
		return report, err
	}
	p := startProgress(os.Stderr, "Reading the files")
	defer p.stop()
	records, err := importer.LoadMoveIn(importer.Options{Cinema: cinema, Encoding: c.Encoding, DateOrder: c.DateOrder}, c.Files...)
	if err != nil {
		return report, err
	}
	p.set("Importing %d rows", len(records.People)+len(records.Sales))
	e, err := engine.Start(ctx, st, engine.Options{})
	if err != nil {
		return report, err
	}
	defer e.Close()
	service, err := movein.New(ctx, st, e)
	if err != nil {
		return report, err
	}
	return service.Import(ctx, access.Program(), cinema, records, movein.Options{DryRun: c.DryRun, SendTickets: c.SendTickets})
}

func (c moveInCommand) cinema(ctx context.Context, st *store.Store) (*catalog.Cinema, error) {
	all, err := showstore.New(st).Cinemas(ctx, nil)
	meant := slices.DeleteFunc(slices.Clone(all), func(at *catalog.Cinema) bool {
		return c.Cinema != "" && c.Cinema != at.ID.String() && names.Key(c.Cinema) != names.Key(at.Name)
	})
	switch {
	case err != nil:
		return nil, err
	case len(meant) == 1:
		return meant[0], nil
	case len(all) == 0:
		return nil, errors.New("there is no cinema yet: first load its venue file and programme with usher import")
	}
	var choices []string
	for _, at := range all[:min(len(all), 20)] {
		choices = append(choices, fmt.Sprintf("%s (%s, id %s)", at.Name, at.City, at.ID))
	}
	return nil, fmt.Errorf("name one cinema with --cinema, such as %s", strings.Join(choices, " or "))
}
