package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// StaffTicketTypes are the cinema's, and last the complimentary ticket.
func StaffTicketTypes(cinema *catalog.Cinema) []catalog.TicketType {
	shadowed := func(t catalog.TicketType) bool { return strings.EqualFold(t.Name, booking.Complimentary) }
	return append(slices.DeleteFunc(slices.Clone(cinema.TicketTypes), shadowed), money.Complimentary)
}

func (s *Show) offeredTypes(who Holder) []catalog.TicketType {
	if who.Staff {
		return StaffTicketTypes(s.Cinema)
	}
	return s.Cinema.TicketTypes
}

// checkTicketType is the one place that says whether a type can be sold at this show, to this buyer and through their channel.
// A refusal is a fault. Any other error, such as that of something that has yet to be fetched, must be passed on.
func (s *Show) checkTicketType(kind catalog.TicketType, who Holder) error {
	if err := cmp.Or(s.checkAge(&kind), checkChannel(&kind, who)); err != nil {
		return err
	}
	return s.checkMembership(&kind, who)
}

var channelPhrases = map[string]i18n.Text{
	catalog.OnlineChannel:  i18n.Message("online|sold only …"),
	catalog.CounterChannel: i18n.Message("at the counter|sold only …"),
	catalog.APIChannel:     i18n.Message("through the API|sold only …"),
}

func checkChannel(kind *catalog.TicketType, who Holder) error {
	if kind.SoldThrough(who.Channel()) {
		return nil
	}
	var where []i18n.Text
	for _, channel := range kind.Channels {
		phrase, own := channelPhrases[channel]
		if !own {
			phrase = i18n.Message("through %s", channel)
		}
		where = append(where, phrase)
	}
	return fault.New(fault.Invalid, "%s tickets are sold only %s", i18n.Own(kind.Name), i18n.And(where))
}

// TicketTypesFor lists the types that somebody can buy at this show, with their default first.
func (s *Show) TicketTypesFor(who Holder) ([]catalog.TicketType, error) {
	var types []catalog.TicketType
	for _, kind := range s.offeredTypes(who) {
		switch err := s.checkTicketType(kind, who); {
		case err == nil:
			types = append(types, kind)
		case fault.CodeOf(err) == "":
			return nil, err
		}
	}
	n := slices.IndexFunc(types, func(t catalog.TicketType) bool { return t.Requires == "" })
	if n > 0 && types[n].Name != booking.Complimentary {
		first := types[n]
		types = slices.Insert(slices.Delete(types, n, n+1), 0, first)
	}
	return types, nil
}

// defaultTicketType is the first that can be sold, and for which a booking with these lines and chosen types has room.
// One that needs a membership comes last, so that nobody spends a pass without asking to.
func (s *Show) defaultTicketType(who Holder, lines []booking.Line, chosen map[int]catalog.TicketType) (catalog.TicketType, error) {
	var refusal error
	for _, forMembers := range [...]bool{false, true} {
		for _, kind := range s.Cinema.TicketTypes {
			if forMembers != (kind.Requires != "") {
				continue
			}
			err := s.checkTicketType(kind, who)
			if err == nil && kind.PerBooking > 0 && s.countPlanned(kind.Name, lines, chosen) >= kind.PerBooking {
				err = tooManyOf(&kind)
			}
			if err == nil || fault.CodeOf(err) == "" {
				return kind, err
			}
			refusal = cmp.Or(refusal, err)
		}
	}
	return catalog.TicketType{}, refusal
}

// countPlanned counts the tickets of a type among the lines, and among the chosen ones that have no line yet.
func (s *Show) countPlanned(name string, lines []booking.Line, chosen map[int]catalog.TicketType) int {
	count := countTickets(lines, name)
	for i, kind := range chosen {
		hasLine := slices.ContainsFunc(lines, func(l booking.Line) bool { return l.Seat == s.Plan.Seats()[i].ID })
		if kind.Name == name && !hasLine {
			count++
		}
	}
	return count
}

