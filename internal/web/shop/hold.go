package shop

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/display"
	"github.com/usher-cinema/usher/internal/rules"
	"github.com/usher-cinema/usher/internal/sales"
	"github.com/usher-cinema/usher/internal/web"
)

var (
	errNonePicked = fault.New(fault.Invalid, "pick at least one seat, or let us choose the best ones")
	errNoCookie   = fault.New(fault.Invalid, "we need a cookie to know that the seats are yours: allow cookies for this site, and try again")
)

// hold takes the picked seats and goes on to the checkout, or takes the best ones for a party and shows them.
func (s shop) hold(c *web.Call) error {
	id, err := catalog.ParseID(c.PathValue("show"))
	if err != nil {
		return err
	}
	if party, err := strconv.Atoi(c.Form.Get("party")); err == nil {
		r := &booking.Request{Count: party}
		if c.Form.Has("wheelchair") {
			r.Wheelchairs = 1
		}
		return s.holdThen(c, id, r, showPath(id))
	}
	if !c.Form.Has("seat") {
		return s.renderSeats(c, nil, errNonePicked)
	}
	return s.holdThen(c, id, &booking.Request{Seats: c.Form["seat"]}, checkoutPath(id))
}

func (s shop) holdAgain(c *web.Call, b *booking.Booking, _ screening) error {
	c.SetPathValue("show", b.Show.String())
	r := sameOrder(b)
	r.Coupon, r.Points = &b.Coupon, &b.Points
	return s.holdThen(c, b.Show, r, checkoutPath(b.Show))
}

// holdAtOnce serves the commonest buyer in one step: a guest with no hold yet, at a show that has no queue and can be paid for.
func (s shop) holdAtOnce(ctx context.Context, v visitor, id catalog.ID, r *booking.Request) error {
	if v.buyer() == "" || v.member.Buyer != "" {
		return sales.ErrNotTried
	}
	_, err := s.Sales.HoldIf(ctx, v.caller(v.buyer()), id, r, func(show *rules.Show) bool {
		return !show.WaitingRoom && len(s.Money.MethodsFor(v.caller(v.buyer()), show.Cinema)) > 0 && !show.HasHold(v.buyer())
	})
	return err
}

func (s shop) holdThen(c *web.Call, id catalog.ID, r *booking.Request, next string) error {
	v, err := s.visitor(c)
	if err != nil {
		return err
	}
	refusal := s.holdAtOnce(c.Context(), v, id, r)
	if refusal == nil {
		return c.Redirect(next)
	}
	show, err := s.bareScreening(c.Context(), id)
	if err == nil {
		err = s.closeToPublic(c, &show)
	}
	if err != nil {
		return err
	}
	if v, err = s.withPlace(c, v, show.Show); err != nil {
		return err
	}
	if show.Closed != "" {
		return c.Redirect(show.Path)
	}
	if v.buyer() == "" {
		return s.renderSeats(c, r.Seats, errNoCookie)
	}
	b, err := s.take(c.Context(), v, id, r, refusal)
	if errors.Is(err, fault.CouponRefused) || errors.Is(err, fault.NotEnoughPoints) {
		// The seats matter more than an offer that has run out, and the checkout shows the total without it.
		r.Coupon, r.Points = new(""), new(int64(0))
		b, err = s.take(c.Context(), v, id, r, sales.ErrNotTried)
	}
	switch {
	case errors.Is(err, fault.SeatsTaken):
		return c.Redirect(picking(show.Show.ID, r.Seats))
	case web.Refused(err):
		return s.renderSeats(c, r.Seats, explained(err, show.Show))
	case err != nil:
		return err
	case b.Status != booking.Pending:
		return c.Redirect(s.Tickets.Path(b.ID))
	}
	return c.Redirect(next)
}

// explained words the seat rules for a buyer, who has done nothing wrong and needs to know what would do.
func explained(err error, show *catalog.Show) error {
	switch e, _ := errors.AsType[*fault.Error](err); fault.CodeOf(err) {
	case fault.LoneSeat:
		return fault.New(e.Code, "these seats would leave %s with no free seat beside, and few people come alone: "+
			"please move along, so that you leave no gap or one of at least two", web.List(e.Seats))
	case fault.QueueRequired:
		return fault.New(e.Code, "others are queuing for this show now, so you can buy as many seats as you hold, but no more")
	case fault.CompanionSeat:
		return fault.New(e.Code, "%s is kept for somebody who comes with a wheelchair user, until %s: pick the wheelchair space too, or another seat",
			web.List(e.Seats), display.ShortWhen(show.Cinema, show.Start.Add(-show.Cinema.CompanionRelease)))
	}
	return err
}

// take gives a visitor one hold at a show, however often and from however many tabs they ask.
// A refusal that they have had already stands, unless what they have at the show answers it.
func (s shop) take(ctx context.Context, v visitor, show catalog.ID, r *booking.Request, refusal error) (b *booking.Booking, err error) {
	overtaken := []error{sales.ErrNotTried, fault.HoldExpired, fault.BookingCancelled, fault.AlreadyPaid}
	for range 3 {
		if b, err = s.tryTake(ctx, v, show, r, refusal); !slices.ContainsFunc(overtaken, func(cause error) bool { return errors.Is(err, cause) }) {
			break
		}
		refusal = sales.ErrNotTried
	}
	return b, err
}

func (s shop) tryTake(ctx context.Context, v visitor, show catalog.ID, r *booking.Request, refusal error) (*booking.Booking, error) {
	bookings, err := s.bookings(ctx, v, show)
	if err != nil {
		return nil, err
	}
	// The back button can bring a form whose seats have been bought since.
	if bought := first(bookings, func(b *booking.Booking) bool { return b.Status == booking.Confirmed && slices.Equal(b.Seats, r.Seats) }); bought != nil {
		return bought, nil
	}
	if hold := v.holdAmong(bookings); hold != nil {
		return s.Sales.Change(ctx, v.caller(hold.Buyer), hold.ID, r)
	}
	if !errors.Is(refusal, sales.ErrNotTried) {
		return nil, refusal
	}
	return s.Sales.HoldIf(ctx, v.caller(v.buyer()), show, r, func(show *rules.Show) bool { return !show.HasHold(v.buyer()) })
}

// sameOrder asks for what a booking had, apart from its coupon and points.
func sameOrder(b *booking.Booking) *booking.Request {
	r := &booking.Request{Seats: slices.Clone(b.Seats), TicketTypes: map[string]string{}, AddOns: map[string]int64{}, Email: &b.Email, Phone: &b.Phone}
	for _, line := range b.Lines {
		switch {
		case line.Kind == booking.TicketLine && slices.Contains(b.Seats, line.Seat):
			r.TicketTypes[line.Seat] = line.Name
		case line.Kind == booking.AddOnLine:
			r.AddOns[line.Name] = line.Quantity
		}
	}
	return r
}
