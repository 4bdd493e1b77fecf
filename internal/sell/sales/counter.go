package sales

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// Tendered is money that staff are about to take.
type Tendered = booking.Tendered

func collect(c access.Caller, t Tendered) func(*rules.Order) error {
	till := rules.Till{Method: t.Method, Staff: c.Staff}
	return func(o *rules.Order) error { return o.Collect(t.Amount, t.Balance, till) }
}

// Take pays some or all of an order's balance at the counter.
func (s *Service) Take(ctx context.Context, c access.Caller, target access.Target, t Tendered) (*Order, error) {
	command := access.OnOrder(c, target, collect(c, t))
	command.Urgent = true
	return s.ActOnOrder(ctx, c, command, "take", target.ID, t)
}

// Collect is Take for the whole total of a hold.
func (s *Service) Collect(ctx context.Context, c access.Caller, id booking.ID, method string, total int64) (*booking.Booking, error) {
	return Via(s.Take(ctx, c, access.OrderOf(id), Tendered{Method: method, Amount: total, Balance: total}))
}

// Sell is Place and Take in one commit, so a refusal leaves no order behind.
func (s *Service) Sell(ctx context.Context, c access.Caller, cinema catalog.ID, r *booking.OrderRequest, t Tendered) (*Order, error) {
	return s.place(ctx, c, cinema, r, collect(c, t), "sell", cinema, r, t)
}

// CorrectTender moves a payment to another tender. That is also how an invoice gets paid.
func (s *Service) CorrectTender(ctx context.Context, c access.Caller, id booking.EntryID, method string) (*Order, error) {
	return s.CorrectTenderFrom(ctx, c, id, "", method)
}

// CorrectTenderFrom is CorrectTender for a payment that must still have the tender which staff were shown, if that is given.
// Otherwise two tills could both be paid for one invoice.
func (s *Service) CorrectTenderFrom(ctx context.Context, c access.Caller, id booking.EntryID, was, method string) (*Order, error) {
	return s.ActOnOrder(ctx, c, access.OnOrder(c, access.Order(id.Booking), func(o *rules.Order) error {
		if p := o.Payment(id); p != nil && was != "" && p.Tender() != was {
			return fault.New(fault.AlreadyPaid, "this was changed meanwhile, and now stands as paid by %s", p.Tender())
		}
		return o.CorrectTender(id, rules.Till{Method: method, Staff: c.Staff})
	}), "correct-tender", id, method)
}

// HandOver marks the add-ons of an order, or of one of its bookings, as collected or as not.
func (s *Service) HandOver(ctx context.Context, c access.Caller, target access.Target, collected bool) (*Order, error) {
	handOver := func(o *rules.Order) error { return o.HandOver(collected) }
	return s.ActOnOrder(ctx, c, access.OnOrder(c, target, handOver), "hand-over", target.ID, collected)
}

// Resend has an order's mail or a booking's tickets sent again, to a corrected contact if the request has one.
func (s *Service) Resend(ctx context.Context, c access.Caller, target access.Target, r *booking.Request) (*Order, error) {
	return s.ActOnOrder(ctx, c, access.OnOrder(c, target, func(o *rules.Order) error { return o.Resend(r) }), "resend", target.ID, r)
}
