// Package rules decides every change to a show's seats, bookings and payments. Package money works out the amounts.
//
// It is pure: a show's state, a command and a time go in; changes, events and an answer come out.
// A rule edits a copy of a booking and hands it to put, which writes it into the show's journal.
// The engine then either stores the journal or undoes it.
package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/pricing"
	"github.com/usher-cinema/usher/seating"
)

// Policies are the parts of the rules that an embedding program can replace.
type Policies struct {
	Prices    pricing.Prices
	Discounts pricing.Discounts
	Refunds   pricing.Refunds
	Allocator seating.Allocator
	// Minimum is the least that all of a cinema's providers take, and 0 if it has none. It is Usher's own.
	Minimum func(*catalog.Cinema) int64
}

// WithDefaults returns p with the standard policy in each empty place.
func (p Policies) WithDefaults() Policies {
	if p.Minimum == nil {
		p.Minimum = func(*catalog.Cinema) int64 { return 0 }
	}
	return Policies{
		Minimum:   p.Minimum,
		Prices:    cmp.Or[pricing.Prices](p.Prices, pricing.Standard{}),
		Discounts: cmp.Or[pricing.Discounts](p.Discounts, pricing.Standard{}),
		Refunds:   cmp.Or[pricing.Refunds](p.Refunds, pricing.Standard{}),
		Allocator: cmp.Or[seating.Allocator](p.Allocator, seating.Best{}),
	}
}

// Head is the part of a show's state that tells whether a copy of it is current.
type Head struct {
	// Version is the number of the last event or revision.
	Version int64
	// Revised is the version at which the catalog last changed the show.
	Revised int64
	// Clock is the time of the last change.
	Clock       time.Time
	CancelledAt time.Time
}

// Cancelled reports whether the cinema has cancelled the show.
func (h Head) Cancelled() bool { return !h.CancelledAt.IsZero() }

// Same reports whether two heads end the same history. The clock tells apart two that
// have the same version, as they can after a database has gone back to an earlier state.
func (h Head) Same(other Head) bool { return h.Version == other.Version && h.Clock.Equal(other.Clock) }

// Show is one show's state in memory: who has each seat, the holds, and recent idempotency keys.
// Other bookings are fetched when a command names them. A Show is for one goroutine at a time.
type Show struct {
	*catalog.Show
	Head
	policies Policies

	// These three have an entry for each seat of the plan.
	owner  []int64
	taken  []bool
	status []booking.SeatStatus

	// blocked is nil, or has an entry for each seat. A blocked seat counts as taken.
	blocked    []bool
	takenCount int
	// waiting is the waitlist, the earliest first. vacancy is set if a party may fit that did not before.
	waiting []*booking.Party
	vacancy bool
	// bookings has every hold, and other bookings for as long as the journal has them.
	// A booking is never altered once it is here.
	bookings map[int64]*booking.Booking
	earliest earliestDeadline
	receipts map[Key]Receipt
	// passes has the numbers of the bookings that count against each waiting-room pass, by its digest.
	passes   map[string][]int64
	snapshot *Snapshot

	// These last from Begin until the journal is kept or undone.
	now            time.Time
	storedDeadline time.Time
	records        *Records
	journal        Journal
}

// NewShow returns the state of a show with no sales.
func NewShow(show *catalog.Show, policies Policies) *Show {
	seats := len(show.Plan.Seats())
	return &Show{
		Show:     show,
		policies: policies,
		owner:    make([]int64, seats),
		taken:    make([]bool, seats),
		status:   slices.Repeat([]booking.SeatStatus{booking.Available}, seats),
		bookings: map[int64]*booking.Booking{},
		receipts: map[Key]Receipt{},
		passes:   map[string][]int64{},
	}
}

