package till

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/sell/sales"
)

// Invoice is an order that was put on invoice, and what is still to be paid of that.
type Invoice struct {
	*sales.Order
	Owed int64
}

// UnpaidInvoices lists those of a cinema, oldest first.
func (s *Service) UnpaidInvoices(ctx context.Context, c access.Caller, cinema catalog.ID) ([]Invoice, error) {
	if err := c.Cinemas.Check(cinema); err != nil {
		return nil, err
	}
	ids, err := s.Store.Invoiced(ctx, cinema)
	if err != nil {
		return nil, err
	}
	orders, err := s.orders(ctx, c, cinema, ids)
	invoices := make([]Invoice, len(orders))
	for i, o := range orders {
		invoices[i].Order = o
		for p := range o.Purchases {
			invoices[i].Owed += money.Invoiced(o.Order, p)
		}
	}
	return invoices, err
}

// orders returns, once each, those of a cinema's orders that some ids lead to.
func (s *Service) orders(ctx context.Context, c access.Caller, cinema catalog.ID, ids []booking.ID) (orders []*sales.Order, err error) {
	found, err := s.Sales.OrdersByID(ctx, c, ids)
	seen := map[booking.ID]bool{}
	for _, o := range found {
		if o.Cinema == cinema && !seen[o.ID] {
			orders, seen[o.ID] = append(orders, o), true
		}
	}
	return orders, err
}
