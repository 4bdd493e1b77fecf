package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// MembershipWorker reminds a member that a term is about to end. The subject is the term's id.
const MembershipWorker = "memberships"

// WelcomePrefix begins the subject of that worker's other job, which sends a new member their card.
const WelcomePrefix = "welcome "

const (
	maxMemberships = 10
	// coolingOffDays is how long a membership can be refunded without a manager.
	coolingOffDays = 14
)

// MembershipsFor lists those of a cinema's memberships that somebody can buy.
func MembershipsFor(cinema *catalog.Cinema, who Holder) []catalog.Membership {
	return slices.DeleteFunc(slices.Clone(cinema.Memberships), func(m catalog.Membership) bool { return checkForSale(&m, who) != nil })
}

func checkForSale(m *catalog.Membership, who Holder) error {
	switch {
	case m.Closed:
		return fault.New(fault.Invalid, "the membership %s is no longer sold", i18n.Own(m.Name))
	case m.CounterOnly && (who.Channel() == catalog.OnlineChannel || catalog.IsPartner(who.Channel())):
		return fault.New(fault.Invalid, "the membership %s is sold only at the counter", i18n.Own(m.Name))
	}
	return nil
}

// NoSuchMembership refuses a name that none of a cinema's memberships has.
func NoSuchMembership(name string) error {
	return fault.New(fault.Invalid, "this cinema has no membership %.40q", name)
}

// appendMemberships appends the old memberships if wanted is nil, and otherwise new ones.
func (o *Order) appendMemberships(lines, old []booking.Line, who Holder, wanted []string) ([]booking.Line, error) {
	if wanted == nil {
		return money.AppendKind(lines, old, booking.MembershipLine), nil
	}
	if len(wanted) > maxMemberships {
		return nil, fault.New(fault.Invalid, "an order can have at most %d memberships, not %d", maxMemberships, len(wanted))
	}
	for _, name := range wanted {
		m := o.Venue().Membership(names.Tidy(name))
		if m == nil {
			return nil, NoSuchMembership(name)
		}
		if err := checkForSale(m, who); err != nil {
			return nil, err
		}
		lines = append(lines, money.MembershipLine(m, o.Venue(), o.home.now))
	}
	return lines, nil
}

// checkMember refuses to sell a membership that would be nobody's, or that the cinema has removed since it was ordered.
func (o *Order) checkMember() error {
	for _, line := range o.Lines {
		if line.Pending && line.Term != nil && o.Venue().Membership(line.Name) == nil {
			return NoSuchMembership(line.Name)
		}
	}
	switch {
	case !slices.ContainsFunc(o.Lines, func(l booking.Line) bool { return l.Pending && l.Term != nil }):
		return nil
	case names.IsGuestRef(o.Buyer):
		return fault.New(fault.SignInRequired, "sign in to buy a membership")
	case o.Account() == "":
		return fault.New(fault.Invalid, "a membership must be somebody's: name the buyer, or give an email address or a phone number")
	}
	return nil
}

// beginTerm follows the payment for one of the order's own lines.
func (o *Order) beginTerm(index int) {
	term := *o.Lines[index].Term
	term.ID, term.PaidOn = fmt.Sprintf("%s-%d", o.ID, index), o.Venue().BusinessDay(o.home.now).Format(time.DateOnly)
	o.Lines[index].Term = &term
	o.home.addJob(MembershipWorker, term.ID, o.home.now)
	o.home.addJob(MembershipWorker, WelcomePrefix+term.ID, o.home.now)
}

// SoldMemberships are the terms that an order has bought, without their cards and dates.
// A part of the price that goes back as goodwill leaves one standing, but a dispute does not.
func SoldMemberships(o *booking.Order) (terms []Membership) {
	for _, line := range o.Lines {
		if line.Term == nil || line.Pending {
			continue
		}
		t := line.Term
		paidOn, _ := time.Parse(time.DateOnly, t.PaidOn) // beginTerm wrote it
		terms = append(terms, Membership{
			ID: t.ID, Name: line.Name, Buyer: o.Account(), Cinema: o.Cinema, Shared: t.Shared, Pass: t.Pass,
			FirstDay: paidOn, Days: t.Days, Tickets: t.Tickets, Test: o.Test, Order: o.ID, Language: o.Language,
			Revoked: line.Cancelled || line.Returned > 0 && (line.Returned >= line.Paid() || disputed(o)),
		})
	}
	return terms
}

// soldPasses are empty claims on the passes that the order has bought, by which to lock them.
func (o *Order) soldPasses() (claims []private.Claim) {
	for _, m := range SoldMemberships(o.Order) {
		if m.Tickets > 0 {
			claims = append(claims, private.Claim{Key: PassKey(m.ID)})
		}
	}
	return claims
}

// checkRefundable refuses a membership that only a manager can refund.
func (o *Order) checkRefundable(line *booking.Line) error {
	lastDay := o.Venue().BusinessDay(o.home.now).AddDate(0, 0, -min(coolingOffDays, line.Term.Days-1))
	switch {
	case line.Term.Tickets > 0 && o.home.records.Allowances[PassKey(line.Term.ID)].Spent > 0:
		return fault.New(fault.CancellationClosed, "the membership %s has been used for tickets, so only a manager can refund it", i18n.Own(line.Name))
	case line.Term.PaidOn < lastDay.Format(time.DateOnly):
		return fault.New(fault.CancellationClosed, "the membership %s was bought too long ago, so only a manager can refund it", i18n.Own(line.Name))
	}
	return nil
}

// CancelFor is Cancel for a caller. The public cannot give a membership back, having had its prices.
func (o *Order) CancelFor(who Holder, c booking.OrderCancellation) (booking.Quote, error) {
	before := SoldMemberships(o.Order)
	quote, err := o.Cancel(c)
	if err == nil && who.Client != "" && !slices.Equal(before, SoldMemberships(o.Order)) {
		return quote, fault.New(fault.CancellationClosed, "only the cinema can cancel a membership")
	}
	return quote, err
}
