package rules

import (
	"cmp"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/reseat"
)

// Destination is where a show's audience is to go.
type Destination struct {
	// Show is the show as it will be, and the very same value if only seats open or close.
	*catalog.Show
	// Closed seats are blocked and left by whoever has them, and Reopened ones cease to be blocked.
	// Closed names seats of the new room, and Reopened of the old. Ids that a plan lacks are skipped.
	Closed, Reopened []string
}

// MovePlan is what a move will do. It is valid until the show next changes.
type MovePlan struct {
	booking.ShowReseating
	to      *catalog.Show
	blocked []bool
	// positions has, by booking, where its tickets go in the new room.
	positions map[booking.ID][]int
	// audience is every live booking, unless nobody is affected.
	audience []*booking.Booking
	// Idle is set if there is nothing to do.
	Idle bool
}

// PlanMove works out who would sit where, and changes nothing.
func (s *Show) PlanMove(d Destination) (*MovePlan, error) {
	if s.Cancelled() {
		return nil, errShowCancelled
	}
	p := &MovePlan{to: d.Show, blocked: seatSet(d.Plan, d.Plan.WholeSofas(d.Closed)), ShowReseating: booking.ShowReseating{
		Show: s.ID, Movie: s.Movie.Title, From: slotOf(s.Show), To: slotOf(d.Show),
		Bookings: []booking.Reseat{}, BlockedBefore: s.Blocked(),
	}}
	r := reseat.Request{From: s.Plan, To: d.Plan, SameRoom: d.Screen == s.Screen, Prices: s.classPrices()}
	r.Closed = slices.Clone(p.blocked)
	affected := d.Show != s.Show
	var blocked []int
	for i, reopened := range seatSet(s.Plan, s.Plan.WholeSofas(d.Reopened)) {
		id := s.Plan.Seats()[i].ID
		same, exists := d.Plan.Find(id)
		affected = affected || s.owner[i] != 0 && p.blocked[same]
		switch {
		case s.blocked == nil || !s.blocked[i] || reopened:
		case s.owner[i] != 0 && (s.Unreserved() || d.Unreserved()): // sold at the counter, to somebody who may now get another
		case r.SameRoom && exists:
			p.blocked[same], r.Closed[same] = true, r.Closed[same] || s.owner[i] == 0
		case !r.SameRoom && s.owner[i] == 0:
			blocked = append(blocked, i)
		}
	}
	if d.Plan != s.Plan {
		p.blockSofas(r.Closed)
	}
	if affected {
		if err := s.planAudience(p, r); err != nil {
			return nil, err
		}
		p.OverQuota = s.overQuota(p)
	}
	p.planBlockedSeats(r, blocked)
	p.Blocked = seatIDs(d.Plan, p.blocked)
	p.Idle = !affected && slices.Equal(p.Blocked, p.BlockedBefore)
	if s.Unreserved() {
		p.BlockedBefore = nil
	}
	if d.Unreserved() {
		p.Blocked, p.BlockedPlaces = nil, len(p.Blocked)
	}
	return p, nil
}

func slotOf(show *catalog.Show) booking.Slot {
	return booking.Slot{Screen: show.Screen, StartsAt: show.Start}
}

// classPrices ranks classes by the cinema's prices, since a show with one price for all still has better and worse seats.
func (s *Show) classPrices() map[string]int64 {
	prices := map[string]int64{}
	maps.Copy(prices, s.Prices)
	maps.Copy(prices, s.Cinema.Prices)
	return prices
}

// Audience returns the bookings that have seats, the earliest first. The caller must not change them.
func (s *Show) Audience() (audience []*booking.Booking, err error) {
	for _, number := range s.owners() {
		// Going on gathers all the records that are wanted in one round.
		b, failure := s.Booking(booking.ID{Show: s.ID, Number: number})
		audience, err = append(audience, b), cmp.Or(err, failure)
	}
	return audience, err
}

// owners returns the numbers of the bookings that have seats, the earliest first.
func (s *Show) owners() []int64 {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(s.owner))), func(n int64) bool { return n == 0 })
}

func (s *Show) planAudience(p *MovePlan, r reseat.Request) (err error) {
	p.audience, err = s.Audience()
	if err != nil {
		return err
	}
	// Each booking's people are a stretch of some party's seats.
	type place struct{ party, first int }
	places, reseats := map[int64]place{}, make([]booking.Reseat, len(p.audience))
	for n, b := range p.audience {
		seats := s.describeBooking(&reseats[n], b)
		at, joins := places[s.accompanied(b, seats)]
		if !joins {
			at.party = len(r.Parties)
			r.Parties = append(r.Parties, reseat.Party{})
		}
		party := &r.Parties[at.party]
		places[b.ID.Number] = place{at.party, len(party.Seats)}
		party.Seats = append(party.Seats, seats...)
		switch {
		case reseats[n].Admitted && r.SameRoom:
			party.Priority = reseat.Seated
		case b.Status == booking.Confirmed:
			party.Priority = max(party.Priority, reseat.Paid)
		}
	}
	outcomes, unseated := reseat.Plan(r), map[booking.ID]bool{}
	p.positions = map[booking.ID][]int{}
	for n, b := range p.audience {
		at, change := places[b.ID.Number], reseats[n]
		o := outcomes[at.party]
		change.Unseated, change.Split, change.Downgraded = o.Seats == nil, o.Split, o.Downgraded
		if change.Unseated {
			refund, failure := s.refundOfUnseated(b, unseated)
			change.Refund, err = refund, cmp.Or(err, failure) // going on gathers all that is wanted in one round
			unseated[b.ID] = true
		} else {
			p.positions[b.ID] = o.Seats[at.first:][:len(change.Before)]
			change.Seats = p.seatsOf(b)
		}
		for _, i := range o.Spare {
			p.blocked[i] = true
		}
		if change.Harmed() || p.elsewhere() || !slices.Equal(change.Seats, change.Before) {
			p.Bookings = append(p.Bookings, change)
		}
	}
	return err
}

