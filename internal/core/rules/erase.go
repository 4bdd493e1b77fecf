package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
)

// InUse says why the cinema still needs to know whose a booking is, and is empty once it does not.
func InUse(b *booking.Booking, show *catalog.Show, showCancelled bool, now time.Time) string {
	ends := show.Cinema.Over(show.Start, show.Minutes)
	switch {
	case b.Status == booking.Pending && b.ExpiresAt.After(now):
		return "holds seats: release them, or wait until the hold ends"
	case b.Status != booking.Cancelled && b.AwaitsProvider() && ends.After(now):
		return "may have been paid for: wait until the payment provider has answered"
	case b.Status == booking.Confirmed && showCancelled:
		return "is about to be refunded: wait a moment"
	case b.Status == booking.Confirmed && ends.After(now):
		return "has valid tickets: cancel them, or wait until the show is over"
	case slices.ContainsFunc(b.Refunds, money.Unpaid):
		return "has a refund that is not yet paid"
	}
	return ""
}

// StillInUse refuses an erasure for a reason that [InUse] gave.
func StillInUse(id booking.ID, reason string) error {
	return fault.New(fault.StillInUse, "booking %s %s", id, reason)
}

// Erase removes a person from some of the show's bookings and parties, and skips those that no longer name them.
func (s *Show) Erase(who booking.Person, bookings, parties []booking.ID) (err error) {
	// Going on after an error gathers all the records that are wanted in one round.
	for _, id := range bookings {
		err = cmp.Or(err, s.eraseBooking(who, id))
	}
	for _, id := range parties {
		err = cmp.Or(err, s.eraseParty(who, id))
	}
	return err
}

// eraseBooking leaves the lines and the money as they are. The booking's points and its use of
// a coupon by this buyer go from their account with it, since their keys spell the account.
func (s *Show) eraseBooking(who booking.Person, id booking.ID) error {
	before, err := s.Booking(id)
	if err != nil || !NamesPerson(before, who) {
		return err
	}
	if reason := InUse(before, s.Show, s.Cancelled(), s.now); reason != "" {
		return StillInUse(id, reason)
	}
	b := before.Clone()
	b.Contact = booking.Contact{}
	for i := range b.Payments {
		b.Payments[i].URL, private.Of(&b.Payments[i]).ReturnURL = "", ""
	}
	if !Apart(who, b.Buyer) {
		claims := slices.Clone(private.Of(before).Claims)
		if before.Loyalty > 0 {
			claims = append(claims, private.Claim{Key: PointsKey(b.Currency, before.Account())})
		}
		if err := s.lockClaims(claims); err != nil {
			return err
		}
		b.Buyer, b.Loyalty = "", 0
		private.Of(b).Claims = keepClaims(private.Of(b).Claims, func(c private.Claim) bool { return !isPersonal(c) })
	}
	s.emit(b, booking.EventErased, booking.EventDetails{})
	s.put(before, b)
	return nil
}

func (s *Show) eraseParty(who booking.Person, id booking.ID) error {
	before, err := s.Party(id)
	if fault.CodeOf(err) == fault.NotFound {
		return nil // pruned since the search
	}
	if err != nil || !namedBy(who, before.Buyer, before.Contact) {
		return err
	}
	p := *before
	switch p.Status {
	case booking.PartyWaiting:
		p.Status = booking.PartyLeft
	case booking.PartyOffered: // perhaps only since the search, which then did not see its booking
		if err := s.eraseBooking(who, id); err != nil {
			return err
		}
	}
	p.Contact, private.Of(&p).Client = booking.Contact{}, ""
	if !Apart(who, p.Buyer) {
		p.Buyer = ""
	}
	s.putParty(before, &p, booking.EventWaitlistErased)
	return nil
}