func countTickets(lines []booking.Line, typeName string) (count int) {
	for i := range lines {
		if lines[i].Kind == booking.TicketLine && lines[i].Name == typeName {
			count++
		}
	}
	return count
}

// checkTypeLimits lets a hold keep what it had before a limit was lowered.
func (s *Show) checkTypeLimits(lines, old []booking.Line) error {
	for i := range s.Cinema.TicketTypes {
		kind := &s.Cinema.TicketTypes[i]
		if kind.PerBooking > 0 && countTickets(lines, kind.Name) > max(kind.PerBooking, countTickets(old, kind.Name)) {
			return tooManyOf(kind)
		}
	}
	return nil
}

func tooManyOf(kind *catalog.TicketType) error {
	return fault.New(fault.Invalid, "%s tickets are limited to %d in a booking", i18n.Own(kind.Name), kind.PerBooking)
}

func findTicketType(offered []catalog.TicketType, name string) (catalog.TicketType, bool) {
	n := slices.IndexFunc(offered, func(t catalog.TicketType) bool { return strings.EqualFold(t.Name, name) })
	if n < 0 {
		return catalog.TicketType{}, false
	}
	return offered[n], true
}

// ticketTypes resolves the types that a request names, by the position of their seat.
// If it names none, those of the old lines move with the party.
func (s *Show) ticketTypes(names map[string]string, old []booking.Line, seats []int,
	who Holder) (map[int]catalog.TicketType, error) {
	if len(names) == 0 && old == nil {
		return nil, nil
	}
	offered := s.offeredTypes(who)
	if len(names) == 0 {
		return s.carriedTypes(old, seats, offered), nil
	}
	types, named := map[int]catalog.TicketType{}, map[int]bool{}
	for seat, name := range names {
		i, ok := s.Plan.Find(seat)
		if !ok || named[i] || !slices.Contains(seats, i) {
			return nil, fault.New(fault.Invalid, "ticket_types must name seats of the booking, once each, and has %.40q", seat)
		}
		named[i] = true
		// A seat keeps the type that it has, even if the cinema has renamed that since.
		if slices.ContainsFunc(old, func(l booking.Line) bool { return l.Seat == s.Plan.Seats()[i].ID && l.Name == name }) {
			continue
		}
		types[i], ok = findTicketType(offered, name)
		if !ok {
			return nil, fault.New(fault.Invalid, "this cinema has no ticket type %.40q", name)
		}
	}
	return types, nil
}

// carriedTypes gives the types of the seats that are new to a hold, by position.
func (s *Show) carriedTypes(old []booking.Line, seats []int, offered []catalog.TicketType) map[int]catalog.TicketType {
	ids := make([]string, len(seats))
	for n, i := range seats {
		ids[n] = s.Plan.Seats()[i].ID
	}
	types, carried := map[int]catalog.TicketType{}, CarryTicketTypes(old, ids)
	for n, i := range seats {
		isNew := !slices.ContainsFunc(old, func(l booking.Line) bool { return l.Seat == ids[n] })
		if kind, ok := findTicketType(offered, carried[ids[n]]); ok && isNew {
			types[i] = kind
		}
	}
	return types
}

// CarryTicketTypes says, by seat, which ticket types a party has once it sits in these seats. A seat that it
// keeps has its own, and the others take those of the seats given up, in order. Further seats are left out.
func CarryTicketTypes(old []booking.Line, seats []string) map[string]string {
	types := map[string]string{}
	var spare []string
	for _, line := range money.AppendKind(nil, old, booking.TicketLine) {
		if slices.Contains(seats, line.Seat) {
			types[line.Seat] = line.Name
		} else {
			spare = append(spare, line.Name)
		}
	}
	for _, seat := range seats {
		if types[seat] == "" && len(spare) > 0 {
			types[seat], spare = spare[0], spare[1:]
		}
	}
	return types
}
