package rules

import (
	"cmp"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// An unreserved show sells places, which are the seats of its plan under another name. Only a booking's private
// part says which it has. Its lines, its Seats and its events have the ids of tickets, so nothing can show a place.

var (
	errUnreserved = fault.New(fault.Invalid, "this show has unreserved seating, so there are no seats to name: give a count instead")
	errNoCount    = fault.New(fault.Invalid, "no tickets were asked for: give a count of 1 or more")
)

// placesOf returns the places of a live booking's tickets.
func placesOf(b *booking.Booking) []string {
	places := private.Of(b).Places
	if !slices.ContainsFunc(b.Lines, func(l booking.Line) bool { return l.Cancelled }) {
		return places
	}
	var live []string
	for n, place := range places {
		if !b.Lines[n].Cancelled {
			live = append(live, place)
		}
	}
	return live
}

// positionsOf returns the positions of a booking's seats or places, in the order of its lines.
func (s *Show) positionsOf(b *booking.Booking) (positions []int) {
	places := private.Of(b).Places
	for n, line := range b.Lines {
		if line.Kind != booking.TicketLine || line.Cancelled {
			continue
		}
		if places != nil {
			line.Seat = places[n]
		}
		i, _ := s.Plan.Find(line.Seat)
		positions = append(positions, i)
	}
	return positions
}

// nameTickets gives b's tickets their own ids in place of those of their places, which it keeps in private.
func (s *Show) nameTickets(b *booking.Booking, positions []int) {
	if !s.Unreserved() {
		return
	}
	places := make([]string, len(positions))
	for n, i := range positions {
		place := &s.Plan.Seats()[i]
		places[n], b.Lines[n].Seat = place.ID, catalog.TicketID(n, place.Kind == catalog.Wheelchair)
	}
	private.Of(b).Places = places
}

// linesByPlace undoes nameTickets in a copy of a hold's lines, so that they can be changed as those for seats are.
func linesByPlace(b *booking.Booking) []booking.Line {
	places := private.Of(b).Places
	if places == nil {
		return b.Lines
	}
	lines := slices.Clone(b.Lines)
	for n, place := range places {
		lines[n].Seat = place
	}
	return lines
}

// typesByPlace turns ticket types by the ticket's id into types by its place.
func (s *Show) typesByPlace(byTicket map[string]string, positions []int) (map[string]string, error) {
	byPlace := map[string]string{}
	for id, name := range byTicket {
		line, _, ok := catalog.ParseTicketID(id)
		if !ok || line >= len(positions) {
			return nil, fault.New(fault.Invalid, "this show has unreserved seating, so ticket_types must name tickets, "+
				"from %s to %s, and has %.40q", catalog.TicketID(0, false), catalog.TicketID(len(positions)-1, false), id)
		}
		byPlace[s.Plan.Seats()[positions[line]].ID] = name
	}
	return byPlace, nil
}

// pickPlaces is pick for an unreserved show. A hold keeps as many of its own places as it still wants, in their order.
func (s *Show) pickPlaces(r *booking.Request, who Holder, own int64) ([]int, error) {
	if err := s.checkPlacesWanted(r); err != nil {
		return nil, err
	}
	p := placePicker{show: s, picked: make([]int, 0, r.Count), ordinary: r.Count - r.Wheelchairs, wheelchairs: r.Wheelchairs}
	if own != 0 {
		for _, i := range s.positionsOf(s.bookings[own]) {
			p.offer(i)
		}
	}
	// Counting first keeps a refusal in a full house as quick as a sale.
	ordinary, wheelchairs := s.freePlaces()
	if who.Staff || p.ordinary <= ordinary && p.wheelchairs <= wheelchairs {
		p.takeFree()
		ordinary, wheelchairs = 0, 0
	}
	if who.Staff && !p.done() {
		blocked, err := s.blockedInUse()
		if err != nil {
			return nil, err
		}
		for _, i := range blocked {
			p.offer(i)
		}
	}
	switch {
	case p.ordinary > ordinary:
		return nil, tooFewPlaces(r.Count - r.Wheelchairs - p.ordinary + ordinary)
	case p.wheelchairs > wheelchairs:
		return nil, tooFewWheelchairSpaces(r.Wheelchairs - p.wheelchairs + wheelchairs)
	}
	return p.picked, nil
}

// placesLike picks a place for each of some tickets, in their order, and a wheelchair space for each that has one at its show.
func (s *Show) placesLike(tickets []string, at *catalog.Show, who Holder) ([]int, error) {
	picked, err := s.pickPlaces(&booking.Request{Count: len(tickets), Wheelchairs: countWheelchairs(tickets, at)}, who, 0)
	if err != nil {
		return nil, err
	}
	places := make([]int, len(tickets))
	for n, ticket := range tickets {
		like := slices.IndexFunc(picked, func(i int) bool { return s.isWheelchairSpace(i) == at.IsWheelchairSpace(ticket) })
		places[n] = picked[like]
		picked = slices.Delete(picked, like, like+1)
	}
	return places, nil
}

func countWheelchairs(tickets []string, at *catalog.Show) (count int) {
	for _, ticket := range tickets {
		if at.IsWheelchairSpace(ticket) {
			count++
		}
	}
	return count
}

func (s *Show) checkPlacesWanted(r *booking.Request) error {
	if r.Wheelchairs < 0 || r.Wheelchairs > r.Count {
		return errWheelchairs
	}
	class, err := s.class(r.Class)
	if own := s.Plan.Seats()[0].Class; err == nil && class != "" && class != own {
		return fault.New(fault.Invalid, "this show has unreserved seating, and all of its places are %s", own)
	}
	return err
}

// checkPlacesExist refuses a request that not even the empty room could meet.
func (s *Show) checkPlacesExist(r *booking.Request) error {
	ordinary, wheelchairs := s.Plan.Together(nil), len(s.Plan.WheelchairSpaces())
	if r.Count-r.Wheelchairs > ordinary || r.Wheelchairs > wheelchairs {
		return cmp.Or(s.checkPlacesWanted(r), error(fault.New(fault.NoSeatsTogether,
			"this room has only %s and %s", i18n.Plural(ordinary, "%d place", "%d places", ordinary),
			i18n.Plural(wheelchairs, "%d wheelchair space", "%d wheelchair spaces", wheelchairs))))
	}
	return s.checkPlacesWanted(r)
}

func tooFewPlaces(left int) error {
	if left == 0 {
		return fault.New(fault.NoSeatsTogether, "no place is left")
	}
	return fault.New(fault.NoSeatsTogether, "%s",
		i18n.Plural(left, "there is room for no more than %d place", "there is room for no more than %d places", left))
}

func tooFewWheelchairSpaces(left int) error {
	if left == 0 {
		return fault.New(fault.NoSeatsTogether, "no wheelchair space is left")
	}
	return fault.New(fault.NoSeatsTogether, "%s",
		i18n.Plural(left, "there is room for no more than %d wheelchair space", "there is room for no more than %d wheelchair spaces", left))
}

// freePlaces counts the places that the public can have.
func (s *Show) freePlaces() (ordinary, wheelchairs int) {
	for _, i := range s.Plan.WheelchairSpaces() {
		if !s.taken[i] {
			wheelchairs++
		}
	}
	return len(s.taken) - s.takenCount - wheelchairs, wheelchairs
}

// placePicker gathers places until it has as many of each kind as are wanted.
type placePicker struct {
	show   *Show
	picked []int
	// ordinary and wheelchairs are how many are still wanted.
	ordinary, wheelchairs int
}

func (p *placePicker) done() bool { return p.ordinary == 0 && p.wheelchairs == 0 }

func (p *placePicker) offer(i int) {
	wanted := &p.ordinary
	if p.show.isWheelchairSpace(i) {
		wanted = &p.wheelchairs
	}
	if *wanted > 0 {
		*wanted--
		p.picked = append(p.picked, i)
	}
}

func (p *placePicker) takeFree() {
	s := p.show
	for _, i := range s.Plan.WheelchairSpaces() {
		if p.wheelchairs > 0 && !s.taken[i] {
			p.offer(i)
		}
	}
	open := func(i int) bool { return !s.taken[i] && !s.isWheelchairSpace(i) }
	for s.firstFree < len(s.taken) && !open(s.firstFree) {
		s.firstFree++
	}
	for i := s.firstFree; i < len(s.taken) && p.ordinary > 0; i++ {
		if open(i) {
			p.offer(i)
		}
	}
}

func (s *Show) isWheelchairSpace(i int) bool { return s.Plan.Seats()[i].Kind == catalog.Wheelchair }
