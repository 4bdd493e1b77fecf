package rules

import (
	"slices"
	"sync"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/pricing"
)

// Snapshot is a show's seats at one version. It never changes, and all who read that version share it.
type Snapshot struct {
	Show *catalog.Show
	Head
	// Status has an entry for each seat of the plan.
	Status []booking.SeatStatus
	Taken  int

	// usual is the type that the public gets by default, and so the one that the map is priced for.
	usual          catalog.TicketType
	usualAtCounter catalog.TicketType
	prices         pricing.Prices
	renderings     sync.Map
	// views has the same version as each channel sees it, while seats are kept for any.
	views map[string]*Snapshot
}

// Snapshot returns the seats as they stand, for the public. See [Snapshot.For].
func (s *Show) Snapshot() *Snapshot {
	if s.snapshot == nil {
		s.snapshot = s.addViews(s.newSnapshot())
	}
	return s.snapshot
}

func (s *Show) newSnapshot() *Snapshot {
	snapshot := &Snapshot{
		Show: s.Show, Head: s.Head, Status: slices.Clone(s.status), Taken: s.takenCount, prices: s.policies.Prices,
	}
	snapshot.usual, snapshot.usualAtCounter = s.usualType(Holder{}), s.usualType(Holder{Staff: true})
	if s.Cancelled() {
		for i, taken := range s.taken {
			if !taken {
				snapshot.Status[i] = booking.Blocked
			}
		}
	}
	return snapshot
}

func (s *Show) usualType(who Holder) catalog.TicketType {
	usual, err := s.defaultTicketType(who, nil, nil)
	if err != nil { // nothing can be bought, and staff still want a map
		return s.Cinema.TicketTypes[0]
	}
	return usual
}

// Rendered returns the snapshot in a named form, which is made once for all of its readers.
func (s *Snapshot) Rendered(form string, render func() ([]byte, error)) ([]byte, error) {
	once, _ := s.renderings.LoadOrStore(form, sync.OnceValues(func() ([]byte, error) { return CatchPanic(render) }))
	return once.(func() ([]byte, error))()
}

// Map prices the seats. That is left to the reader, so that it never holds up a sale.
func (s *Snapshot) Map() *booking.SeatMap {
	plan := s.Show.Plan.Seats()
	m := &booking.SeatMap{Show: s.Show.ID, Version: s.Version, Currency: s.Show.Cinema.Currency, TaxAdded: s.Show.Cinema.AddsTax()}
	if s.Show.Unreserved() {
		m.Seats, m.Places = []booking.Seat{}, s.Places()
		return m
	}
	m.Seats = make([]booking.Seat, len(plan))
	for i := range plan {
		m.Seats[i] = booking.Seat{Seat: plan[i], Price: s.Price(i, s.usual), Status: s.Status[i]}
	}
	return m
}

// Places counts the places of an unreserved show.
func (s *Snapshot) Places() *booking.Places {
	places := &booking.Places{Price: s.Price(0, s.usual)}
	for i, status := range s.Status {
		counts := &places.PlaceCounts
		if s.Show.Plan.Seats()[i].Kind == catalog.Wheelchair {
			counts = &places.WheelchairSpaces
		}
		counts.Capacity++
		switch status {
		case booking.Available:
			counts.Available++
		case booking.Held:
			counts.Held++
		case booking.Booked:
			counts.Booked++
		case booking.Blocked:
			counts.Blocked++
		}
	}
	return places
}

// Price is what a ticket for the seat at a position in the plan would cost.
func (s *Snapshot) Price(seat int, kind catalog.TicketType) int64 {
	return s.prices.Price(ticket(s.Show, seat, kind, s.Taken, Holder{}))
}

// CounterPrice is what the counter asks by default for the seat at a position in the plan.
func (s *Snapshot) CounterPrice(seat int) int64 {
	return s.prices.Price(ticket(s.Show, seat, s.usualAtCounter, s.Taken, Holder{Staff: true}))
}

// Stock is the seats that a queue can hope for. Wheelchair spaces and companion seats are not among
// them, or one that stayed free would keep thousands waiting. Nor are offers to the waitlist, which pass on to
// the waitlist, or reservations for the counter, which can last for days.
type Stock struct{ Free, Held int }

// SoldOut reports whether no such seat is free, and no hold can give one back.
func (s Stock) SoldOut() bool { return s == Stock{} }

// Stock counts the seats as they stand.
func (s *Show) Stock() (stock Stock) {
	kept := s.keptFrom(catalog.OnlineChannel)
	s.withhold(kept)
	defer s.restore(kept)
	seats := s.Plan.Seats()
	for i, status := range s.status {
		switch {
		case seats[i].Kind != catalog.Standard:
		case status == booking.Available:
			stock.Free++
		case status == booking.Held && s.mayComeBack(s.bookings[s.owner[i]]):
			stock.Held++
		}
	}
	return stock
}

func (s *Show) mayComeBack(hold *booking.Booking) bool {
	return !hold.Offered && hold.ExpiresAt.Sub(hold.CreatedAt) <= s.Cinema.MaxHold
}

// Selling reports whether the show takes holds now.
func (s *Show) Selling() bool { return s.checkOnSale(Holder{}) == nil }
