package rules

import (
	"cmp"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/reseat"
)

// Destination is where a show's audience is to go.
type Destination struct {
	// Show is the show as it will be, and the very same value if only seats open or close.
	*catalog.Show
	// Closed seats are blocked and left by whoever has them, and Reopened ones cease to be blocked.
	// Closed names seats of the new room, and Reopened of the old. Ids that a plan lacks are passed over.
	Closed, Reopened []string
}

// MovePlan is what a move will do. It is good until the show next changes.
type MovePlan struct {
	booking.ShowReseating
	to      *catalog.Show
	blocked []bool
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
	p := &MovePlan{to: d.Show, blocked: marks(d.Plan, d.Closed), ShowReseating: booking.ShowReseating{
		Show: s.ID, Movie: s.Movie.Title, From: slotOf(s.Show), To: slotOf(d.Show), Bookings: []booking.Reseat{}, BlockedBefore: s.Blocked(),
	}}
	r := reseat.Request{From: s.Plan, To: d.Plan, SameRoom: d.Screen == s.Screen, Closed: slices.Clone(p.blocked), Worth: s.worth()}
	affected := d.Show != s.Show
	var house []int
	for i, reopened := range marks(s.Plan, d.Reopened) {
		id := s.Plan.Seats()[i].ID
		same, exists := d.Plan.Find(id)
		affected = affected || s.owner[i] != 0 && p.blocked[same]
		switch {
		case s.blocked == nil || !s.blocked[i] || reopened:
		case r.SameRoom && exists:
			p.blocked[same], r.Closed[same] = true, r.Closed[same] || s.owner[i] == 0
		case !r.SameRoom && s.owner[i] == 0:
			house = append(house, i)
		}
	}
	if affected {
		if err := s.planAudience(p, r); err != nil {
			return nil, err
		}
	}
	p.planHouseSeats(r, house)
	p.Blocked = marked(d.Plan, p.blocked)
	p.Idle = !affected && slices.Equal(p.Blocked, p.BlockedBefore)
	return p, nil
}

func slotOf(show *catalog.Show) booking.Slot {
	return booking.Slot{Screen: show.Screen, StartsAt: show.Start}
}

// worth ranks classes by the cinema's prices, since a show with one price for all still has better and worse seats.
func (s *Show) worth() map[string]int64 {
	worth := map[string]int64{}
	maps.Copy(worth, s.Prices)
	maps.Copy(worth, s.Cinema.Prices)
	return worth
}

// Audience returns the bookings that have seats, the earliest first. The caller must not change them.
func (s *Show) Audience() (audience []*booking.Booking, err error) {
	for _, number := range slices.Compact(slices.Sorted(slices.Values(s.owner))) {
		if number != 0 {
			// Going on gathers all the records that are wanted in one round.
			b, failure := s.Booking(booking.ID{Show: s.ID, Number: number})
			audience, err = append(audience, b), cmp.Or(err, failure)
		}
	}
	return audience, err
}

func (s *Show) planAudience(p *MovePlan, r reseat.Request) (err error) {
	if p.audience, err = s.Audience(); err != nil {
		return err
	}
	// Each booking's people are a stretch of some party's seats.
	type place struct{ party, first int }
	places, reseats := map[int64]place{}, make([]booking.Reseat, len(p.audience))
	for n, b := range p.audience {
		seats := s.describe(&reseats[n], b)
		at, joins := places[s.accompanied(b, seats)]
		if !joins {
			at.party, r.Parties = len(r.Parties), append(r.Parties, reseat.Party{})
		}
		party := &r.Parties[at.party]
		places[b.ID.Number] = place{at.party, len(party.Seats)}
		party.Seats = append(party.Seats, seats...)
		switch {
		case reseats[n].Admitted && r.SameRoom:
			party.Standing = reseat.Seated
		case b.Status == booking.Confirmed:
			party.Standing = max(party.Standing, reseat.Paid)
		}
	}
	outcomes := reseat.Plan(r)
	for n, b := range p.audience {
		at, change := places[b.ID.Number], reseats[n]
		o := outcomes[at.party]
		change.Unseated, change.Split, change.Downgraded = o.Seats == nil, o.Split, o.Downgraded
		if !change.Unseated {
			for _, i := range o.Seats[at.first:][:len(change.Before)] {
				change.Seats = append(change.Seats, r.To.Seats()[i].ID)
			}
		} else if change.Refund = b.Kept(); b.Status == booking.Confirmed {
			err = cmp.Or(s.lockAllowances(b), err)
		}
		if change.Harmed() || p.elsewhere() || !slices.Equal(change.Seats, change.Before) {
			p.Bookings = append(p.Bookings, change)
		}
	}
	return err
}

func (p *MovePlan) rescheduled() bool { return !p.From.StartsAt.Equal(p.To.StartsAt) }
func (p *MovePlan) elsewhere() bool   { return p.rescheduled() || p.From.Screen != p.To.Screen }

// describe fills in how a booking stands, and returns the positions of its seats in the order of its lines.
func (s *Show) describe(r *booking.Reseat, b *booking.Booking) (seats []int) {
	r.Booking, r.Status, r.Contact, r.Reserved = b.ID, b.Status, b.Contact, reservation(b) != nil
	for _, line := range liveTickets(b) {
		i, _ := s.Plan.Find(line.Seat)
		seats, r.Before = append(seats, i), append(r.Before, line.Seat)
		r.Wheelchair = r.Wheelchair || s.Plan.Seats()[i].Kind == catalog.Wheelchair
		r.Admitted = r.Admitted || !line.AdmittedAt.IsZero()
	}
	return seats
}

// accompanied returns the number of the same buyer's booking whose wheelchair space is beside one of b's companion seats, or 0.
func (s *Show) accompanied(b *booking.Booking, seats []int) int64 {
	plan := s.Plan.Seats()
	for _, seat := range seats {
		for _, i := range s.neighbours(seat) {
			if plan[seat].Kind != catalog.Companion || plan[i].Kind != catalog.Wheelchair || s.owner[i] == 0 || b.Status != booking.Confirmed {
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

// planHouseSeats blocks, in another room, as many of the seats that were kept back as the audience leaves room for.
func (p *MovePlan) planHouseSeats(r reseat.Request, house []int) {
	if house == nil {
		return
	}
	for _, b := range p.Bookings {
		for _, id := range b.Seats {
			i, _ := r.To.Find(id)
			r.Closed[i] = true
		}
	}
	for n, i := range house {
		if n == 0 || house[n-1] != i-1 {
			r.Parties = append(r.Parties, reseat.Party{})
		}
		last := &r.Parties[len(r.Parties)-1]
		last.Seats = append(last.Seats, i)
	}
	for _, o := range reseat.Plan(r) {
		for _, i := range o.Seats {
			p.blocked[i] = true
		}
	}
}