// seatsOf returns what a booking's live tickets will have as their Seat.
func (p *MovePlan) seatsOf(b *booking.Booking) (seats []string) {
	for n, line := range b.Lines {
		if line.Kind != booking.TicketLine || line.Cancelled {
			continue
		}
		seat := p.to.Plan.Seats()[p.positions[b.ID][len(seats)]]
		if p.to.Unreserved() {
			seat.ID = catalog.TicketID(n, seat.Kind == catalog.Wheelchair)
		}
		seats = append(seats, seat.ID)
	}
	return seats
}

// placesOf returns a booking's new places, by line, and nil if the show is to be reserved.
func (p *MovePlan) placesOf(b *booking.Booking) (places []string) {
	left := p.positions[b.ID]
	for _, line := range b.Lines {
		switch {
		case line.Kind != booking.TicketLine || !p.to.Unreserved():
		case line.Cancelled:
			places = append(places, "")
		default:
			places, left = append(places, p.to.Plan.Seats()[left[0]].ID), left[1:]
		}
	}
	return places
}

// refundOfUnseated is what cancelling a booking adds to the refunds of those that were unseated before it.
func (s *Show) refundOfUnseated(b *booking.Booking, earlier map[booking.ID]bool) (int64, error) {
	if !private.Of(b).InOrder {
		return b.Kept(), nil
	}
	home, err := s.peer(b.Order.Show)
	if err != nil {
		return 0, err
	}
	o, err := home.readOrder(b.Order)
	if err != nil {
		return 0, err
	}
	before := OwedWithout(o, func(other *booking.Booking) bool { return earlier[other.ID] })
	return OwedWithout(o, func(other *booking.Booking) bool { return earlier[other.ID] || other.ID == b.ID }) - before, nil
}

func (p *MovePlan) rescheduled() bool { return !p.From.StartsAt.Equal(p.To.StartsAt) }
func (p *MovePlan) elsewhere() bool   { return p.rescheduled() || p.From.Screen != p.To.Screen }

// describeBooking fills in how a booking stands, and returns the positions of its seats in the order of its lines.
func (s *Show) describeBooking(r *booking.Reseat, b *booking.Booking) (seats []int) {
	r.Booking, r.Status, r.Contact, r.Reserved = b.ID, b.Status, b.Contact, IsReserved(b)
	seats = s.positionsOf(b)
	for n, line := range liveTickets(b) {
		r.Before = append(r.Before, line.Seat)
		r.Wheelchair = r.Wheelchair || s.isWheelchairSpace(seats[n])
		r.Admitted = r.Admitted || !line.AdmittedAt.IsZero()
	}
	return seats
}

// accompanied returns the number of the same buyer's booking whose wheelchair space is beside one of b's companion seats, or 0.
func (s *Show) accompanied(b *booking.Booking, seats []int) int64 {
	if b.Status != booking.Confirmed {
		return 0
	}
	plan := s.Plan.Seats()
	for _, seat := range seats {
		for _, i := range s.neighbours(seat) {
			if plan[seat].Kind != catalog.Companion || plan[i].Kind != catalog.Wheelchair || s.owner[i] == 0 {
				continue
			}
			other, _ := s.Booking(booking.ID{Show: s.ID, Number: s.owner[i]}) // the whole audience has been fetched
			if other != b && (b.Buyer != "" && other.BelongsTo(b.Buyer) || b.Email != "" && b.Email == other.Email) {
				return other.ID.Number
			}
		}
	}
	return 0
}

// planBlockedSeats carries blocked seats over to another room, as far as the audience leaves space for them.
func (p *MovePlan) planBlockedSeats(r reseat.Request, blocked []int) {
	if blocked == nil {
		return
	}
	for _, positions := range p.positions {
		for _, i := range positions {
			r.Closed[i] = true
		}
	}
	for i, spare := range p.blocked {
		r.Closed[i] = r.Closed[i] || spare
	}
	for n, i := range blocked {
		if n == 0 || blocked[n-1] != i-1 {
			r.Parties = append(r.Parties, reseat.Party{})
		}
		last := &r.Parties[len(r.Parties)-1]
		last.Seats = append(last.Seats, i)
	}
	for _, o := range reseat.Plan(r) {
		for _, i := range slices.Concat(o.Seats, o.Spare) {
			p.blocked[i] = true
		}
	}
}

// blockSofas closes and blocks the whole of each sofa that a new plan has made of a closed seat.
func (p *MovePlan) blockSofas(closed []bool) {
	for i, in := range seatSet(p.to.Plan, p.to.Plan.WholeSofas(seatIDs(p.to.Plan, closed))) {
		if in {
			closed[i], p.blocked[i] = true, true
		}
	}
}
