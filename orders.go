package usher

import (
	"context"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
)

// CreateOrder makes an order at a cinema, of any of one buyer's holds, add-ons and gift cards. It takes the id of its first hold.
func (u *Usher) CreateOrder(ctx context.Context, cinema catalog.ID, r booking.OrderRequest, options ...CallOption) (*booking.Order, error) {
	return orderAs(options, func(c access.Caller) (*sales.Order, error) {
		return u.app.Sales.Place(ctx, c, cinema, cloneOrderRequest(r))
	})
}

// ChangeOrder alters what is not paid for yet. A confirmed order can only be given add-ons, and then has a balance again.
func (u *Usher) ChangeOrder(ctx context.Context, id booking.ID, r booking.OrderRequest, options ...CallOption) (*booking.Order, error) {
	return orderAs(options, func(c access.Caller) (*sales.Order, error) {
		return u.app.Sales.ChangeOrder(ctx, c, access.Order(id), cloneOrderRequest(r))
	})
}

// Order returns an order as it stands. The id of any of its bookings leads to it too.
func (u *Usher) Order(ctx context.Context, id booking.ID, options ...CallOption) (*booking.Order, error) {
	return orderAs(options, func(c access.Caller) (*sales.Order, error) { return u.app.Sales.Order(ctx, c, access.Order(id)) })
}

// Orders lists the orders of a cinema or, with 0, of all. A booking that was made alone is one too. A buyer's come newest first.
func (u *Usher) Orders(ctx context.Context, cinema catalog.ID, cursor string, options ...CallOption) (catalog.Page[*booking.Order], error) {
	return as(options, func(c access.Caller) (catalog.Page[*booking.Order], error) {
		return cloneOrders(u.app.Sales.Orders(ctx, c, cinema, cursor))
	})
}

// StartOrderPayment is [Usher.StartPayment] for an order's balance. A gift card needs no page, and pays at once as much as it can.
func (u *Usher) StartOrderPayment(
	ctx context.Context, id booking.ID, checkout booking.Checkout, options ...CallOption,
) (booking.Started, error) {
	checkout.Total = clonePointer(checkout.Total)
	return as(options, func(c access.Caller) (booking.Started, error) {
		started, err := u.app.Payments.Start(ctx, c, access.Order(id), checkout)
		if err == nil {
			started.Order = cloneOrder(started.Order)
		}
		return started, err
	})
}

// ConfirmOrder is [Usher.ConfirmBooking] for an order, except that less than the balance is a part payment.
// That is owed back if the rest never comes.
func (u *Usher) ConfirmOrder(ctx context.Context, id booking.ID, payment booking.Report, options ...CallOption) (*booking.Order, error) {
	return orderAs(options, func(c access.Caller) (*sales.Order, error) {
		return u.app.Sales.Report(ctx, c, access.Order(id), payment)
	})
}

// CancelOrder releases an order that is not paid for, or cancels all or parts of one that is.
func (u *Usher) CancelOrder(ctx context.Context, id booking.ID, r booking.OrderCancellation, options ...CallOption) (*booking.Order, error) {
	return orderAs(options, func(c access.Caller) (*sales.Order, error) { return u.app.Sales.CancelOrder(ctx, c, id, cloneParts(r)) })
}

// OrderRefundQuote says what CancelOrder would return now.
func (u *Usher) OrderRefundQuote(
	ctx context.Context, id booking.ID, r booking.OrderCancellation, options ...CallOption,
) (booking.Quote, error) {
	return as(options, func(c access.Caller) (booking.Quote, error) { return u.app.Sales.QuoteOrder(ctx, c, id, cloneParts(r)) })
}

// ReturnPartPayment takes a part payment off its order, and gives it back to its tender. For a buyer, it must be a gift card's.
func (u *Usher) ReturnPartPayment(ctx context.Context, payment booking.EntryID, options ...CallOption) (*booking.Order, error) {
	return orderAs(options, func(c access.Caller) (*sales.Order, error) { return u.app.Sales.ReturnPart(ctx, c, payment) })
}

// SetTender moves a payment that Usher did not take to another of the cinema's tenders. That is also how an invoice is settled.
func (u *Usher) SetTender(ctx context.Context, payment booking.EntryID, tender string, options ...CallOption) (*booking.Order, error) {
	return orderAs(options, func(c access.Caller) (*sales.Order, error) { return u.app.Sales.CorrectTender(ctx, c, payment, tender) })
}

// UnpaidInvoices lists a cinema's orders on invoice that are still to be paid, oldest first.
func (u *Usher) UnpaidInvoices(ctx context.Context, cinema catalog.ID) (unpaid []booking.UnpaidInvoice, err error) {
	invoices, err := u.app.Till.UnpaidInvoices(ctx, access.Program(), cinema)
	for _, invoice := range invoices {
		unpaid = append(unpaid, booking.UnpaidInvoice{Order: cloneOrder(invoice.Order.Order), Owed: invoice.Owed})
	}
	return unpaid, err
}

// SetCollected marks an order's add-ons as handed over, or as not. A second handing over fails with [fault.AlreadyCollected].
func (u *Usher) SetCollected(ctx context.Context, id booking.ID, collected bool, options ...CallOption) (*booking.Order, error) {
	return orderAs(options, func(c access.Caller) (*sales.Order, error) {
		return u.app.Sales.HandOver(ctx, c, access.Order(id), collected)
	})
}

func orderAs(options []CallOption, op func(access.Caller) (*sales.Order, error)) (*booking.Order, error) {
	o, err := as(options, op)
	if err != nil {
		return nil, err
	}
	return cloneOrder(o.Order), nil
}

// cloneOrder also copies the lines' gift cards and terms, which Usher never alters but a caller may.
func cloneOrder(o *booking.Order) *booking.Order {
	o = o.Clone()
	for i := range o.Lines {
		o.Lines[i].GiftCard, o.Lines[i].Term = clonePointer(o.Lines[i].GiftCard), clonePointer(o.Lines[i].Term)
	}
	return o
}

func cloneOrderRequest(r booking.OrderRequest) *booking.OrderRequest {
	r.Bookings, r.AddOns = slices.Clone(r.Bookings), maps.Clone(r.AddOns)
	r.GiftCards, r.Recipients, r.Memberships = slices.Clone(r.GiftCards), slices.Clone(r.Recipients), slices.Clone(r.Memberships)
	r.Name, r.Email, r.Phone = clonePointer(r.Name), clonePointer(r.Email), clonePointer(r.Phone)
	r.Business, r.Metadata = r.Business.Clone(), maps.Clone(r.Metadata)
	r.Language = clonePointer(r.Language)
	return &r
}

func cloneParts(r booking.OrderCancellation) booking.OrderCancellation {
	r.Bookings, r.AddOns, r.Lines = slices.Clone(r.Bookings), maps.Clone(r.AddOns), slices.Clone(r.Lines)
	r.Refund, r.Override = clonePointer(r.Refund), clonePointer(r.Override)
	return r
}
