package audit

import (
	"context"

	"github.com/usher-cinema/usher/internal/store"
)

// RunInSteps is Run that compares the ledger after every page of orders, as it does in a large database.
func RunInSteps(ctx context.Context, st *store.Store, report func(string)) (Summary, error) {
	return run(ctx, st, report, func(int, int) {}, 1)
}
