package usher

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
)

// Cashier is a member of staff who may sell: an ID, a Name and, unless they work at all, their Cinemas.
type Cashier = app.Cashier

// AtCounter makes a call as a cashier would: with the counter's prices and ticket types, complimentary
// tickets and blocked seats, and no fee. Money goes into a drawer that all programs share.
func AtCounter() CallOption { return AsCashier(Cashier{ID: catalog.ProgramStaff}) }

// AsCashier is AtCounter in the name of one of [Usher.Cashiers], at their cinemas and with their drawer.
func AsCashier(cashier Cashier) CallOption {
	return CallOption{func(c *access.Caller) error {
		if cashier.ID == 0 {
			return fault.New(fault.Invalid, "nobody on the staff who may sell here has the id %s", cashier.ID)
		}
		*c = c.AtCounter(cashier.ID)
		c.Cinemas = access.OnlyOrAll(cashier.Cinemas)
		return nil
	}}
}

// ForCustomer is [ForBuyer] for anybody who has a record, such as a buyer of the shop, with their memberships and points.
func ForCustomer(customer *booking.Customer) CallOption {
	return CallOption{func(c *access.Caller) error {
		if customer == nil || customer.Account == "" {
			return access.CheckBuyer("")
		}
		c.Buyer = customer.Account
		return nil
	}}
}

func atCounter(options []CallOption) []CallOption {
	return append([]CallOption{AtCounter()}, options...)
}

// Cashiers lists the staff who may sell, by name.
func (u *Usher) Cashiers(ctx context.Context) ([]Cashier, error) {
	return u.app.Cashiers(ctx, access.Program())
}

// Sell makes an order at the counter and takes its payment, or does neither. Hold any seats first, with [AtCounter].
func (u *Usher) Sell(
	ctx context.Context, cinema catalog.ID, r booking.OrderRequest, t booking.Tendered, options ...CallOption,
) (*booking.Order, error) {
	return orderAs(atCounter(options), func(c access.Caller) (*sales.Order, error) {
		return u.app.Sales.Sell(ctx, c, cinema, cloneOrderRequest(r), t)
	})
}

// TakePayment takes some or all of the balance of an order, or of a hold, at the counter. Call it before
// the money changes hands: unlike with [Usher.ConfirmOrder], a refusal records nothing.
func (u *Usher) TakePayment(ctx context.Context, id booking.ID, t booking.Tendered, options ...CallOption) (*booking.Order, error) {
	return orderAs(atCounter(options), func(c access.Caller) (*sales.Order, error) { return u.app.Sales.Take(ctx, c, access.Order(id), t) })
}

// ResendTickets has a booking's tickets sent again. An Email or a Phone in the contact first replaces the order's.
func (u *Usher) ResendTickets(ctx context.Context, id booking.ID, to booking.Contact, options ...CallOption) (*booking.Booking, error) {
	return as(options, func(c access.Caller) (*booking.Booking, error) {
		return clone(sales.Via(u.app.Resend(ctx, c, access.OrderOf(id), correction(to))))
	})
}

// ResendOrder is ResendTickets for all that an order has bought.
func (u *Usher) ResendOrder(ctx context.Context, id booking.ID, to booking.Contact, options ...CallOption) (*booking.Order, error) {
	return orderAs(options, func(c access.Caller) (*sales.Order, error) {
		return u.app.Resend(ctx, c, access.Order(id), correction(to))
	})
}

func correction(to booking.Contact) *booking.Request {
	var r booking.Request
	if to.Email != "" {
		r.Email = &to.Email
	}
	if to.Phone != "" {
		r.Phone = &to.Phone
	}
	return &r
}

// LookUp finds orders as the counter does: by an id, a ticket's code, or any parts of a name, an address or
// a phone number. It searches the shows, and the orders without one, from a business day on.
func (u *Usher) LookUp(ctx context.Context, cinema catalog.ID, text string, from time.Time) ([]*booking.Order, error) {
	found, err := u.app.Programme.Cinema(ctx, cinema)
	if err != nil {
		return nil, err
	}
	orders, err := u.app.LookUp(ctx, access.Program(), found, text, dayOf(from))
	for i, o := range orders {
		orders[i] = cloneOrder(o)
	}
	return orders, err
}

// Pickups lists the add-ons that are paid for and wait to be collected on a business day.
func (u *Usher) Pickups(ctx context.Context, cinema catalog.ID, day time.Time) ([]booking.Pickup, error) {
	found, err := u.app.Programme.Cinema(ctx, cinema)
	if err != nil {
		return nil, err
	}
	return u.app.Pickups(ctx, access.Program(), found, dayOf(day))
}

// Drawers gives the cash-up of a business day.
func (u *Usher) Drawers(ctx context.Context, cinema catalog.ID, day time.Time) ([]booking.CashUp, error) {
	found, err := u.app.Programme.Cinema(ctx, cinema)
	if err != nil {
		return nil, err
	}
	return u.app.Drawers(ctx, found, dayOf(day))
}

// CountDrawer records all the cash in the programs' drawer, or with [AsCashier] in theirs. It replaces any earlier count that day.
func (u *Usher) CountDrawer(
	ctx context.Context, cinema catalog.ID, day time.Time, float, counted int64, options ...CallOption,
) (booking.CashUp, error) {
	return as(atCounter(options), func(c access.Caller) (booking.CashUp, error) {
		found, err := u.app.Programme.Cinema(ctx, cinema)
		if err != nil {
			return booking.CashUp{}, err
		}
		return u.app.CountDrawer(ctx, c, found, dayOf(day), float, counted)
	})
}

// dayOf keeps only the date. The zero time stays zero, and so stands for today.
func dayOf(t time.Time) catalog.Day {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}
