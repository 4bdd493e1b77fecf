package catalog

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// placePrefix begins the id of every place in a room that has no seat plan, and of no seat.
const placePrefix = "PLACE:"

// NewUnreservedPlan returns the plan of a room in which buyers sit where they like. Its
// wheelchair spaces come on top of its capacity. The places have ids, which no buyer is shown.
func NewUnreservedPlan(capacity, wheelchairSpaces int, class string) (*Plan, error) {
	switch {
	case capacity < 1:
		return nil, fault.New(fault.Invalid, "the capacity must be 1 or more, not %d", capacity)
	case wheelchairSpaces < 0:
		return nil, fault.New(fault.Invalid, "the number of wheelchair spaces must not be negative")
	case capacity > MaxPlanSeats || wheelchairSpaces > MaxPlanSeats-capacity:
		return nil, fault.New(fault.TooLarge, "a room can have at most %d places", MaxPlanSeats)
	}
	places := make([]Seat, 0, capacity+wheelchairSpaces)
	add := func(count int, prefix string, kind SeatKind) {
		for n := range count {
			places = append(places, Seat{ID: prefix + strconv.Itoa(n+1), Class: class, Kind: kind})
		}
	}
	add(capacity, placePrefix, Standard)
	add(wheelchairSpaces, placePrefix+"W", Wheelchair)
	return NewPlan(places)
}

// Counted reports whether the screen is described by its capacity, and not by a plan.
func (s Screen) Counted() bool { return s.Capacity != 0 || s.WheelchairSpaces != 0 || s.Class != "" }

func (s Screen) places() (*Plan, error) {
	if s.Plan != "" || len(s.Seats) > 0 {
		return nil, fault.New(fault.Invalid, "give either a plan, or a capacity with its wheelchair spaces and class")
	}
	var c checker
	c.text("class", s.Class, maxLabelLength)
	if len(c.problems) > 0 {
		return nil, fault.New(fault.Invalid, "%s", i18n.Of(c.problems[0]))
	}
	return NewUnreservedPlan(s.Capacity, s.WheelchairSpaces, cmp.Or(s.Class, Regular))
}

// Unreserved reports whether buyers sit where they like, so that the plan's seats only count its places.
func (p *Plan) Unreserved() bool { return p.unreserved }

// Unreserved reports whether the show's buyers sit where they like, because of its screen or its own Seating.
func (s *Show) Unreserved() bool { return s.Plan != nil && s.Plan.unreserved }

// WheelchairSpaces returns their positions in [Plan.Seats]. The caller must not change them.
func (p *Plan) WheelchairSpaces() []int { return p.wheelchairs }

// SetRoom gives the show its plan in a room, as its Seating has it. A room without seats makes that [Unreserved].
func (s *Show) SetRoom(room *Plan) {
	s.Plan = room.WithSeating(s.Seating)
	if room.unreserved {
		s.Seating = Unreserved
	}
}

// WithSeating returns the plan that a show with this seating has in the room.
func (p *Plan) WithSeating(seating Seating) *Plan {
	if seating != Unreserved || p.unreserved {
		return p
	}
	p.asPlacesOnce.Do(func() { p.asPlaces = p.newPlaces() })
	return p.asPlaces
}

// newPlaces keeps each seat's id, so that one which is out of use is still a place less.
func (p *Plan) newPlaces() *Plan {
	places, class := make([]Seat, len(p.seats)), p.PlaceClass()
	for i, seat := range p.seats {
		places[i] = Seat{ID: seat.ID, Class: class}
		if seat.Kind == Wheelchair {
			places[i].Kind = Wheelchair
		}
	}
	plan, _ := NewPlan(places) // these ids have passed once
	plan.unreserved = true
	return plan
}

// PlaceClass is the class whose price every place has at an unreserved show: regular if the plan has it, or else its commonest.
func (p *Plan) PlaceClass() string {
	counts := map[string]int{}
	for i := range p.seats {
		if p.seats[i].Class == Regular {
			return Regular
		}
		counts[p.seats[i].Class]++
	}
	return slices.MaxFunc(p.Classes(), func(a, b string) int { return counts[a] - counts[b] })
}

// freePlaces counts the ordinary places that are not taken. A nil taken stands for an empty room.
func (p *Plan) freePlaces(taken []bool) int {
	free := len(p.seats) - len(p.wheelchairs)
	for i, is := range taken {
		if is && p.seats[i].Kind != Wheelchair {
			free--
		}
	}
	return free
}

const ticketPrefix = "ticket-"

// TicketID is the id of the ticket on a line of its booking, counted from 0: "ticket-1", or "ticket-1w" for a
// wheelchair space. At an unreserved show it stands wherever a booking would otherwise have the id of a seat.
func TicketID(line int, wheelchair bool) string {
	if wheelchair {
		return ticketPrefix + strconv.Itoa(line+1) + "w"
	}
	if line < len(firstTicketIDs) {
		return firstTicketIDs[line]
	}
	return ticketPrefix + strconv.Itoa(line+1)
}

// firstTicketIDs spare most holds an allocation for each ticket.
var firstTicketIDs = [...]string{"ticket-1", "ticket-2", "ticket-3", "ticket-4", "ticket-5", "ticket-6"}

// ParseTicketID undoes [TicketID]. It reports false for the id of a seat.
func ParseTicketID(id string) (line int, wheelchair, ok bool) {
	digits, ok := strings.CutPrefix(id, ticketPrefix)
	if !ok {
		return 0, false, false
	}
	digits, wheelchair = strings.CutSuffix(digits, "w")
	number, err := strconv.Atoi(digits)
	return number - 1, wheelchair, err == nil && number > 0
}

// IsTicketID tells the id of a ticket at an unreserved show from that of a seat.
func IsTicketID(id string) bool { return strings.HasPrefix(id, ticketPrefix) }

// isReservedID reports whether a seat with this id would be taken for a place or a ticket.
func isReservedID(id string) bool { return IsTicketID(id) || strings.HasPrefix(id, placePrefix) }