// Update is what the database knows of a show beyond some version.
type Update struct {
	Head Head
	// Owners gives the booking number of every taken seat. Only a first load has it.
	Owners map[string]int64
	// Bookings are the holds on a first load, and afterwards whatever has changed.
	Bookings []*booking.Booking
	// PassHolders are the bookings that count against a pass. Only a first load has them.
	PassHolders []*booking.Booking
	// Parties are those who wait on a first load, and afterwards those who have changed.
	Parties []*booking.Party
	// Blocked lists the seats that are off sale. Only a first load has it.
	Blocked  []string
	Receipts []Receipt
}

// CatchUp brings the state up to the database's. The journal must be empty.
func (s *Show) CatchUp(u Update) {
	changed := map[int64]bool{}
	for _, b := range u.Bookings {
		if hold := s.bookings[b.ID.Number]; hold != nil {
			s.vacate(hold)
			s.earliest.remove(hold)
			delete(s.bookings, b.ID.Number)
		} else if !b.CreatedAt.After(s.Clock) {
			changed[b.ID.Number] = true // only the seats say which it had
		}
	}
	for i := 0; i < len(s.owner) && len(changed) > 0; i++ {
		if changed[s.owner[i]] {
			s.setSeat(i, 0, booking.Available)
		}
	}
	s.Head, s.snapshot = u.Head, nil
	for seat, number := range u.Owners {
		if i, ok := s.Plan.Find(seat); ok {
			s.setSeat(i, number, booking.Booked)
		}
	}
	for _, b := range u.Bookings {
		s.occupy(b)
		s.earliest.add(b)
		s.indexPasses(b)
		if b.Status == booking.Pending {
			s.bookings[b.ID.Number] = b
		}
	}
	for _, b := range u.PassHolders {
		s.indexPasses(b)
	}
	for _, p := range u.Parties {
		s.setParty(p.ID, p)
	}
	if len(u.Blocked) > 0 {
		s.setBlocked(seatSet(s.Plan, u.Blocked))
	}
	s.vacancy = true
	for _, receipt := range u.Receipts {
		s.receipts[receipt.Key] = receipt
	}
}

func (s *Show) setSeat(i int, owner int64, status booking.SeatStatus) {
	if s.taken[i] {
		s.takenCount--
	}
	if owner == 0 && s.blocked != nil && s.blocked[i] {
		status = booking.Blocked
	}
	s.owner[i], s.taken[i], s.status[i] = owner, status != booking.Available, status
	if s.taken[i] {
		s.takenCount++
	}
}

func (s *Show) occupy(b *booking.Booking) {
	status := booking.Held
	if b.Status == booking.Confirmed {
		status = booking.Booked
	}
	for _, seat := range SeatsOf(b) {
		if i, ok := s.Plan.Find(seat); ok {
			s.setSeat(i, b.ID.Number, status)
		}
	}
}

// vacate frees only the seats that b still owns.
func (s *Show) vacate(b *booking.Booking) {
	for _, seat := range SeatsOf(b) {
		if i, ok := s.Plan.Find(seat); ok && s.owner[i] == b.ID.Number {
			s.setSeat(i, 0, booking.Available)
		}
	}
}

// SeatsOf returns the seats that a booking, which may be nil, keeps from others.
func SeatsOf(b *booking.Booking) []string {
	if b == nil || !b.Live() {
		return nil
	}
	return b.Seats
}

// Now is the time of the decision under way.
func (s *Show) Now() time.Time { return s.now }

// Taken is how many seats are held, booked or blocked.
func (s *Show) Taken() int { return s.takenCount }

// Together is the largest party that can still sit side by side.
func (s *Show) Together() int { return s.Plan.Together(s.taken) }

// Weight estimates the bytes that the state takes up.
func (s *Show) Weight() int {
	perSeat := 25
	if s.snapshot != nil {
		perSeat += 150 // the encoded seat map
	}
	return 2000 + 350*cap(s.journal.Events) + perSeat*len(s.owner) + 700*len(s.bookings) + 300*len(s.waiting) +
		70*(len(s.receipts)+len(s.passes))
}
