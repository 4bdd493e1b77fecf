package programme

import (
	"context"
	"fmt"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// amend is [Service.Apply] for a change to one thing that is known by its id. The change is worked out from
// what is stored while the catalog is locked, so it never undoes another. It may be run more than once.
func (s *Service) amend(ctx context.Context, change func(*draft) error) (catalog.Report, error) {
	var d *draft
	err := s.edit(ctx, sqldb.Write, func(tx *catalogstore.Tx) error {
		d = s.newDraft(tx)
		return change(d)
	})
	if err != nil {
		return catalog.Report{}, err
	}
	return d.report, nil
}

// write ends an amendment.
func (d *draft) write(ctx context.Context) error {
	if err := d.settle(ctx); err != nil {
		return err
	}
	if len(d.problems) > 0 || d.writes.Empty() {
		return d.problems.Err()
	}
	return d.tx.Write(ctx, &d.writes)
}

// refusal is a problem with one field.
func refusal(field, format string, args ...any) catalog.Problems {
	return catalog.Problems{{Field: field, Message: fmt.Sprintf(format, args...)}}
}
