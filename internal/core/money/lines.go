package money

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/pricing"
)

const maxAddOnQuantity = 99

// Complimentary is the ticket type that is free, whatever the pricing policy says.
var Complimentary = catalog.TicketType{Name: booking.Complimentary, Percent: -100}

// TicketLine is the line for a ticket that is sold at some time, before any discount.
func TicketLine(t pricing.Ticket, policy pricing.Prices, at time.Time) (booking.Line, error) {
	price := policy.Price(t)
	if t.Type.Name == Complimentary.Name && t.Type.Percent == Complimentary.Percent {
		price = 0
	}
	if price < 0 {
		return booking.Line{}, fmt.Errorf("the pricing policy gave seat %s the price %d", t.Seat.ID, price)
	}
	line := taxedTicket(booking.Line{Kind: booking.TicketLine, Name: t.Type.Name, Seat: t.Seat.ID, Price: price}, t.Show, at)
	line.ReportedValue, line.ReportedTax = reported(&t.Type, t.Show, at)
	return line, nil
}

// AppendFee appends a booking fee of an amount, with the tax of the cinema's. A hold that has lines already keeps the fee that it had.
func AppendFee(lines, old []booking.Line, cinema *catalog.Cinema, amount int64, at time.Time) []booking.Line {
	if old != nil || amount <= 0 {
		return AppendKind(lines, old, booking.FeeLine)
	}
	fee := &cinema.Fee
	line := booking.Line{Kind: booking.FeeLine, Price: amount, TaxRate: fee.Tax, TaxCode: fee.TaxCode}
	return append(lines, taxedByClass(line, fee.TaxClass, cinema, at))
}

// MembershipLine is the line for one term of a membership.
func MembershipLine(m *catalog.Membership, cinema *catalog.Cinema, at time.Time) booking.Line {
	term := &booking.Term{Days: m.Days, Tickets: int64(m.Tickets), Pass: m.IsPass(), Shared: m.Shared}
	line := booking.Line{Kind: booking.MembershipLine, Name: m.Name, Price: m.Price, TaxRate: m.Tax, TaxCode: m.TaxCode, Term: term}
	return taxedByClass(line, m.TaxClass, cinema, at)
}

func addOnLine(a *catalog.AddOn, quantity int64, cinema *catalog.Cinema, at time.Time) booking.Line {
	line := booking.Line{Kind: booking.AddOnLine, Name: a.Name, Quantity: quantity, Price: quantity * a.Price, TaxRate: a.Tax, TaxCode: a.TaxCode}
	return taxedByClass(line, a.TaxClass, cinema, at)
}

// AppendKind appends the lines of one kind.
func AppendKind(lines, from []booking.Line, kind booking.LineKind) []booking.Line {
	for _, line := range from {
		if line.Kind == kind {
			lines = append(lines, line)
		}
	}
	return lines
}

// AppendAddOns appends the old add-ons if quantities is nil, and otherwise new ones in the cinema's order.
func AppendAddOns(
	lines, old []booking.Line, cinema *catalog.Cinema, quantities map[string]int64, staff bool, at time.Time,
) ([]booking.Line, error) {
	if quantities == nil {
		return appendChosen(lines, old), nil
	}
	choices := addOnsFor(cinema, old, staff)
	wanted := make([]int64, len(choices))
	for name, quantity := range quantities {
		n := slices.IndexFunc(choices, func(a AddOnChoice) bool { return strings.EqualFold(a.Name, name) })
		if n < 0 && slices.ContainsFunc(cinema.AddOns, func(a catalog.AddOn) bool { return strings.EqualFold(a.Name, name) }) {
			return nil, fault.New(fault.Invalid, "%s is sold only at the counter", i18n.Own(name))
		}
		if n < 0 {
			return nil, fault.New(fault.Invalid, "this cinema does not sell %.40q", name)
		}
		if quantity < 0 || quantity > choices[n].Most-wanted[n] {
			return nil, fault.New(fault.Invalid, "the quantity of %s must be between 0 and %d", i18n.Own(name), choices[n].Most)
		}
		wanted[n] += quantity
	}
	for n := range choices {
		if wanted[n] > 0 {
			lines = append(lines, choices[n].line(wanted[n], cinema, at))
		}
	}
	return lines, nil
}

func appendChosen(lines, from []booking.Line) []booking.Line {
	for _, line := range from {
		if Chosen(line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// AddOnChoice is an add-on, and how many of it a hold can have.
type AddOnChoice struct {
	catalog.AddOn
	Most int64
	// held is the line of one that was withdrawn.
	held *booking.Line
}

func (a *AddOnChoice) line(quantity int64, cinema *catalog.Cinema, at time.Time) booking.Line {
	line := addOnLine(&a.AddOn, quantity, cinema, at)
	if a.held != nil {
		line.Taxes, line.TaxAdded = a.held.Taxes, a.held.TaxAdded
		charge(&line, cinema)
	}
	return line
}

// AddOnsFor lists what a hold with these lines can have: the cinema's add-ons, and
// those that were renamed or withdrawn after it had them, which it keeps at their price.
func AddOnsFor(cinema *catalog.Cinema, lines []booking.Line) []AddOnChoice {
	return addOnsFor(cinema, lines, false)
}

// StaffAddOnsFor is [AddOnsFor] with those that are sold only at the counter.
func StaffAddOnsFor(cinema *catalog.Cinema, lines []booking.Line) []AddOnChoice {
	return addOnsFor(cinema, lines, true)
}

func addOnsFor(cinema *catalog.Cinema, lines []booking.Line, staff bool) (choices []AddOnChoice) {
	for _, addOn := range cinema.AddOns {
		if staff || !addOn.CounterOnly {
			choices = append(choices, AddOnChoice{addOn, maxAddOnQuantity, nil})
		}
	}
	for _, line := range appendChosen(nil, lines) {
		if !slices.ContainsFunc(choices, func(a AddOnChoice) bool { return strings.EqualFold(a.Name, line.Name) }) {
			withdrawn := catalog.AddOn{Name: line.Name, Price: line.Price / line.Quantity, Tax: line.TaxRate, TaxCode: line.TaxCode}
			choices = append(choices, AddOnChoice{withdrawn, line.Quantity, &line})
		}
	}
	return choices
}

// SoldTickets completes the lines of tickets that an earlier system has sold. Their prices are what was paid, and so include tax.
func SoldTickets(lines []booking.Line, show *catalog.Show, at time.Time) []booking.Line {
	for i := range lines {
		line := &lines[i]
		line.Kind, line.TaxRate, line.TaxCode = booking.TicketLine, show.Cinema.Tax, show.Cinema.TaxCode
		chargeByBand(line, show.TaxBandsAt(at), show.Cinema)
		line.ReportedValue, line.ReportedTax = reported(show.Cinema.TicketType(line.Name), show, at)
	}
	return lines
}
