package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

const maxWaiting = 10_000

// PartyChange replaces one party. Before is nil for a new one.
//
// Only waiting, offered and left are stored. An offer is the booking with the party's
// own id, and what became of it is read from there, so a used one can never revive.
type PartyChange struct{ Before, After *booking.Party }

// NoParty is the error for a waitlist entry that does not exist, or that is somebody else's.
func NoParty(id booking.ID) error {
	return fault.New(fault.NotFound, "there is no waitlist entry %s", id)
}

// Join puts a party at the end of the waitlist. If it fits as things stand, it has its offer at once.
// A member of the public is then refused instead, or joining would be a way round the waiting room.
func (s *Show) Join(who Holder, wish booking.Wish) (booking.ID, error) {
	p := &booking.Party{ID: s.nextID(), Show: s.ID, Status: booking.PartyWaiting, Wish: wish, Buyer: who.Buyer, CreatedAt: s.now}
	p.Channel, private.Of(p).Client, private.Of(p).Source = who.Source.Channel(false, who.Client == ""), who.Client, string(who.Source)
	if err := s.checkOnSale(Holder{}); err != nil {
		return p.ID, err
	}
	if err := cmp.Or(s.checkOpenToAll(), s.checkSoldThrough(p.Channel), s.checkWish(p)); err != nil {
		return p.ID, err
	}
	switch {
	case s.offersOver():
		return p.ID, fault.New(fault.SalesClosed, "it is too close to the show to join its waitlist")
	case len(s.waiting) >= maxWaiting:
		return p.ID, fault.New(fault.WaitlistFull, "the waitlist for this show is full")
	case p.Buyer != "" && slices.ContainsFunc(s.waiting, func(other *booking.Party) bool { return other.Buyer == p.Buyer && sameSource(p, other) }):
		return p.ID, fault.New(fault.AlreadyWaiting, "you are on this show's waitlist already")
	}
	if err := s.checkNotWaiting(p); err != nil {
		return p.ID, err
	}
	if err := s.checkHoldLimits(who, p.Count, 0, s.waiting); err != nil {
		return p.ID, err
	}
	s.putParty(nil, p, booking.EventWaitlistJoined)
	// No earlier party fits, or it would have had its offer.
	if s.tryOffer(p) && who.Client != "" {
		return p.ID, fault.New(fault.SeatsFree, "there are seats for your party now, so there is no need to wait")
	}
	return p.ID, nil
}

// sameSource is true of the parties that may be compared. A refusal must not tell a partner who waits through another.
func sameSource(a, b *booking.Party) bool { return private.Of(a).Source == private.Of(b).Source }

// checkNotWaiting refuses a contact that waits already, since anybody can become another buyer.
func (s *Show) checkNotWaiting(c *booking.Party) error {
	mailbox := func(email string) string { return names.Mailbox(names.EmailRef(email)) }
	own := mailbox(c.Email)
	for _, p := range s.waiting {
		switch {
		case !sameSource(c, p):
		case c.Email != "" && mailbox(p.Email) == own:
			return fault.New(fault.AlreadyWaiting, "this email address is on this show's waitlist already, and keeps the place that it has")
		case c.Phone != "" && p.Phone == c.Phone:
			return fault.New(fault.AlreadyWaiting, "this phone number is on this show's waitlist already, and keeps the place that it has")
		}
	}
	return nil
}

// checkWish normalises a party's wish, and refuses one that not even the empty room could meet.
func (s *Show) checkWish(p *booking.Party) (err error) {
	if err := s.setContact(&p.Contact, requestOf(&p.Contact)); err != nil {
		return err
	}
	if p.Email == "" && p.Phone == "" && strings.HasPrefix(p.Buyer, names.ReservedRefPrefix) {
		return fault.New(fault.Invalid, "an email address or a phone number is needed to join the waitlist")
	}
	if err := s.checkCount(p.Count, Holder{}); err != nil {
		return err
	}
	p.Class, err = s.class(p.Class)
	if err != nil {
		return err
	}
	if s.Unreserved() {
		return s.checkPlacesExist(requestFor(p))
	}
	empty := make([]bool, len(s.taken))
	_, err = s.allocate(requestFor(p), empty)
	if fault.CodeOf(err) == fault.NoSeatsTogether {
		return s.noSeatsTogether(empty, p.Class,
			i18n.Plural(p.Count, "this room has no %d such seats side by side", "this room has no %d such seats side by side", p.Count))
	}
	return err
}

