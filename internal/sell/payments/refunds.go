package payments

import (
	"cmp"
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store"
)

// Refunds lists, oldest first, the refunds that are "due" to be paid by hand (failed
// ones among them), those that Usher is "sending", or those that "failed", were "paid" or are "withheld".
func (s *Service) Refunds(
	ctx context.Context, c access.Caller, status, cursor string,
) (page catalog.Page[booking.Refund], err error) {
	after, err := booking.ParseEntryID(cursor)
	switch {
	case err != nil && cursor != "":
		return page, store.ErrCursor
	case store.RefundViews[status] == "":
		return page, fault.New(fault.Invalid, "status must be due, sending, failed, paid or withheld")
	}
	cinemas, err := c.Cinemas.Filter()
	if err != nil {
		return page, err
	}
	refunds, err := s.PaymentStore.ListRefunds(ctx, status, cinemas, c.Reach(), after, catalog.DefaultPageSize+1)
	page.Items, page.Next = store.CutPage(refunds, catalog.DefaultPageSize, func(r booking.Refund) string { return r.ID.String() })
	return page, err
}

// MarkPaid records that somebody has paid a refund by hand: in one of the cinema's tenders,
// with "" in the one that it was paid in, or with [booking.External] in some other way.
func (s *Service) MarkPaid(ctx context.Context, c access.Caller, id booking.EntryID, method string) (booking.Refund, error) {
	o, err := s.Sales.Order(ctx, c, access.Order(id.Booking))
	if err != nil {
		return booking.Refund{}, err
	}
	r := o.Refund(id)
	if r != nil && method == "" && c.Staff == 0 { // a program has no drawer, so only a tender that was named is assumed
		method = cmp.Or(o.Payment(r.Payment).Method, booking.External)
	}
	// Staff may have paid it in the provider's dashboard, and it must not enter the books twice.
	if r != nil && money.Unpaid(*r) && r.ByHand {
		s.pollNow(ctx, o, o.Payment(r.Payment))
	}
	o, err = s.Sales.ActOnOrder(ctx, c, access.OnOrder(c, access.Order(id.Booking), func(o *rules.Order) error {
		return o.MarkPaid(id, rules.Till{Method: method, Staff: c.Staff})
	}), "mark-paid", id, method)
	if err != nil {
		return booking.Refund{}, err
	}
	return *o.Refund(id), nil
}
