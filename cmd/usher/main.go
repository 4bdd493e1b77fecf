// Command usher runs and looks after a cinema ticketing system.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
)

type commands struct {
	Demo   demoCommand   `cmd:"" help:"Serve sample cinemas with pretend payments, on data that is thrown away."`
	Serve  serveCommand  `cmd:"" help:"Serve the pages and the API. Creates and migrates the database."`
	Import importCommand `cmd:"" help:"Load venue files (.toml) and programmes (.csv, .xlsx): all or nothing."`
	MoveIn moveInCommand `cmd:"" help:"Import an earlier system's customers, points, memberships and sold tickets."`
	Key    keyCommands   `cmd:"" help:"Create, list and revoke API keys."`
	Staff  staffCommands `cmd:"" help:"List the staff, and recover an owner who is locked out."`
	Audit  auditCommand  `cmd:"" help:"Check the stored seats and money against Usher's promises."`

	Messages messagesCommand `cmd:"" help:"Print a language's catalogue, to translate or reword."`

	Backup  backupCommand  `cmd:"" help:"Copy all data into one file while sales go on."`
	Restore restoreCommand `cmd:"" help:"Fill a new SQLite file or an empty PostgreSQL database from a backup."`
	Resume  resumeCommand  `cmd:"" help:"Declare a copied or moved database the real one, so that it refunds and writes to buyers."`

	Version     versionCommand   `cmd:"" help:"Print the version."`
	VersionFlag kong.VersionFlag `name:"version" env:"-" help:"Print the version."`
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

// examples formats a command's help. Indented lines are not wrapped.
func examples(lines ...string) string { return "Examples:\n\n\t" + strings.Join(lines, "\n\t") }

// release is set by "make dist". Otherwise the go command has recorded the module's version or commit.
var release string

func version() string {
	recorded := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		recorded = cmp.Or(info.Main.Version, recorded)
	}
	return fmt.Sprintf("usher %s %s %s/%s", cmp.Or(release, recorded), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

type versionCommand struct{}

func (versionCommand) Help() string { return examples("usher version") }

func (versionCommand) Run() error {
	_, err := fmt.Println(version())
	return err
}
