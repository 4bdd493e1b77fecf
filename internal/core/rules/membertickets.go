package rules

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

func isMembersTicket(l booking.Line) bool { return l.Requires != "" }

// checkMembership refuses a ticket type whose membership the buyer does not have on the show's day.
func (s *Show) checkMembership(kind *catalog.TicketType, who Holder) error {
	if kind.Requires == "" {
		return nil
	}
	_, err := s.termsFor(who.Buyer, kind.Requires, false)
	return err
}

// termsFor returns a buyer's terms of a membership that are good for the show, or why there is none.
// With anyDay they need not cover its day, since the cinema has moved it.
func (s *Show) termsFor(buyer, name string, anyDay bool) (good []*Membership, err error) {
	terms, err := s.membershipsOf(buyer)
	if err != nil {
		return nil, err
	}
	day := s.Cinema.BusinessDay(s.Start)
	var latest *Membership
	for _, m := range terms {
		switch {
		case m.Ended() || !m.HoldsAt(s.Cinema, name):
		case anyDay || m.Covers(day):
			good = append(good, m)
		default:
			latest = m
		}
	}

	switch {
	case good != nil:
		return good, nil
	case names.IsGuestRef(buyer):
		return nil, fault.New(fault.MembershipRequired, "these tickets need the membership %s: sign in if you have it", i18n.Own(name)).
			Because(fault.SignInRequired)
	case latest == nil:
		return nil, fault.New(fault.MembershipRequired, "these tickets need the membership %s", i18n.Own(name))
	}
	return nil, fault.New(fault.MembershipRequired, "the membership %s is good for shows from %s until %s, and this one is on %s",
		i18n.Own(name), i18n.Time(latest.From, "2 Jan 2006"), i18n.Time(latest.Until, "2 Jan 2006"), i18n.Time(day, "2 Jan 2006"))
}

// useMemberships checks a hold's tickets for members, and claims those that count.
// The uses of the lines that an exchange gives back are handed on, and need no claim until it is complete.
func (s *Show) useMemberships(b *booking.Booking, given []*booking.Line) error {
	if !slices.ContainsFunc(b.Lines, isMembersTicket) {
		return nil
	}
	var spare []string
	for _, line := range given {
		spare = append(spare, line.Uses)
	}
	for i := range b.Lines {
		line := &b.Lines[i]
		if !isMembersTicket(*line) {
			continue
		}
		terms, err := s.termsFor(b.Buyer, line.Requires, b.Moves != nil)
		if err != nil {
			return err
		}
		line.Uses = ""
		handedOn := slices.IndexFunc(terms, func(m *Membership) bool { return slices.Contains(spare, m.ID) })
		switch {
		case !s.counts(line, terms):
		case handedOn >= 0:
			line.Uses = terms[handedOn].ID
			spare[slices.Index(spare, line.Uses)] = ""
		default:
			if err := s.claimUse(b, line, terms); err != nil {
				return err
			}
		}
	}
	return nil
}

// counts reports whether a ticket uses up one of a number. A term keeps the number that it was sold with.
func (s *Show) counts(line *booking.Line, terms []*Membership) bool {
	scheme := cmp.Or(s.Cinema.Membership(line.Requires), &catalog.Membership{})
	limited := scheme.Tickets > 0 || !slices.ContainsFunc(terms, func(m *Membership) bool { return m.Tickets == 0 })
	return limited && scheme.CountsType(line.Name)
}

// claimUse takes a ticket from the earliest term that has one left.
func (s *Show) claimUse(b *booking.Booking, line *booking.Line, terms []*Membership) error {
	own := private.Of(b)
	var left int64
	for _, m := range terms {
		claim := private.Claim{Key: PassKey(m.ID), Limit: m.Tickets}
		if m.Tickets == 0 {
			continue
		}
		if err := s.lockClaims([]private.Claim{claim}); err != nil {
			return err
		}
		available := s.available(b.ID, claim)
		if available <= claimed(own.Claims, claim.Key) {
			left += max(0, available)
			continue
		}
		n := slices.IndexFunc(own.Claims, func(c private.Claim) bool { return c.Key == claim.Key })
		if n < 0 {
			n = len(own.Claims)
			addClaim(b, claim)
		}
		own.Claims[n].Amount++
		line.Uses = m.ID
		return nil
	}
	return passUsedUp(line.Requires, left)
}

