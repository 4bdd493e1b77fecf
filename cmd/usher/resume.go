package main

import (
	"context"
	"fmt"

	outside "github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/store"
)

// resumeCommand is not a flag of serve, since that would be copied to a rehearsal along with the others.
type resumeCommand struct{ database }

func (resumeCommand) Help() string { return examples("usher resume --db restored.db") }

func (c resumeCommand) Run(ctx context.Context) error {
	return c.withExisting(ctx, func(st *store.Store) error {
		err := outside.Confirm(ctx, st, "")
		if err == nil {
			fmt.Println("This database is the real one, at the address of the server that runs on it or is started next. Never serve the other copy again.")
		}
		return err
	})
}
