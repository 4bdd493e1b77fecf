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
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// InUse says why the cinema still needs to know whose a booking is, and is empty once it does not.
func InUse(b *booking.Booking, show *catalog.Show, showCancelled bool, now time.Time) string {
	ends := show.Cinema.Over(show.Start, show.Minutes)
	switch {
	case b.Status == booking.Pending && b.ExpiresAt.After(now):
		return i18n.Source.T("holds seats: release them, or wait until the hold ends")
	case b.Status != booking.Cancelled && b.AwaitsProvider() && ends.After(now):
		return i18n.Source.T("may have been paid for: wait until the payment provider has answered")
	case b.Status == booking.Confirmed && showCancelled:
		return i18n.Source.T("is about to be refunded: wait a moment")
	case b.Status == booking.Confirmed && ends.After(now):
		return i18n.Source.T("has valid tickets: cancel them, or wait until the show is over")
	case slices.ContainsFunc(b.Refunds, money.Unpaid):
		return i18n.Source.T("has a refund that is not yet paid")
	}
	return ""
}

// StillInUse refuses an erasure for a reason that [InUse] gave.
func StillInUse(id booking.ID, reason string) error {
	return fault.New(fault.StillInUse, "booking %s %s", id, WordInUse(reason))
}

// OrderStillInUse is [StillInUse] for [OrderInUse].
func OrderStillInUse(id booking.ID, reason string) error {
	return fault.New(fault.StillInUse, "order %s %s", id, WordInUse(reason))
}

// WordInUse is what [InUse] or [OrderInUse] gave in English, in any language.
func WordInUse(reason string) i18n.Text {
	return func(l *i18n.Language) string { return l.Translation(reason) }
}

// Erase removes a person from some of the show's bookings and parties, and skips those that no longer name them.
func (s *Show) Erase(who Person, bookings, parties []booking.ID) (err error) {
	// Going on after an error gathers all the records that are wanted in one round.
	for _, id := range bookings {
		err = cmp.Or(err, s.eraseBooking(who, id))
	}
	for _, id := range parties {
		err = cmp.Or(err, s.eraseParty(who, id))
	}
	return err
}

func (s *Show) eraseBooking(who Person, id booking.ID) error {
	b, err := s.Booking(id)
	if err != nil || !NamesPerson(b, who) {
		return err
	}
	_, err = s.ApplyTo(b, func(o *Order, b *booking.Booking) error {
		if o.Booking(b.ID) != nil {
			return o.Erase(who)
		}
		o.dropped = append(o.dropped, b.Clone()) // it has left the order, which may be another's by now
		return o.eraseBooking(who, o.dropped[len(o.dropped)-1])
	})
	return err
}

// OrderInUse is [InUse] for what an order has beside its bookings.
func OrderInUse(o *booking.Order, now time.Time) string {
	switch {
	case o.Unpaid() && OrderKeptUntil(o).After(now):
		return i18n.Source.T("is waiting to be paid for: release it, or wait until it lapses")
	case slices.ContainsFunc(o.Refunds, money.Unpaid):
		return i18n.Source.T("has a refund that is not yet paid")
	case slices.ContainsFunc(o.Payments, func(p booking.Payment) bool { return money.Invoiced(o, &p) > 0 }):
		return i18n.Source.T("has an invoice that is not yet paid")
	}
	return ""
}

// Erase removes a person from the order, as its buyer or as a gift card's recipient. It leaves the lines and the money as they are.
func (o *Order) Erase(who Person) error {
	theirs := BoughtBy(o.Order, who)
	changed := theirs
	for i, line := range o.Lines {
		if card := line.GiftCard; card != nil && (theirs || IsFor(card, who)) {
			o.Lines[i].GiftCard, changed = &booking.GiftCard{Code: card.Code, Amount: card.Amount}, true
		}
	}
	if changed {
		o.announce(EventNoted, booking.EventDetails{})
	}
	if !theirs {
		return nil
	}
	var err error
	for _, b := range o.Bookings {
		err = cmp.Or(err, o.eraseBooking(who, b)) // going on gathers all the allowances that are wanted
	}
	if reason := OrderInUse(o.Order, o.home.now); reason != "" {
		err = cmp.Or(err, OrderStillInUse(o.ID, reason))
	}
	o.Contact, o.Business, o.Metadata = booking.Contact{}, nil, nil
	if !Apart(who, o.Buyer) {
		o.Buyer = ""
	}
	for i := range o.Payments {
		o.Payments[i].URL, private.Of(&o.Payments[i]).ReturnURL = "", ""
	}
	return err
}

// eraseBooking takes the booking's points and its use of a coupon by this buyer from their account too, since their keys spell it.
func (o *Order) eraseBooking(who Person, b *booking.Booking) error {
	show := o.ShowOf(b)
	if reason := InUse(b, show.Show, show.Cancelled(), show.now); reason != "" {
		return StillInUse(b.ID, reason)
	}
	if !Apart(who, b.Buyer) {
		claims := slices.Clone(private.Of(b).Claims)
		if b.Loyalty > 0 {
			claims = append(claims, private.Claim{Key: PointsKey(b.Currency, b.Account())})
		}
		if err := show.lockClaims(claims); err != nil {
			return err
		}
		b.Buyer, b.Loyalty = "", 0
		private.Of(b).Claims = keepClaims(private.Of(b).Claims, func(c private.Claim) bool { return !isPersonal(c) })
	}
	b.Contact, b.Business, b.Metadata = booking.Contact{}, nil, nil
	o.emit(b, booking.EventErased, booking.EventDetails{})
	return nil
}

func (s *Show) eraseParty(who Person, id booking.ID) error {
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
