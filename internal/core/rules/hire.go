package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
)

// maxHireSeats keeps a booking, and its PDF, to a size that can be sent.
const maxHireSeats = 3000

// Hire holds all of a show's seats that are not blocked, as one booking at an agreed price.
// It need not wait for the show to go on sale.
func (s *Show) Hire(who Holder, h booking.Hire) (*booking.Booking, error) {
	if h.Price == nil || *h.Price < 0 || *h.Price > catalog.MaxAmount {
		return nil, fault.New(fault.Invalid, "a hire needs its agreed price, from 0 to %s", s.Cinema.FormatMoney(catalog.MaxAmount))
	}
	if err := s.checkOnSale(Holder{Staff: true}); err != nil && fault.CodeOf(err) != fault.NotOnSale {
		return nil, err
	}
	seats, err := s.wholeRoom()
	if err != nil {
		return nil, err
	}
	b := s.newHold(s.nextID(), who, s.Cinema.MaxHold)
	b.Hire, b.Lines = true, money.HireLines(s.Show, seats, *h.Price, s.now)
	s.nameTickets(b, seats)
	if err := s.fillHire(b, requestOf(&h.Contact), who); err != nil {
		return nil, err
	}
	s.put(nil, b)
	s.emit(b, booking.EventHeld, booking.EventDetails{Seats: b.Seats})
	return b, nil
}

// wholeRoom lists the positions of the seats that are not blocked, provided that nobody has any.
func (s *Show) wholeRoom() (free []int, err error) {
	var taken []string
	held := 0
	for i, seat := range s.Plan.Seats() {
		if s.owner[i] != 0 {
			taken = append(taken, seat.ID)
		} else if !s.taken[i] {
			free = append(free, i)
		}
		if s.status[i] == booking.Held {
			held++
		}
	}
	switch {
	case taken != nil:
		refusal := fault.New(fault.SeatsTaken,
			"a hire needs the whole room, and of its seats %d are sold and %d on hold: exchange or cancel those bookings first",
			len(taken)-held, held)
		if !s.Unreserved() { // places have no names
			refusal.Seats = taken
		}
		return nil, refusal
	case free == nil:
		return nil, fault.New(fault.SeatsTaken, "every seat is blocked, so there is nothing to hire: unblock them first")
	case len(free) > maxHireSeats:
		return nil, fault.New(fault.TooManySeats, "a hire can have at most %d seats, and this room has %d", maxHireSeats, len(free))
	}
	return free, nil
}

// fillHire is fill for a hire, of which only the contact and the add-ons can change.
func (s *Show) fillHire(b *booking.Booking, r *booking.Request, who Holder) error {
	changesTickets := r.Size() != 0 || r.Class != "" || r.Wheelchairs != 0
	for _, name := range r.TicketTypes {
		changesTickets = changesTickets || name != booking.HireTicket
	}
	switch {
	case changesTickets:
		return fault.New(fault.Invalid, "a hire has the whole room at one price, so its tickets cannot be changed: release it, and hire again")
	case r.Coupon != nil && strings.TrimSpace(*r.Coupon) != "", r.Points != nil && *r.Points != 0:
		return fault.New(fault.CouponRefused, "a hire has an agreed price, so neither a coupon nor points come off it")
	}
	if err := cmp.Or(s.setContact(&b.Contact, r), setBusiness(&b.Business, r.Business)); err != nil {
		return err
	}
	lines, err := money.AppendAddOns(money.AppendKind(nil, b.Lines, booking.TicketLine), b.Lines, s.Cinema, r.AddOns, who.Staff, b.CreatedAt)
	if err != nil {
		return err
	}
	b.Lines = lines
	return nil
}

// AdmitScan is [Show.Admit], but any ticket of a hire lets in the scan's guests. It also returns the first line that it judges.
func (s *Show) AdmitScan(before *booking.Booking, line int, scan booking.Scan) (*booking.Booking, booking.Verdict, int) {
	if !before.Hire || scan.Guests == 0 {
		after, verdict := s.Admit(before, line, scan.Show)
		return after, verdict, line
	}
	unused := func(l booking.Line) bool { return l.Kind == booking.TicketLine && !admitted(l) }
	if first := slices.IndexFunc(before.Lines, unused); first >= 0 {
		line = first
	}
	if verdict := s.judge(before, line, scan.Show); verdict != booking.Admitted {
		return nil, verdict, line
	}
	var lines []int
	for i := line; i < len(before.Lines) && len(lines) < scan.Guests; i++ {
		if unused(before.Lines[i]) {
			lines = append(lines, i)
		}
	}
	return s.setAdmitted(before, lines, s.now, booking.EventAdmitted), booking.Admitted, line
}

// admittedWith lists a ticket's line, and in a hire those that came in with it.
func admittedWith(b *booking.Booking, line int) []int {
	lines := []int{line}
	for i := line + 1; b.Hire && i < len(b.Lines); i++ {
		if b.Lines[i].AdmittedAt.Equal(b.Lines[line].AdmittedAt) {
			lines = append(lines, i)
		}
	}
	return lines
}

var errHireIsWhole = fault.New(fault.Invalid, "a hire has the whole room: it can be cancelled whole, or its show can be moved")
