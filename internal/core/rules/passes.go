package rules

import (
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/private"
)

const (
	// PassPrefix begins the key of the tickets that a term of a membership has used.
	PassPrefix = "pass/"
	// AllPasses is the key of the one row that is locked for any pass. It sorts first, and so is locked first.
	// Its Granted is a version, which changes with every pass, term and merge of customers.
	AllPasses = "all-passes"
)

// PassKey is the key of a term's allowance.
func PassKey(id string) string { return PassPrefix + id }

// IsPassKey reports whether an allowance is a term's.
func IsPassKey(key string) bool { return strings.HasPrefix(key, PassPrefix) }

func isPassUse(claim private.Claim) bool { return IsPassKey(claim.Key) }

// PassesHeldUntil is when a booking, which may be nil, stops setting aside tickets of passes. It is zero if it sets aside none.
func PassesHeldUntil(b *booking.Booking) time.Time {
	if b == nil || b.Status != booking.Pending || !slices.ContainsFunc(private.Of(b).Claims, isPassUse) {
		return time.Time{}
	}
	return KeptUntil(b)
}

// lockHeldPasses asks for the passes of a hold that changes, since servers remember what holds have set aside.
// The engine then decides again. A hold that has lapsed counts for nothing, and so ends without them.
func (s *Show) lockHeldPasses(before, after *booking.Booking) {
	for _, b := range [...]*booking.Booking{before, after} {
		if PassesHeldUntil(b).After(s.now) {
			_ = s.lockClaims(keepClaims(private.Of(b).Claims, isPassUse))
		}
	}
}

// lockPassesFor asks in one round for all that a request for a pass's tickets will need, which saves deciding it twice more.
func (s *Show) lockPassesFor(who Holder, r *booking.Request) error {
	if _, fetched := s.records.Members[who.Buyer]; fetched || len(s.Cinema.Memberships) == 0 || !s.namesPass(r) {
		return nil
	}
	_, err := s.membershipsOf(who.Buyer)
	if err != nil {
		_ = s.lockClaims([]private.Claim{{Key: AllPasses}})
	}
	return err
}

func (s *Show) namesPass(r *booking.Request) bool {
	for _, name := range r.TicketTypes {
		if s.usesPass(name) {
			return true
		}
	}
	for name, quantity := range r.Quantities {
		if quantity > 0 && s.usesPass(name) {
			return true
		}
	}
	return false
}

func (s *Show) usesPass(typeName string) bool {
	kind, _ := findTicketType(s.Cinema.TicketTypes, typeName)
	if kind.Requires == "" {
		return false
	}
	scheme := s.Cinema.Membership(kind.Requires)
	return scheme != nil && scheme.Tickets > 0 && scheme.CountsType(kind.Name)
}
