package backup

import (
	"context"
	"io"
	"time"

	"github.com/usher-cinema/usher/internal/store"
)

// RestoreAs is Restore in a release that has another schema.
func RestoreAs(ctx context.Context, schema *store.Schema, location string, from io.ReadSeeker, now time.Time) error {
	return (&restorer{schema: schema, now: now}).run(ctx, location, from)
}

// OpenAs is Open in such a release.
var OpenAs = openAs
