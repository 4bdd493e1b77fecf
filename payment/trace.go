package payment

import (
	"context"
	"iter"
	"time"
)

// Traceable is a [Provider] that can list its payments. After a restore, Usher so finds those that it has lost.
type Traceable interface {
	// Charges yields the ids of the charges that were begun within a time and brought money.
	// It may repeat one, and may include those of other programs.
	Charges(ctx context.Context, from, to time.Time) iter.Seq2[string, error]
	// Trace says what a charge was for. It returns the zero Origin for one that was made on no page from Open.
	Trace(ctx context.Context, charge string) (Origin, error)
}

// Origin is what a service remembers of the [Attempt] that led to a charge. Only Attempt and Page are needed.
type Origin struct {
	Attempt, Page          string
	Description, ReturnURL string
	// Email and Phone are the buyer's.
	Email, Phone string
	PaidAt       time.Time
}
