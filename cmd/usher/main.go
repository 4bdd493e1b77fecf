// Command usher runs and looks after a cinema ticketing system.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/usher-cinema/usher/internal/store"
)

type commands struct {
	Demo   demoCommand   `cmd:"" help:"Serve sample cinemas with pretend payments, on data that is thrown away."`
	Serve  serveCommand  `cmd:"" help:"Serve the pages and the API. Creates and migrates the database."`
	Import importCommand `cmd:"" help:"Load venue files (.toml) and programmes (.csv, .xlsx): all or nothing."`
	Key    keyCommands   `cmd:"" help:"Create, list and revoke API keys."`
	Staff  staffCommands `cmd:"" help:"List the staff, and recover an owner who is locked out."`
	Audit  auditCommand  `cmd:"" help:"Check the stored seats and money against Usher's promises."`

	Backup  backupCommand  `cmd:"" help:"Copy all data into one file while sales go on."`
	Restore restoreCommand `cmd:"" help:"Fill a new SQLite file or an empty PostgreSQL database from a backup."`

	Version     versionCommand   `cmd:"" help:"Print the version."`
	VersionFlag kong.VersionFlag `name:"version" env:"-" help:"Print the version."`
}

// database is the flag of every command that touches data.
type database struct {
	DB string `name:"db" default:"usher.db" placeholder:"FILE|URL" help:"A SQLite file or a postgres:// URL. Default: ${default}."`
}

// open creates the database if need be.
func (d database) open(ctx context.Context) (*store.Store, error) { return store.Open(ctx, d.DB) }

// missing reports whether the database is a file that does not exist.
func (d database) missing() bool {
	_, err := os.Stat(d.DB)
	return err != nil && !strings.Contains(d.DB, "://")
}

// openExisting is for commands whose answer about a mistyped, and so empty, database would mislead.
func (d database) openExisting(ctx context.Context) (*store.Store, error) {
	if d.missing() {
		return nil, fmt.Errorf("there is no database at %s", d.DB)
	}
	return d.open(ctx)
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	cli := parser()
	command, err := cli.Parse(os.Args[1:])
	cli.FatalIfErrorf(err)
	command.BindTo(ctx, (*context.Context)(nil))
	cli.FatalIfErrorf(command.Run())
}

func parser() *kong.Kong {
	return kong.Must(&commands{}, kong.Name("usher"), kong.DefaultEnvars("USHER"), kong.Vars{"version": version()},
		kong.Description("Usher sells reserved cinema seats.\n\n"+examples("usher demo", "usher import regal.toml week.csv", "usher serve")))
}
