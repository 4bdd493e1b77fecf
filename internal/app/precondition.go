package app

import (
	"context"

	"github.com/usher-cinema/usher/internal/store"
)

// WithPrecondition makes the operation that is given the context depend on a check: see [store.WithPrecondition].
func WithPrecondition(ctx context.Context, check func(context.Context) error) context.Context {
	return store.WithPrecondition(ctx, check)
}
