// Package rules decides every change to seats, bookings, orders and payments. Package money works out the amounts.
//
// It is pure: a show's state, a command and a time go in; changes, events and an answer come out.
// A rule edits a copy of a booking or of an [Order], and writes it into the journal of a [Stream].
// The engine then either stores the journal or undoes it.
package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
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
	// NewCode makes the code of a gift card.
	NewCode func() string
}

// WithDefaults returns p with the standard policy in each empty place.
func (p Policies) WithDefaults() Policies {
	if p.Minimum == nil {
		p.Minimum = func(*catalog.Cinema) int64 { return 0 }
	}
	if p.NewCode == nil {
		p.NewCode = NewCardCode
	}
	return Policies{
		NewCode:   p.NewCode,
		Minimum:   p.Minimum,
		Prices:    cmp.Or[pricing.Prices](p.Prices, pricing.Standard{}),
		Discounts: cmp.Or[pricing.Discounts](p.Discounts, pricing.Standard{}),
		Refunds:   cmp.Or[pricing.Refunds](p.Refunds, pricing.Standard{}),
		Allocator: cmp.Or[seating.Allocator](p.Allocator, seating.Best{}),
	}
}

// Show is one show's state in memory: who has each seat, the holds and the waitlist.
// Other bookings are fetched when a command names them. A Show is for one goroutine at a time.
type Show struct {
	*catalog.Show
	Stream

	// These three have an entry for each seat of the plan.
	owner  []int64
	taken  []bool
	status []booking.SeatStatus

	// blocked is nil, or has an entry for each seat. A blocked seat counts as taken.
	blocked    []bool
	takenCount int
	// firstFree spares an unreserved show a search: no ordinary place before it is free.
	firstFree int
	// waiting is the waitlist, the earliest first. vacancy is set if a party may fit that did not before.
	waiting []*booking.Party
	vacancy bool
	// bookings has every hold, and other bookings for as long as the journal has them.
	// A booking is never altered once it is here.
	bookings map[int64]*booking.Booking
	earliest earliestDeadline
	// held counts the seats on hold by buyer, and by network address.
	held map[string]int
	// passes has the numbers of the bookings that count against each waiting-room pass, by its digest.
	passes   map[string][]int64
	snapshot *Snapshot
	// channels has that of each live booking, and allocated their terms for the show as it is in allocatedFor.
	channels     map[int64]string
	allocated    []allocation
	allocatedFor *catalog.Show

	// limitedCoupon is the last code that needed one allowance. That is asked for with the code, which saves a round trip.
	limitedCoupon string
	// storedDeadline is NextDeadline as it was at Begin.
	storedDeadline time.Time
}

// NewShow returns the state of a show with no sales.
func NewShow(show *catalog.Show, policies Policies) *Show {
	seats := len(show.Plan.Seats())
	s := &Show{
		Show:     show,
		Stream:   *NewStream(show.ID, show.Cinema, policies),
		owner:    make([]int64, seats),
		taken:    make([]bool, seats),
		status:   slices.Repeat([]booking.SeatStatus{booking.Available}, seats),
		bookings: map[int64]*booking.Booking{},
		held:     map[string]int{},
		passes:   map[string][]int64{},
	}
	s.show = s
	return s
}

// Update is what the database knows of a stream beyond some version.
type Update struct {
	Head Head
	// Owners gives the booking number of every taken seat. Only a first load has it.
	Owners map[string]int64
	// Bookings are the holds on a first load, with the confirmed ones where channels have terms, and afterwards whatever has changed.
	Bookings []*booking.Booking
	// PassHolders are the bookings that count against a pass. Only a first load has them.
	PassHolders []*booking.Booking
	// Parties are those who wait on a first load, and afterwards those who have changed.
	Parties []*booking.Party
	// Blocked lists the seats that are off sale. Only a first load has it.
	Blocked  []string
	Receipts []Receipt
}

func (s *Show) catchUp(u Update) {
	changed := map[int64]bool{}
	for _, b := range u.Bookings {
		if hold := s.bookings[b.ID.Number]; hold != nil {
			s.vacate(hold)
			s.earliest.remove(hold)
			s.countHeld(hold, -1)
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
	s.snapshot = nil
	for seat, number := range u.Owners {
		if i, ok := s.Plan.Find(seat); ok {
			s.setSeat(i, number, booking.Booked)
		}
	}
	for _, b := range u.Bookings {
		s.occupy(b)
		s.earliest.add(b)
		s.countHeld(b, 1)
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
	} else {
		s.firstFree = min(s.firstFree, i)
	}
}

func (s *Show) occupy(b *booking.Booking) {
	s.noteChannel(b)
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

// SeatsOf returns the seats or places that a booking, which may be nil, keeps from others.
func SeatsOf(b *booking.Booking) []string {
	if b == nil || !b.Live() {
		return nil
	}
	if private.Of(b).Places != nil {
		return placesOf(b)
	}
	return b.Seats
}

// Taken is how many seats are held, booked or blocked.
func (s *Show) Taken() int { return s.takenCount }

// Together is the largest party that can still sit side by side.
func (s *Show) Together() int {
	if s.Unreserved() {
		ordinary, _ := s.freePlaces()
		return ordinary
	}
	return s.Plan.Together(s.taken)
}

func (s *Show) weight() int {
	perSeat := 25
	if s.snapshot != nil {
		perSeat += 150 // the encoded seat map
	}
	return perSeat*len(s.owner) + 1400*len(s.bookings) + 300*len(s.waiting) + 70*(len(s.passes)+len(s.channels))
}
