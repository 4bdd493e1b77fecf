package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
)

// fill gives b its contact and its lines for these seats, with the coupon and the points taken off and claimed.
// What the request leaves out stays as b has it, at the price that it had.
func (s *Show) fill(b *booking.Booking, seats []int, r *booking.Request, who Holder) error {
	if b.Hire {
		return s.fillHire(b, r, who)
	}
	if err := cmp.Or(s.setContact(&b.Contact, r), setBusiness(&b.Business, r.Business)); err != nil {
		return err
	}
	who.Buyer = b.Buyer
	old := linesByPlace(b)
	types, err := s.typesWanted(r, old, seats)
	if err != nil {
		return err
	}
	lines := make([]booking.Line, 0, 8) // stays on the stack, as money.Discount returns a copy
	lines, err = s.appendTickets(lines, old, seats, types, who, b.CreatedAt)
	if err != nil {
		return err
	}
	lines = money.AppendCompulsory(lines, b.Lines, s.Show, b.CreatedAt)
	lines, err = money.AppendAddOns(lines, b.Lines, s.Cinema, r.AddOns, who.Staff, b.CreatedAt)
	if err != nil {
		return err
	}
	lines = money.AppendFee(lines, b.Lines, s.Cinema, s.feeThrough(b.Channel), b.CreatedAt)
	if r.Coupon != nil {
		b.Coupon = strings.ToUpper(strings.TrimSpace(*r.Coupon))
	}
	if r.Points != nil {
		b.Points = *r.Points
	}
	coupon, err := s.couponOf(b)
	if err != nil {
		return err
	}
	if err := s.discount(b, lines, coupon); err != nil {
		return err
	}
	s.nameTickets(b, seats)
	if err := claimCoupon(b, coupon); err != nil {
		return err
	}
	if err := s.useMemberships(b, nil); err != nil {
		return err
	}
	return s.checkClaims(b, private.Of(b).Claims, nil)
}

func (s *Show) appendTickets(lines, old []booking.Line, seats []int, typeNames map[string]string,
	who Holder, at time.Time) ([]booking.Line, error) {
	types, err := s.ticketTypes(typeNames, old, seats, who)
	if err != nil {
		return nil, err
	}
	// A hold's own seats are no demand for it to pay for.
	had := len(money.AppendKind(nil, old, booking.TicketLine))
	taken, changed := s.takenCount-had, len(seats) != had
	for _, i := range seats {
		seat := &s.Plan.Seats()[i]
		kind, chosen := types[i]
		kept := slices.IndexFunc(old, func(l booking.Line) bool { return l.Seat == seat.ID && (!chosen || l.Name == kind.Name) })
		if kept >= 0 {
			lines = append(lines, old[kept])
			continue
		}
		if who.anyChannel {
			kind.Channels = nil
		}
		if chosen {
			err = s.checkTicketType(kind, who)
		} else {
			kind, err = s.defaultTicketType(who, lines, types)
		}
		if err != nil {
			return nil, err
		}
		line, err := money.TicketLine(ticket(s.Show, i, kind, taken, who), s.policies.Prices, at)
		if err != nil {
			return nil, err
		}
		line.Requires = kind.Requires
		lines, changed = append(lines, line), true
	}
	if changed { // or else a family ticket keeps the price that it was held at
		money.FormFamilies(lines, seats, s.Show)
	}
	return lines, s.checkTypeLimits(lines, old)
}

// discount gives b these lines with the coupon, which may be nil, and b's points taken off, and claims the points.
func (s *Show) discount(b *booking.Booking, lines []booking.Line, coupon *Coupon) (err error) {
	order := money.Pricing{Show: s.Show, At: b.CreatedAt, Points: b.Points, Buyer: b.Buyer, Channel: b.Channel}
	private.Of(b).Group = 0
	if coupon != nil {
		order.Coupon, private.Of(b).Group = &coupon.Coupon, coupon.Buy
	}
	if !b.AtCounter {
		order.Minimum = s.policies.Minimum(s.Cinema)
	}
	b.Lines, err = money.Discount(lines, order, s.policies.Discounts)
	if err != nil {
		return err
	}
	private.Of(b).Claims = keepClaims(private.Of(b).Claims, isReservedSeats)
	switch {
	case b.Points == 0:
		return nil
	case b.Points < 0:
		return fault.New(fault.Invalid, "points cannot be negative")
	case !hasVerifiedAccount(b):
		return fault.New(fault.NotEnoughPoints, "only a buyer who has signed in can spend points")
	}
	_, spent := money.Total(b.Lines)
	addClaim(b, private.Claim{Key: PointsKey(b.Currency, b.Account()), Amount: spent})
	return nil
}

// Tally derives a booking's Seats, Total, Points, RefundTotal and RefundDue from its lines and refunds.
func Tally(b *booking.Booking) {
	b.Total, b.Points = money.Total(b.Lines)
	b.RefundTotal, b.RefundDue = money.RefundTotals(b.Refunds, b.Currency)
	b.Seats = make([]string, 0, len(b.Lines))
	for _, line := range b.Lines {
		if line.Kind == booking.TicketLine && (!line.Cancelled || b.Status == booking.Cancelled) {
			b.Seats = append(b.Seats, line.Seat)
		}
	}
	if b.Moves != nil { // its lines have kept their places, whichever seats they got
		slices.SortFunc(b.Seats, bySeat)
	}
}

// bySeat orders ids by row and number, as most plans do.
func bySeat(a, b string) int {
	const digits = "0123456789"
	return cmp.Or(cmp.Compare(strings.TrimRight(a, digits), strings.TrimRight(b, digits)), len(a)-len(b), cmp.Compare(a, b))
}