// Leave takes a party off the list, and releases its offer if it has one.
func (s *Show) Leave(p *booking.Party) error {
	switch p.Status {
	case booking.PartyWaiting:
		left := *p
		left.Status, private.Of(&left).Client = booking.PartyLeft, ""
		s.putParty(p, &left, booking.EventWaitlistLeft)
	case booking.PartyOffered:
		b, err := s.Booking(p.ID)
		if err == nil && b.Status == booking.Pending {
			_, err = s.Cancel(b, booking.Cancellation{})
		}
		return err
	}
	return nil
}

// Party returns a party as it is stored. The caller must not change it.
func (s *Show) Party(id booking.ID) (*booking.Party, error) {
	if i, waiting := s.placeOf(id); waiting {
		return s.waiting[i], nil
	}
	for _, change := range slices.Backward(s.journal.Parties) {
		if change.After.ID == id {
			return change.After, nil
		}
	}
	p, err := lookUp(s.records.Parties, &s.records.Wanted.Parties, id)
	if err == nil && p == nil {
		err = NoParty(id)
	}
	return p, err
}

// PartyOf returns the party that a buyer has on the list, or nil.
func (s *Show) PartyOf(buyer string) *booking.Party {
	if buyer == "" {
		return nil
	}
	if i := slices.IndexFunc(s.waiting, func(p *booking.Party) bool { return p.Buyer == buyer }); i >= 0 {
		return s.waiting[i]
	}
	return nil
}

// Standing returns a party with its place, or with what has become of its offer.
func (s *Show) Standing(id booking.ID) (booking.Party, error) {
	stored, err := s.Party(id)
	if err != nil {
		return booking.Party{}, err
	}
	p := *stored
	switch {
	case p.Status == booking.PartyWaiting && s.offersOver():
		p.Status = booking.PartyClosed
	case p.Status == booking.PartyWaiting:
		i, _ := s.placeOf(id)
		p.Place = i + 1
	case p.Status == booking.PartyOffered:
		b, err := s.Booking(id)
		if err != nil {
			return booking.Party{}, err
		}
		p.Booking = id
		switch {
		case b.Status == booking.Pending:
			p.ExpiresAt = b.ExpiresAt
		case b.HadTickets():
			p.Status = booking.PartyUsed
		default:
			p.Status = booking.PartyLapsed
		}
	}
	return p, nil
}

// tellWaiting gives each party an event of its own, unless the list has closed.
func (s *Show) tellWaiting(kind booking.EventType, details booking.EventDetails) {
	if s.offersOver() {
		return
	}
	for _, p := range s.waiting {
		details.Party = p.ID
		s.emit(nil, kind, details).Waiting = p
	}
}

func (s *Show) placeOf(id booking.ID) (int, bool) {
	return slices.BinarySearchFunc(s.waiting, id.Number, func(p *booking.Party, number int64) int {
		return cmp.Compare(p.ID.Number, number)
	})
}

func (s *Show) putParty(before, after *booking.Party, kind booking.EventType) *Event {
	s.setParty(after.ID, after)
	s.journal.Parties = append(s.journal.Parties, PartyChange{before, after})
	return s.emit(nil, kind, booking.EventDetails{Party: after.ID})
}

// setParty keeps a party, which may be nil, on the list or off it as its status says.
func (s *Show) setParty(id booking.ID, p *booking.Party) {
	switch i, listed := s.placeOf(id); {
	case p != nil && p.Status == booking.PartyWaiting && !listed:
		s.waiting = slices.Insert(s.waiting, i, p)
	case listed && (p == nil || p.Status != booking.PartyWaiting):
		s.waiting = slices.Delete(s.waiting, i, i+1)
	}
}
