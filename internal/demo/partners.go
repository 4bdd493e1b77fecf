package demo

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
)

// sellThroughPartners has each of a cinema's partners sell a pair of tickets, for money that it takes itself.
func (d *Demo) sellThroughPartners(ctx context.Context, venue catalog.Venue, show catalog.ID) error {
	for _, terms := range venue.Channels {
		partner := access.APIKey(terms.Name, access.AllCinemas()).Through(terms.Name).Confined()
		b, err := d.Sales.Hold(ctx, partner, show, &booking.Request{Count: 2})
		if err != nil {
			return err
		}
		paid := booking.Report{ID: "sample-" + b.ID.String(), Status: booking.PaymentSuccess, Amount: b.Total}
		if _, err := d.Sales.Confirm(ctx, partner, b.ID, paid); err != nil {
			return err
		}
	}
	return nil
}
