package main

import (
	"context"
	"fmt"

	"github.com/usher-cinema/usher/internal/audit"
)

type auditCommand struct{ database }

func (c auditCommand) Run(ctx context.Context) error {
	st, err := c.openExisting(ctx)
	if err != nil {
		return err
	}
	defer st.Close()
	summary, err := audit.Run(ctx, st, func(breach string) { fmt.Println(breach) })
	switch {
	case err != nil:
		return err
	case summary.Breaches > 0:
		return fmt.Errorf("breaches found: %d", summary.Breaches)
	}
	fmt.Printf("All is in order: %d bookings and %d payments checked.\n", summary.Bookings, summary.Payments)
	return nil
}
