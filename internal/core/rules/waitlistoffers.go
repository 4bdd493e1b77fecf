package rules

import (
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/private"
)

const (
	offerLifetime = 15 * time.Minute
	// offerCutoff is how long before the show offers stop.
	offerCutoff = 30 * time.Minute
)

// OffersEnd is when a show's waitlist closes.
func OffersEnd(show *catalog.Show) time.Time {
	return show.Start.Add(-max(offerCutoff, show.Start.Sub(show.SalesEnd())))
}

func (s *Show) offersOver() bool { return s.Cancelled() || !s.now.Before(OffersEnd(s.Show)) }

// makeOffers gives each waiting party that fits a hold, the earliest first. It follows whatever
// frees seats, within the same commit, so the public never sees a seat that a party could have had.
func (s *Show) makeOffers() {
	if !s.vacancy || len(s.waiting) == 0 || s.offersOver() || s.Visibility == catalog.CounterOnly || s.checkOnSale(Holder{}) != nil {
		return
	}
	// Seats only get scarcer in here, so a wish that does not fit is tried once.
	type wish struct {
		count, wheelchairs int
		class, channel     string
	}
	unmet := map[wish]bool{}
	for _, p := range slices.Clone(s.waiting) {
		if w := (wish{p.Count, p.Wheelchairs, p.Class, p.Channel}); p.Count <= len(s.taken)-s.takenCount && !unmet[w] {
			unmet[w] = !s.tryOffer(p)
		}
	}
	// A policy that has failed may work next time, and the party must then be ahead of the public again.
	s.vacancy = s.journal.OfferErr != nil
}

// tryOffer reports whether the party got a hold. A policy's failure costs nobody else their command.
func (s *Show) tryOffer(p *booking.Party) bool {
	// An offer changes nothing until all that can fail is behind it, so there is nothing to undo.
	_, err := CatchPanic(func() (any, error) { return nil, s.offer(p) })
	if err != nil && fault.CodeOf(err) == "" {
		s.journal.OfferErr, s.vacancy = err, true
	}
	return err == nil
}

func (s *Show) offer(p *booking.Party) error {
	seats, err := s.pickThrough(p.Channel, 0, true, func() ([]int, error) { return s.seatsFor(p) })
	if err != nil {
		return err
	}
	who := Holder{Buyer: p.Buyer, Client: private.Of(p).Client}.continuing(p)
	b := s.newHold(p.ID, who, offerLifetime)
	b.Contact, b.Offered = p.Contact, true
	if err := s.fill(b, seats, &booking.Request{}, who); err != nil {
		return err
	}
	s.put(nil, b)
	s.emit(b, booking.EventHeld, booking.EventDetails{Seats: b.Seats})
	offered := *p
	offered.Status, private.Of(&offered).Client = booking.PartyOffered, ""
	event := s.putParty(p, &offered, booking.EventWaitlistOffered)
	event.After, event.Booking, event.Seats = b, b.ID, b.Seats
	return nil
}

func (s *Show) seatsFor(p *booking.Party) ([]int, error) {
	if s.Unreserved() { // a wish for a class is from before the show was
		return s.pickPlaces(&booking.Request{Count: p.Count, Wheelchairs: p.Wheelchairs}, Holder{}, 0)
	}
	return s.allocate(requestFor(p), s.taken)
}

func requestFor(p *booking.Party) *booking.Request {
	return &booking.Request{Count: p.Count, Class: p.Class, Wheelchairs: p.Wheelchairs}
}
