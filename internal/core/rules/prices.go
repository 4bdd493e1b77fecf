package rules

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/pricing"
)

// ticket is what the pricing policy is asked about the seat at a position, when so many are taken.
func ticket(show *catalog.Show, seat int, kind catalog.TicketType, taken int, who Holder) pricing.Ticket {
	return pricing.Ticket{Show: show, Seat: &show.Plan.Seats()[seat], Type: kind, Taken: taken, Buyer: who.Buyer, Channel: who.Channel()}
}

// TypeChoice is a ticket type, with what one seat of a hold would cost with it outside any family ticket.
type TypeChoice struct {
	catalog.TicketType
	Costs int64
}

// TypeChoices are what somebody can make of a hold's tickets.
type TypeChoices struct {
	// BySeat always has a ticket's own type, at the price that it was held at.
	BySeat map[string][]TypeChoice
	// Families are the family tickets in the hold's classes.
	Families []pricing.FamilyTicketCost
}

// TypeChoices lists the types that somebody can give a hold's tickets.
func (s *Show) TypeChoices(who Holder, hold *booking.Booking) (TypeChoices, error) {
	who = who.changing(hold)
	types, err := s.TicketTypesFor(who)
	if err != nil {
		return TypeChoices{}, err
	}
	choices, classes := TypeChoices{BySeat: map[string][]TypeChoice{}}, map[string]bool{}
	tickets := liveTickets(hold)
	for n, seat := range s.positionsOf(hold) {
		held := tickets[n]
		var list []TypeChoice
		prices := map[string]int64{}
		for _, kind := range types {
			line, err := money.TicketLine(ticket(s.Show, seat, kind, s.takenCount-len(hold.Seats), who), s.policies.Prices, s.now)
			if err != nil {
				return TypeChoices{}, err
			}
			list, prices[kind.Name] = append(list, TypeChoice{kind, line.Price}), line.Price
		}
		own := slices.IndexFunc(list, func(c TypeChoice) bool { return c.Name == held.Name })
		if own < 0 {
			own, list = len(list), append(list, TypeChoice{TicketType: catalog.TicketType{Name: held.Name}})
		}
		list[own].Costs, choices.BySeat[held.Seat] = money.SinglePrice(held), list
		if class := s.Plan.Seats()[seat].Class; !classes[class] {
			choices.Families, classes[class] = append(choices.Families, familyCosts(s.Show, class, prices)...), true
		}
	}
	return choices, nil
}

// PriceSheet says what each ticket type costs somebody in each class, going by the class's first seat.
func (s *Show) PriceSheet(who Holder) (*pricing.Sheet, error) {
	sheet := &pricing.Sheet{Show: s.ID, Currency: s.Cinema.Currency, Channel: who.Channel()}
	sheet.TaxAdded, sheet.TaxBands = s.Cinema.AddsTax(), cloneBands(s.TaxBandsAt(s.now))
	if addOn := s.CompulsoryAddOn(); addOn != nil {
		sheet.AddOn = new(*addOn)
	}
	sheet.Fee = s.feeThrough(who.Channel())
	list, rule := pricing.ListFor(s.Show)
	if list != nil {
		sheet.PriceList = list.Name
	}
	if list != nil && rule != nil {
		sheet.Rule = pricing.Describe(*rule)
	}
	for _, class := range s.Plan.Classes() {
		seat := slices.IndexFunc(s.Plan.Seats(), func(seat catalog.Seat) bool { return seat.Class == class })
		onSale := map[string]int64{}
		for _, kind := range s.Cinema.TicketTypes {
			explained, err := s.explain(seat, kind, who)
			if err != nil {
				return nil, err
			}
			sheet.Tickets = append(sheet.Tickets, explained)
			if explained.Unavailable == "" {
				onSale[kind.Name] = explained.Price
			}
		}
		sheet.Families = append(sheet.Families, familyCosts(s.Show, class, onSale)...)
	}
	return sheet, nil
}

func cloneBands(bands []catalog.TaxBand) []catalog.TaxBand {
	bands = slices.Clone(bands)
	for i := range bands {
		bands[i].Parts = maps.Clone(bands[i].Parts)
	}
	return bands
}

func (s *Show) explain(seat int, kind catalog.TicketType, who Holder) (pricing.ExplainedTicket, error) {
	t := ticket(s.Show, seat, kind, s.takenCount, who)
	line, err := money.TicketLine(t, s.policies.Prices, s.now)
	e := pricing.ExplainedTicket{Class: t.Seat.Class, Type: kind.Name, Price: line.Price, Steps: pricing.Explain(t)}
	if e.Steps[len(e.Steps)-1].Price != e.Price {
		e.Steps = append(e.Steps, pricing.NewStep(e.Price, "The pricing of the program that runs Usher"))
	}
	err = cmp.Or(err, s.checkTicketType(kind, who))
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		e.Unavailable, e.Refusal, err = refusal.Message, refusal, nil
	}
	return e, err
}

// familyCosts lists the family tickets that save something in a class, given the prices of the types that are on sale.
func familyCosts(show *catalog.Show, class string, prices map[string]int64) (costs []pricing.FamilyTicketCost) {
	for _, family := range show.Cinema.FamilyTickets {
		price, offered := pricing.FamilyPrice(show, &family, class)
		cost := pricing.FamilyTicketCost{Name: family.Name, Class: class, Tickets: map[string]int{}, Price: price}
		for written, count := range family.Tickets {
			name := show.Cinema.TicketType(written).Name // the catalog has checked that it exists
			single, onSale := prices[name]
			cost.Tickets[name], cost.Singly, offered = count, cost.Singly+int64(count)*single, offered && onSale
		}
		if offered && cost.Price < cost.Singly {
			costs = append(costs, cost)
		}
	}
	return costs
}
