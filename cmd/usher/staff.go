package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store"
)

type staffCommands struct {
	List    staffListCommand    `cmd:"" help:"List the staff."`
	Recover staffRecoverCommand `cmd:"" help:"Print a link with which an owner who is locked out chooses a new password."`
}

// withStaff goes by the database's clock if it has one, as servers do.
func (d database) withStaff(ctx context.Context, publicURL string, work func(*staff.Service) error) error {
	return d.withExisting(ctx, func(st *store.Store) error {
		stored, err := st.Clock(ctx)
		if err != nil {
			return err
		}
		service, err := staff.New(ctx, st, func() time.Time { return cmp.Or(stored, time.Now()) }, publicURL)
		if err != nil {
			return err
		}
		return work(service)
	})
}

type staffListCommand struct{ database }

func (staffListCommand) Help() string { return examples("usher staff list") }

func (c staffListCommand) Run(ctx context.Context) error {
	return c.withStaff(ctx, "", func(s *staff.Service) error {
		members, err := s.List(ctx, access.AllCinemas())
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "SIGNS IN AS\tNAME\tROLE\tCINEMAS\tSTATE\tSECOND FACTOR")
		for _, m := range members {
			state := "active"
			if m.Disabled {
				state = "disabled"
			} else if m.Invited {
				state = "invited"
			}
			factor := "no"
			if m.HasFactor {
				factor = "yes"
			}
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", m.Email, m.Name, m.Role, orAll(m.Cinemas), state, factor)
		}
		return table.Flush()
	})
}

type staffRecoverCommand struct {
	database
	Member    string `arg:"" optional:"" help:"What they sign in with. Default: the owner of every cinema, or the first owner if there is none yet."`
	LostPhone bool   `help:"The link also removes their second factor. Without this, it asks for a code."`
	PublicURL string `placeholder:"URL" help:"Where the server is reached. Default: the domain, or http://127.0.0.1:8080."`
	Domain    string `placeholder:"NAME" help:"As given to serve."`
}

func (staffRecoverCommand) Help() string {
	return examples("usher staff recover", "usher staff recover --lost-phone",
		"usher staff recover owner@example.com --public-url https://tickets.example.com")
}

func (c staffRecoverCommand) Run(ctx context.Context) error {
	site := domainFlags{Domain: c.Domain}
	publicURL, err := site.resolvePublicURL(c.PublicURL)
	if err != nil {
		return err
	}
	reset := staff.ResetPassword
	if c.LostPhone {
		reset = staff.ResetFactor
	}
	return c.withStaff(ctx, cmp.Or(publicURL, "http://"+defaultListen), func(s *staff.Service) error {
		link, err := s.Recover(ctx, c.Member, reset)
		if err != nil {
			return err
		}
		if link.NeedsCode() {
			fmt.Fprintln(os.Stderr, "They will need a code from their authenticator, or a recovery code. If both are lost, add --lost-phone.")
		}
		fmt.Fprintf(os.Stderr, "This link for %s works once, within an hour:\n", cmp.Or(link.Member.Email, "the first owner"))
		fmt.Println(link.URL)
		return nil
	})
}

// offerOwnerLink uses standard output, so that the link stays out of the log and of wherever that is sent.
func offerOwnerLink(ctx context.Context, u *usher.Usher, localURL string) error {
	link, err := u.OwnerLink(ctx)
	if strings.HasPrefix(link, "/") { // there is no public URL
		link = localURL + link
	}
	if link != "" && err == nil {
		fmt.Printf("This server has no owner yet. To become its owner, open this link within an hour:\n\n  %s\n\n", link)
	}
	return err
}
