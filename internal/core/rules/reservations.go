package rules

import (
	"cmp"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// IsReserved reports whether a booking is a hold whose buyer has promised to pay at the counter.
func IsReserved(b *booking.Booking) bool {
	return b.Status == booking.Pending && reservation(b.Payments) != nil
}

// Proofs says which of its addresses the public can prove, by signing in with it.
type Proofs struct{ Email, Phone bool }

// LimitReservation follows a decision in which a member of the public has made or changed a reservation.
// One keeps seats for days and costs nothing, so it needs somebody who answers for it, and has bounds of its own.
// Where there is any proof, that must be the buyer who asks, having signed in.
func (s *Show) LimitReservation(who Holder, before, after *booking.Booking, can Proofs) (*booking.Booking, error) {
	if before == nil || !IsReserved(before) {
		before = &booking.Booking{}
	}
	b := after.Clone()
	private.Of(b).Client = cmp.Or(private.Of(before).Client, who.Client)
	claims := s.reservationClaims(b)
	otherAccount, otherPhone := b.Account() != before.Account(), b.Phone != before.Phone
	if len(b.Seats) > len(before.Seats) || otherAccount || otherPhone {
		if err := checkContact(b, can); err != nil {
			return nil, err
		}
		if err := s.checkReservedAtShow(b, len(before.Seats)); err != nil {
			return nil, err
		}
		needsProof := can.Email && otherAccount || can.Phone && (otherAccount || otherPhone)
		if needsProof && who.Buyer != b.Account() && who.Buyer != names.PhoneRef(b.Phone) {
			return nil, can.signInFirst()
		}
		if err := s.checkReservedAcrossShows(b, claims); err != nil {
			return nil, err
		}
	}
	private.Of(b).Claims = slices.Concat(claims, slices.DeleteFunc(private.Of(b).Claims, isReservedSeats))
	return s.put(after, b), nil
}

func checkContact(b *booking.Booking, can Proofs) error {
	provable := can.Email && b.Email != "" || can.Phone && b.Phone != ""
	switch {
	case hasVerifiedAccount(b), provable:
	case can.Email && !can.Phone:
		return fault.New(fault.Invalid, "a reservation needs an email address")
	case can.Phone && !can.Email:
		return fault.New(fault.Invalid, "a reservation needs a mobile number")
	case b.Account() == "":
		return fault.New(fault.Invalid, "a reservation needs an email address or a phone number")
	}
	return nil
}

func (can Proofs) signInFirst() error {
	switch {
	case !can.Phone:
		return fault.New(fault.SignInRequired, "a reservation needs a confirmed email address: sign in with it first")
	case !can.Email:
		return fault.New(fault.SignInRequired, "a reservation needs a confirmed mobile number: sign in with it first")
	}
	return fault.New(fault.SignInRequired, "a reservation needs a confirmed email address or mobile number: sign in with it first")
}

// checkReservedAtShow keeps part of the room for those who pay, and part of the rest for other networks.
// A party from the waitlist may always reserve what it was offered, since the room is sold out.
func (s *Show) checkReservedAtShow(b *booking.Booking, had int) error {
	if b.Offered || len(b.Seats) <= had {
		return nil
	}
	var all, byClient int
	for _, other := range s.bookings {
		if other.ID == b.ID || !IsReserved(other) {
			continue
		}
		all += len(other.Seats)
		if private.Of(other).Client == private.Of(b).Client {
			byClient += len(other.Seats)
		}
	}
	share := max(s.Cinema.MaxSeats, int(cmp.Or(s.Cinema.ReservedShare, 50).Of(int64(len(s.taken)))))
	perClient := cmp.Or(s.Cinema.ReservedPerAddress, max(s.Cinema.MaxSeats, share/2))
	switch {
	case all >= share:
		return s.cannotReserve("no more seats of this show can be reserved")
	case all+len(b.Seats) > share:
		return s.cannotReserve("only %d more of this show's seats can be reserved", share-all)
	case byClient+len(b.Seats) > perClient:
		return s.cannotReserve("too many seats of this show are reserved from your network")
	}
	return nil
}

// reservationClaims count b's seats at its cinema: first for its network, and then for each of its contacts.
func (s *Show) reservationClaims(b *booking.Booking) []private.Claim {
	claim := func(holder string, limit int) private.Claim {
		return private.Claim{Key: reservedSeatsKey(s.Cinema.ID, holder), Amount: int64(len(b.Seats)), Limit: int64(limit)}
	}
	claims := []private.Claim{claim(private.Of(b).Client, cmp.Or(s.Cinema.ReservedPerAddress, 4*s.Cinema.MaxSeats))}
	for _, contact := range []string{names.Mailbox(b.Account()), b.Phone} {
		if contact != "" {
			claims = append(claims, claim(contact, cmp.Or(s.Cinema.ReservedPerBuyer, 2*s.Cinema.MaxSeats)))
		}
	}
	return claims
}

func (s *Show) checkReservedAcrossShows(b *booking.Booking, claims []private.Claim) error {
	if err := s.lockClaims(claims); err != nil {
		return err
	}
	switch i := slices.IndexFunc(claims, func(c private.Claim) bool { return c.Amount > s.available(b.ID, c) }); {
	case i == 0:
		return s.cannotReserve("too many seats are reserved from your network")
	case i > 0:
		return s.cannotReserve("one buyer can have at most %d seats reserved, at all shows together", claims[i].Limit)
	}
	return nil
}

// cannotReserve promises no time, since reservations end whenever their buyers come to pay.
func (s *Show) cannotReserve(message string, args ...any) error {
	why := i18n.Message(message, args...)
	if slices.ContainsFunc(s.Cinema.Payments, func(name string) bool { return name != booking.Counter }) {
		return fault.New(fault.ReservationLimit, "%s: pay for these now, or buy them at the cinema", why)
	}
	return fault.New(fault.ReservationLimit, "%s: buy these at the cinema instead", why)
}
