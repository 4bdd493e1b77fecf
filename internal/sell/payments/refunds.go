package payments

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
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
	var withheld []booking.EntryID
	if status == "due" || status == "withheld" {
		if withheld, err = s.withheldAfterExchanges(ctx, cinemas, after); err != nil {
			return page, err
		}
	}
	refunds, err := s.PaymentStore.ListRefunds(ctx, status, withheld, cinemas, after, catalog.DefaultPageSize+1)
	for i, r := range refunds {
		if r.Status == booking.RefundDue && slices.Contains(withheld, r.ID) {
			refunds[i].Status = booking.RefundWithheld
		}
	}
	page.Items, page.Next = store.CutPage(refunds, catalog.DefaultPageSize, func(r booking.Refund) string { return r.ID.String() })
	return page, err
}

// MarkPaid records that somebody has paid a refund by hand:
// as [booking.Cash], to a [booking.Card], or with [booking.External] in some other way.
func (s *Service) MarkPaid(ctx context.Context, c access.Caller, id booking.EntryID, method string) (booking.Refund, error) {
	if method != booking.Cash && method != booking.Card && method != booking.External {
		return booking.Refund{}, fault.New(fault.Invalid, "a refund is paid by hand in cash, to a card, or in some other way")
	}
	b, _, err := s.Sales.Booking(ctx, c, id.Booking)
	if err != nil {
		return booking.Refund{}, err
	}
	if r := b.Refund(id); r != nil && r.Status == booking.RefundDue {
		gone, err := s.alreadyReturned(ctx, b.Payment(r.Payment))
		if err != nil {
			return booking.Refund{}, err
		}
		if gone {
			return booking.Refund{}, fault.New(fault.RefundUnderWay, "these tickets were exchanged from a booking "+
				"whose payment has since been disputed or refunded at the provider. Do not pay this refund while that stands")
		}
	}
	// Staff may have paid it in the provider's dashboard, and it must not enter the books twice.
	if r := b.Refund(id); r != nil && r.Status == booking.RefundFailed {
		s.pollNow(ctx, b, b.Payment(r.Payment))
	}
	b, err = s.Sales.Act(ctx, c, access.On(c, id.Booking, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
		return show.MarkPaid(b, id, rules.Till{Method: method, Staff: c.Staff})
	}), "mark-paid", id, method)
	if err != nil {
		return booking.Refund{}, err
	}
	return *b.Refund(id), nil
}
