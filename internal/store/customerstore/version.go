package customerstore

import (
	"context"

	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// SetVersion is the statement of NewVersion.
var SetVersion = sqldb.Upsert("allowances", "key", "granted spent", "")

// NewVersion returns one for [rules.AllPasses], with its row. It is random, so that no rollback or restore repeats it.
func NewVersion() (int64, *sqldb.Rows) {
	version := newID()
	return version, SetVersion.Row(rules.AllPasses, version, int64(0))
}

// InvalidateMembers has every server read its members again. Any transaction that changes terms,
// or which references are one customer's, must call it, and before it locks a term.
func InvalidateMembers(ctx context.Context, tx sqldb.Tx) error {
	_, row := NewVersion()
	return tx.Apply(ctx, row)
}
