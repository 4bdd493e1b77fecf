package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/limit"
)

type keyCommands struct {
	Create keyCreateCommand `cmd:"" help:"Print a new API key. It has full rights unless flags narrow it."`
	List   keyListCommand   `cmd:"" help:"List the keys, without their secrets."`
	Narrow keyNarrowCommand `cmd:"" help:"Take the right read from a key, so that it reaches only its own sales. Its secret stays."`
	Revoke keyRevokeCommand `cmd:"" help:"Revoke a key. Servers stop accepting it within a second."`
}

type keyCreateCommand struct {
	database
	Name    string       `arg:"" help:"What the key is for."`
	Rights  []keys.Right `placeholder:"RIGHT" help:"Only these, among read, book, confirm, counter, admit and manage. Without read, it reaches only its own sales."`
	Cinema  []string     `placeholder:"NAME|ID" sep:"none" help:"Only this cinema. Repeat the flag for more."`
	Channel string       `placeholder:"NAME" help:"The channel that it sells through, such as a partner's. Its rights then default to book and confirm."`
	Rate    limit.Rate   `placeholder:"N/PERIOD" help:"At most so many requests, such as 600/1m. Default: no limit."`
	Queued  bool         `help:"While a show has a waiting room, take seats only for buyers who have a pass."`
}

func (keyCreateCommand) Help() string {
	return examples("usher key create website", "usher key create tickethub --channel tickethub",
		"usher key create kiosk --rights book,confirm --cinema Regal --rate 600/1m")
}

func (c keyCreateCommand) Run(ctx context.Context) error {
	if c.Rights != nil && len(c.Rights) == 0 {
		return errors.New("--rights is empty: name some, or leave it out for all")
	}
	return c.with(ctx, func(st *store.Store) error { return c.create(ctx, st) })
}

func (c keyCreateCommand) create(ctx context.Context, st *store.Store) error {
	scope := keys.Scope{Rights: c.Rights, Rate: c.Rate, Queued: c.Queued, Channel: c.Channel}
	for _, name := range c.Cinema {
		id, err := findCinema(ctx, st, name)
		if err != nil {
			return err
		}
		scope.Cinemas = append(scope.Cinemas, id)
	}
	secret, err := keys.New(st).Create(ctx, c.Name, scope)
	if err == nil {
		fmt.Println(secret)
	}
	return err
}

func findCinema(ctx context.Context, st *store.Store, name string) (catalog.ID, error) {
	ids, err := showstore.New(st).CinemaIDs(ctx, name)
	switch {
	case err != nil:
		return 0, err
	case len(ids) == 0:
		return 0, fmt.Errorf("there is no cinema %q", name)
	case len(ids) > 1:
		return 0, fmt.Errorf("%d cinemas are called %q: give the id from /v1/cinemas instead", len(ids), name)
	}
	return catalog.ID(ids[0]), nil
}

type keyListCommand struct{ database }

func (keyListCommand) Help() string { return examples("usher key list") }

func (c keyListCommand) Run(ctx context.Context) error {
	return c.withExisting(ctx, func(st *store.Store) error { return listKeys(ctx, st) })
}

func listKeys(ctx context.Context, st *store.Store) error {
	all, err := keys.New(st).List(ctx)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tCREATED\tRIGHTS\tCINEMAS\tRATE\tQUEUED\tCHANNEL")
	for _, key := range all {
		fmt.Fprintf(table, "%s\t%s\t%v\t%v\t%v\t%v\t%s\n",
			key.Name, key.CreatedAt.Format(time.DateOnly), orAll(key.Rights), orAll(key.Cinemas), key.Rate, key.Queued,
			key.Caller().Channel())
	}
	return table.Flush()
}

func orAll[T any](items []T) string {
	if len(items) == 0 {
		return "all"
	}
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = fmt.Sprint(item)
	}
	return strings.Join(names, ",")
}

type keyNarrowCommand struct {
	database
	Name    string `arg:"" help:"As it was created."`
	Channel string `placeholder:"NAME" help:"The channel that it sells through from now on."`
}

func (keyNarrowCommand) Help() string {
	return examples("usher key narrow tickethub --channel tickethub")
}

func (c keyNarrowCommand) Run(ctx context.Context) error {
	return c.withExisting(ctx, func(st *store.Store) error { return keys.New(st).Narrow(ctx, c.Name, c.Channel) })
}

type keyRevokeCommand struct {
	database
	Name string `arg:"" help:"As it was created."`
}

func (keyRevokeCommand) Help() string { return examples("usher key revoke kiosk") }

func (c keyRevokeCommand) Run(ctx context.Context) error {
	return c.withExisting(ctx, func(st *store.Store) error { return keys.New(st).Revoke(ctx, c.Name) })
}
