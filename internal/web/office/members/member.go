package members

import (
	"cmp"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/sell/members"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

var memberPage = newPage("member")

type memberView struct {
	frame
	// Term is the one in the address, and Terms all of its holder's, the latest first.
	Term   booking.Membership
	Terms  []booking.Membership
	Holder booking.Contact
	// Shows are those of a day, to sell the member tickets for.
	Days  office.Days
	Shows []catalog.Listing
}

// Title names the member as well as they are known.
func (v memberView) Title() string {
	return cmp.Or(v.Holder.Name, v.Holder.Email, v.Holder.Phone, v.Term.Buyer)
}

// Has reports whether buying a membership would renew it.
func (v memberView) Has(name string) bool {
	return slices.ContainsFunc(v.Terms, func(m booking.Membership) bool { return m.Name == name && m.Status != booking.MembershipEnded })
}

// WorksAt reports whether the member of staff can change a cinema's terms, and see its orders.
func (v memberView) WorksAt(cinema catalog.ID) bool { return v.call.Member.WorksAt(cinema) }

// Date writes one of a term's days.
func (memberView) Date(day string) i18n.Text { return members.Date(day) }

func (p pages) term(c *office.Call) (booking.Membership, error) {
	return p.Members.Get(c.Context(), c.Member.Caller(), c.PathValue("term"))
}

func (p pages) member(c *office.Call) (v memberView, err error) {
	v.frame = newFrame(c)
	v.Term, err = p.term(c)
	if err != nil {
		return v, err
	}
	v.Terms, err = p.Members.Of(c.Context(), c.Member.Caller(), v.Term.Buyer)
	if err != nil {
		return v, err
	}
	slices.Reverse(v.Terms)
	contacts, err := p.Members.Contacts(c.Context(), v.Term.Buyer)
	if err != nil {
		return v, err
	}
	day, err := c.Day("day")
	if err != nil {
		return v, err
	}
	v.Holder, v.Days = contacts[v.Term.Buyer], c.Days(day)
	v.Shows, err = p.Search.Day(c.Context(), c.Cinema, day)
	v.Shows = slices.DeleteFunc(v.Shows, func(show catalog.Listing) bool { return show.Cancelled })
	return v, err
}

func (p pages) renew(c *office.Call, v memberView) error {
	if err := p.beginSale(c, v.Term.Buyer, v.Holder); err != nil {
		return c.Refuse(err, memberPage, v)
	}
	return nil
}

func (p pages) card(c *office.Call, m booking.Membership) error {
	pdf, err := p.Members.CardPDF(c.Context(), m)
	if err != nil {
		return err
	}
	return c.SendFile("member-card.pdf", "application/pdf", pdf)
}

func (p pages) replaceCard(c *office.Call) error {
	m, err := p.Members.ReplaceCard(c.Context(), c.Caller(), c.PathValue("term"))
	if err != nil {
		return err
	}
	return c.Done(memberPath(c, m.ID), "Gave membership %s a new card. The old one no longer works", m.ID)
}

func (p pages) setEnded(ended bool) func(*office.Call) error {
	return func(c *office.Call) error {
		m, err := p.Members.SetEnded(c.Context(), c.Caller(), c.PathValue("term"), ended)
		if err != nil {
			return err
		}
		if ended {
			return c.Done(memberPath(c, m.ID), "Ended membership %s", m.ID)
		}
		return c.Done(memberPath(c, m.ID), "Resumed membership %s", m.ID)
	}
}

// Left says how many of a pass's tickets are left.
func (memberView) Left(m booking.Membership) i18n.Text {
	return i18n.Message("%d of %d", *m.TicketsLeft, m.Tickets)
}
