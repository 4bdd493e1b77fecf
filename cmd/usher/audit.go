package main

import (
	"context"
	"fmt"
	"os"

	"github.com/usher-cinema/usher/internal/audit"
)

type auditCommand struct{ database }

func (c auditCommand) Run(ctx context.Context) error {
	st, err := c.openExisting(ctx)
	if err != nil {
		return err
	}
	defer st.Close()
	p := startProgress(os.Stderr, "Listing the shows")
	summary, err := audit.Watch(ctx, st, func(breach string) { fmt.Println(breach) }, func(checked, shows int) {
		if checked < shows {
			p.set("Checked %d of %d shows", checked, shows)
		} else {
			p.set("Checking the ledger")
		}
	})
	p.stop()
	switch {
	case err != nil:
		return err
	case summary.Breaches > 0:
		return fmt.Errorf("breaches found: %d", summary.Breaches)
	}
	fmt.Printf("All is in order: %d bookings and %d payments checked.\n", summary.Bookings, summary.Payments)
	return nil
}
