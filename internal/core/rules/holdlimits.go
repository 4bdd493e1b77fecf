package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

// Holder is who asks for seats.
type Holder struct {
	// Buyer is empty for a trusted caller that acts for nobody in particular.
	Buyer string
	// Client stands for the network address of a member of the public.
	Client string
	// Staff may take blocked seats and give complimentary tickets. They are not bound by
	// the sales cut-off, the limits on seats or the seat rules, and charge no booking fee.
	Staff bool
	// Program is set for a caller with an API key, and for the Go package.
	Program bool
	// Confined is set for a key that reaches only the sales that its Source covers.
	Confined bool
	Source   Source
	// helping is set for staff who change a hold that a buyer has made.
	helping bool
	// anyChannel is set for staff who exchange tickets, whose types they may not be able to sell themselves.
	anyChannel bool
}

// Channel is the one that the holder buys through.
func (h Holder) Channel() string {
	if h.Staff || h.helping {
		return catalog.CounterChannel
	}
	return h.Source.Channel(false, h.Program)
}

// changing is the holder as one who changes a hold. Only one that staff made can have blocked seats or complimentary tickets.
func (h Holder) changing(hold *booking.Booking) Holder {
	h.Buyer, h.Client, h.Source = hold.Buyer, private.Of(hold).Client, Source(private.Of(hold).Source)
	h.Staff, h.helping = h.Staff && hold.AtCounter, h.Staff
	return h
}

// checkHoldLimits limits the seats of this show that one buyer, and one address, has on hold. The hold
// with the number own does not count, as the seats that are asked for replace it. Parties count only
// against further parties: they can wait for days, and must not keep anybody from seats that are free.
// Nor may reservations, which last as long, keep the rest of their network from buying.
func (s *Show) checkHoldLimits(who Holder, seats int, own int64, parties []*booking.Party) error {
	if who.Staff || who.Buyer == "" && who.Client == "" {
		return nil
	}
	perBuyer, perAddress := HoldLimits(s.Cinema, len(s.taken))
	if len(parties) == 0 && s.held[who.Buyer]+seats <= perBuyer && s.held[who.Client]+seats <= perAddress {
		return nil // which spares a rush the look at every hold
	}
	buyer, client := quota{holder: who.Buyer, over: seats - perBuyer}, quota{holder: who.Client, over: seats - perAddress}
	for number, b := range s.bookings {
		if b.Status != booking.Pending || number == own {
			continue
		}
		buyer.addHold(b.Buyer, b)
		if private.Of(b).Client == who.Client && !IsReserved(b) {
			client.addHold(private.Of(b).Client, b)
		}
	}
	for _, p := range parties {
		buyer.add(p.Buyer, p.Count)
		client.add(private.Of(p).Client, p.Count)
	}
	if !buyer.exceeded() && !client.exceeded() {
		return nil
	}
	buyerFree, known := buyer.freeAt()
	clientFree, alsoKnown := client.freeAt()
	var wait time.Duration
	if known && alsoKnown {
		wait = max(later(buyerFree, clientFree).Sub(s.now), time.Second)
	}
	var why, withWait i18n.Text
	switch in := walltime.Wait(wait); {
	case client.exceeded() && len(parties) > 0:
		why = i18n.Message("too many seats of this show are held or waited for from your network")
		withWait = i18n.Message("too many seats of this show are held or waited for from your network: try again in %s", in)
	case buyer.exceeded():
		why = i18n.Plural(perBuyer, "one buyer can have at most %d seat of a show on hold: pay for it, or release it",
			"one buyer can have at most %d seats of a show on hold: pay for those, or release them", perBuyer)
		withWait = i18n.Plural(perBuyer, "one buyer can have at most %d seat of a show on hold: pay for it, or release it, or try again in %s",
			"one buyer can have at most %d seats of a show on hold: pay for those, or release them, or try again in %s", perBuyer, in)
	default:
		why = i18n.Message("too many seats of this show are on hold from your network")
		withWait = i18n.Message("too many seats of this show are on hold from your network: try again in %s", in)
	}
	if wait > 0 {
		why = withWait
	}
	refusal := fault.New(fault.RateLimited, "%s", why)
	refusal.RetryAfter = wait
	return refusal
}

// countHeld keeps Show.held in step with a booking that comes, or with a sign of -1 goes.
func (s *Show) countHeld(b *booking.Booking, sign int) {
	for _, holder := range [...]string{b.Buyer, private.Of(b).Client} {
		if holder == "" || b.Status != booking.Pending {
			continue
		}
		if seats := s.held[holder] + sign*len(b.Seats); seats == 0 {
			delete(s.held, holder)
		} else {
			s.held[holder] = seats
		}
	}
}

// quota counts the seats of one buyer or address.
type quota struct {
	holder string
	// over is how many seats it has beyond its limit.
	over  int
	holds []*booking.Booking
}

func (q *quota) exceeded() bool { return q.holder != "" && q.over > 0 }

func (q *quota) add(holder string, seats int) bool {
	same := holder == q.holder && holder != ""
	if same {
		q.over += seats
	}
	return same
}

func (q *quota) addHold(holder string, b *booking.Booking) {
	if q.add(holder, len(b.Seats)) {
		q.holds = append(q.holds, b)
	}
}

// freeAt is when enough of the holds will have lapsed. Nobody knows when parties will stop waiting.
func (q *quota) freeAt() (at time.Time, known bool) {
	if !q.exceeded() {
		return time.Time{}, true
	}
	slices.SortFunc(q.holds, func(a, b *booking.Booking) int { return KeptUntil(a).Compare(KeptUntil(b)) })
	over := q.over
	for _, hold := range q.holds {
		over -= len(hold.Seats)
		if over <= 0 {
			return KeptUntil(hold), true
		}
	}
	return time.Time{}, false
}

// HasHold reports whether a buyer has seats of this show on hold. One for an exchange does not count.
func (s *Show) HasHold(buyer string) bool {
	if buyer != "" && s.held[buyer] == 0 {
		return false
	}
	for _, b := range s.bookings {
		if b.Buyer == buyer && b.Status == booking.Pending && b.Replaces == (booking.ID{}) {
			return true
		}
	}
	return false
}

// HoldLimits returns a cinema's HeldPerBuyer and HeldPerAddress, or their defaults, for a room with so many seats.
func HoldLimits(c *catalog.Cinema, seats int) (perBuyer, perAddress int) {
	perBuyer = cmp.Or(c.HeldPerBuyer, 2*c.MaxSeats)
	return perBuyer, cmp.Or(c.HeldPerAddress, max(perBuyer, seats/10))
}
