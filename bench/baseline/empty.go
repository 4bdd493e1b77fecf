package baseline

import (
	"context"

	"github.com/usher-cinema/usher/bench/load"
)

// Empty grants every request and stores nothing. It shows what HTTP alone costs.
type Empty struct{}

// Hold implements [Seller].
func (Empty) Hold(context.Context, *Booking) ([]string, error) { return nil, nil }

// Confirm implements [Seller].
func (Empty) Confirm(context.Context, *Booking, Payment) error { return nil }

// Audit implements [Seller].
func (Empty) Audit(context.Context) (load.Totals, error) { return load.Totals{}, nil }

// Close implements [Seller].
func (Empty) Close() error { return nil }
