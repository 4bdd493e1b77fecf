package rules

import (
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
)

const (
	offerLasts = 15 * time.Minute
	// lastOffer is how long before the show offers stop.
	lastOffer = 30 * time.Minute
)

func (s *Show) offersOpen() bool { return s.onSale() == nil && s.now.Before(s.Start.Add(-lastOffer)) }

// makeOffers gives each waiting party that fits a hold, the earliest first. It follows whatever
// frees seats, within the same commit, so the public never sees a seat that a party could have had.
func (s *Show) makeOffers() {
	if !s.vacancy || len(s.waiting) == 0 || !s.offersOpen() {
		return
	}
	// Seats only get scarcer in here, so a wish that does not fit is tried once.
	unmet := map[booking.Wish]bool{}
	for _, p := range slices.Clone(s.waiting) {
		wish := booking.Wish{Count: p.Count, Class: p.Class, Wheelchairs: p.Wheelchairs}
		if p.Count > len(s.taken)-s.takenCount || unmet[wish] {
			continue
		}
		mark := s.Mark()
		if _, err := s.contain(func(*Show) (*booking.Booking, error) { return nil, s.offer(p) }); err != nil {
			s.Undo(mark)
			if unmet[wish] = true; fault.CodeOf(err) == "" {
				s.journal.Trouble = err
			}
		}
	}
	s.vacancy = false
}

func (s *Show) offer(p *booking.Party) error {
	seats, err := s.allocate(requestFor(p), s.taken)
	if err != nil {
		return err
	}
	b := s.newHold(p.ID, Holder{Buyer: p.Buyer, Client: p.Client}, offerLasts)
	b.Contact, b.Offered = p.Contact, true
	if err := s.fill(b, seats, &booking.Request{}); err != nil {
		return err
	}
	s.put(nil, b)
	s.emit(b, booking.EventHeld, booking.EventDetails{Seats: b.Seats})
	offered := *p
	offered.Status, offered.Client = booking.PartyOffered, ""
	event := s.putParty(p, &offered, booking.EventWaitlistOffered)
	event.After, event.Booking, event.Seats = b, b.ID, b.Seats
	return nil
}

func requestFor(p *booking.Party) *booking.Request {
	return &booking.Request{Count: p.Count, Class: p.Class, Wheelchairs: p.Wheelchairs}
}
