package showstore

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"sync"
	"weak"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// PlanCache shares one plan among all screens that are alike, for as long as any is in use.
// A large one takes milliseconds to build.
type PlanCache struct {
	// plans maps an id, and the digest of the seats, to a weak.Pointer[catalog.Plan].
	plans sync.Map
}

// Read returns a stored plan.
func (c *PlanCache) Read(ctx context.Context, r sqldb.Reader, id catalog.ID) (*catalog.Plan, error) {
	if plan := c.known(id); plan != nil {
		return plan, nil
	}
	var stored []byte
	if _, err := sqldb.Get(ctx, r, []any{&stored}, "SELECT seats FROM plans WHERE id = $1", int64(id)); err != nil {
		return nil, err
	}
	digest := sha256.Sum256(stored)
	plan := c.known(digest)
	if plan == nil {
		var seats []catalog.Seat
		err := json.Unmarshal(stored, &seats)
		if err == nil {
			plan, err = catalog.NewPlan(seats)
		}
		if err != nil {
			return nil, fmt.Errorf("plan %s: %w", id, err)
		}
		c.plans.Store(digest, weak.Make(plan))
	}
	c.plans.Store(id, weak.Make(plan))
	return plan, nil
}

func (c *PlanCache) known(key any) *catalog.Plan {
	if known, ok := c.plans.Load(key); ok {
		return known.(weak.Pointer[catalog.Plan]).Value()
	}
	return nil
}
