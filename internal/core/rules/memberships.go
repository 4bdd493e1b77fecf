package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Membership is one term of a membership or a pass. The tickets that it has used are counted by the allowance of [PassKey].
type Membership struct {
	ID, Name string
	// Buyer is the reference that it was sold or granted to. It is good for all references of that customer.
	Buyer  string
	Cinema catalog.ID
	// Shared and Pass are as in [booking.Term].
	Shared, Pass bool
	// FirstDay is, for a sale, the day that it was paid on.
	FirstDay catalog.Day
	Days     int
	Tickets  int64
	// Revoked is set while its money is back with the buyer. Stopped is set by staff.
	Revoked, Stopped, Test bool
	Card                   string
	Language               string
	CreatedAt              time.Time
	// Order is zero for a grant.
	Order booking.ID

	// From and Until are the first and the last day of the shows that it is good for. [Schedule] sets them.
	From, Until catalog.Day
}

// Ended reports whether the term was cut short.
func (m *Membership) Ended() bool { return m.Revoked || m.Stopped }

// Covers reports whether the term is good for the shows of a day.
func (m *Membership) Covers(day catalog.Day) bool {
	return !m.Ended() && !day.Before(m.From) && !day.After(m.Until)
}

// HoldsAt reports whether the term is one of a cinema's membership with this name.
func (m *Membership) HoldsAt(cinema *catalog.Cinema, name string) bool {
	if !strings.EqualFold(m.Name, name) {
		return false
	}
	scheme := cinema.Membership(name)
	return m.Cinema == cinema.ID || m.Shared && scheme != nil && scheme.Shared
}

// SameScheme reports whether one of two terms of a customer can renew the other.
func (m *Membership) SameScheme(other *Membership) bool {
	return strings.EqualFold(m.Name, other.Name) && (m.Cinema == other.Cinema || m.Shared && other.Shared)
}

// Schedule sorts all the terms of one customer, and dates them. A grant has its own dates, and a sale adds its days to those before it.
//
// The dates are worked out and never stored. So two renewals at once, a refund and a merge of two customers all lose no day.
func Schedule(terms []*Membership) {
	slices.SortFunc(terms, func(a, b *Membership) int {
		grantFirst := cmp.Compare(a.Order.Number, b.Order.Number)
		return cmp.Or(a.FirstDay.Compare(b.FirstDay), a.CreatedAt.Compare(b.CreatedAt), grantFirst, cmp.Compare(a.ID, b.ID))
	})
	for i, m := range terms {
		m.From = m.FirstDay
		for _, earlier := range terms[:i] {
			if m.Order != (booking.ID{}) && !earlier.Ended() && m.SameScheme(earlier) {
				m.From = later(m.From, earlier.Until.AddDate(0, 0, 1))
			}
		}
		m.Until = m.From.AddDate(0, 0, m.Days-1)
		if m.Pass {
			m.From = m.FirstDay
		}
	}
}

// membershipsOf returns a buyer's terms. Anybody can type a member's address, so only a reference counts.
func (s *Stream) membershipsOf(buyer string) ([]*Membership, error) {
	if buyer == "" || names.IsGuestRef(buyer) {
		return nil, nil
	}
	return lookUp(s.records.Members, &s.records.Wanted.Members, buyer)
}

// revokeMemberships keeps the terms that were fetched in step with an order. It changes copies, as a cache may share them.
func (r *Records) revokeMemberships(o *booking.Order) {
	for _, sold := range SoldMemberships(o) {
		for buyer, terms := range r.Members {
			i := slices.IndexFunc(terms, func(m *Membership) bool { return m.ID == sold.ID })
			if i < 0 {
				continue
			}
			copies := make([]*Membership, len(terms))
			for n, m := range terms {
				copies[n] = new(*m)
			}
			copies[i].Revoked = sold.Revoked
			Schedule(copies)
			r.Members[buyer] = copies
		}
	}
}