func passUsedUp(name string, left int64) error {
	if left <= 0 {
		return fault.New(fault.MembershipRequired, "the membership %s has no tickets left", i18n.Own(name))
	}
	return fault.New(fault.MembershipRequired, "%s",
		i18n.Plural(left, "the membership %s has only %d ticket left", "the membership %s has only %d tickets left", i18n.Own(name), left))
}

// passOf names the membership that one of b's claims is on.
func passOf(b *booking.Booking, claim private.Claim) string {
	i := slices.IndexFunc(b.Lines, func(l booking.Line) bool { return PassKey(l.Uses) == claim.Key })
	return b.Lines[i].Requires
}

// countUses makes a confirmed booking's claims on passes those of the tickets that it still has.
func countUses(b *booking.Booking) {
	own := private.Of(b)
	own.Claims = keepClaims(own.Claims, func(c private.Claim) bool { return !isPassUse(c) })
	for _, line := range b.Lines {
		if line.Uses == "" || line.Cancelled {
			continue
		}
		key := PassKey(line.Uses)
		if n := slices.IndexFunc(own.Claims, func(c private.Claim) bool { return c.Key == key }); n >= 0 {
			own.Claims[n].Amount++
		} else {
			addClaim(b, private.Claim{Key: key, Amount: 1})
		}
	}
}

// wantMembers asks for the memberships that the order buys or relies on, before any allowance is locked.
func (o *Order) wantMembers() (err error) {
	if slices.ContainsFunc(o.Lines, func(l booking.Line) bool { return l.Term != nil }) {
		err = o.home.lockClaims([]private.Claim{{Key: AllPasses}})
	}
	if SoldMemberships(o.Order) != nil {
		_, wanted := o.home.membershipsOf(o.Account())
		err = cmp.Or(err, wanted)
	}
	for _, b := range o.Bookings {
		if b.Live() && slices.ContainsFunc(b.Lines, isMembersTicket) {
			_, wanted := o.home.membershipsOf(b.Buyer)
			err = cmp.Or(err, wanted)
		}
	}
	return err
}

// recheckMemberships refuses a hold whose membership has ended since it was made.
func (s *Show) recheckMemberships(hold *booking.Booking) error {
	for _, line := range hold.Lines {
		if !isMembersTicket(line) {
			continue
		}
		terms, err := s.termsFor(hold.Buyer, line.Requires, hold.Moves != nil)
		if err != nil {
			return err
		}
		if line.Uses != "" && !slices.ContainsFunc(terms, func(m *Membership) bool { return m.ID == line.Uses }) {
			return fault.New(fault.MembershipRequired, "the membership %s that these tickets use has ended: choose them again", i18n.Own(line.Requires))
		}
	}
	return nil
}

// booksEarly reports whether a membership lets somebody buy although the show's sale has not opened.
func (s *Show) booksEarly(who Holder) (bool, error) {
	for i := range s.Cinema.Memberships {
		scheme := &s.Cinema.Memberships[i]
		if s.now.Before(s.SalesStart.Add(-scheme.EarlyBooking())) {
			continue
		}
		if _, err := s.termsFor(who.Buyer, scheme.Name, false); !errors.Is(err, fault.MembershipRequired) {
			return err == nil, err
		}
	}
	return false, nil
}

// MembersStart is when the first members can buy for a show whose sale opens at a set time.
func MembersStart(show *catalog.Show) time.Time {
	var early time.Duration
	for _, m := range show.Cinema.Memberships {
		early = max(early, m.EarlyBooking())
	}
	return show.SalesStart.Add(-early)
}

// OnSaleTo returns why somebody cannot take seats of the show now, if they cannot.
func (s *Show) OnSaleTo(who Holder) error { return s.checkOnSale(who) }

// checkOpenToAll refuses a waitlist where only members can buy, since an offer is made without looking anything up.
func (s *Show) checkOpenToAll() error {
	if _, err := s.defaultTicketType(Holder{}, nil, nil); errors.Is(err, fault.MembershipRequired) {
		return fault.New(fault.MembershipRequired, "all tickets for this show need a membership, so it has no waitlist")
	}
	return nil
}
