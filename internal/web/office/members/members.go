// Package members is the office's pages for memberships: finding a member, selling and granting one, and the list of them all.
//
// A member's page goes by the id of one of their terms, so that no address has a card's code or an email address.
package members

import (
	"cmp"
	"embed"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/members"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

const path = "/office/cinemas/{cinema}/members"

//go:embed pages
var templates embed.FS

var (
	newPage   = office.Pages(templates)
	indexPage = newPage("index")
)

type pages struct{ *app.App }

// Routes lists the pages.
func Routes(a *app.App) []office.Route {
	p := pages{a}
	return slices.Concat(office.ForRole(staff.Cashier, []office.Route{
		{Pattern: "GET " + path, Menu: "Members", Handle: office.Fresh(p.index)},
		{Pattern: "POST " + path, Unlogged: true, Handle: p.find},
		{Pattern: "POST " + path + "/sell", Action: "Begin an order", Handle: p.sell},
		{Pattern: "GET " + path + "/{term}", Handle: office.View(memberPage, p.member)},
		{Pattern: "GET " + path + "/{term}/card.pdf", Handle: web.Load(p.term, p.card)},
		{Pattern: "POST " + path + "/{term}/renew", Action: "Begin an order", Handle: web.Load(p.member, p.renew)},
		{Pattern: "POST " + path + "/{term}/replace-card", Action: "Replace a member's card", Handle: p.replaceCard},
	}), office.ForRole(staff.Manager, []office.Route{
		{Pattern: "POST " + path + "/grant", Action: "Grant a membership", Handle: p.grant},
		{Pattern: "POST " + path + "/{term}/end", Action: "End a membership", Handle: p.setEnded(true)},
		{Pattern: "POST " + path + "/{term}/resume", Action: "Resume a membership", Handle: p.setEnded(false)},
		{Pattern: "GET " + path + "/report", Handle: office.View(reportPage, p.report)},
		{Pattern: "GET " + path + "/report/download", Action: "Download a report", Handle: p.download},
	}))
}

// frame is what every page has.
type frame struct {
	Cinema  *catalog.Cinema
	Path    string
	Manager bool
	// ForSale are the memberships that staff can sell.
	ForSale []catalog.Membership
	call    *office.Call
}

func newFrame(c *office.Call) frame {
	forSale := rules.MembershipsFor(c.Cinema, c.Member.Caller().Holder())
	return frame{c.Cinema, office.MembersPath(c.Cinema.ID), c.Member.Is(staff.Manager), forSale, c}
}

// Typed is what a field had when its form was refused.
func (f frame) Typed(field string) string { return f.call.PostFormValue(field) }

func memberPath(c *office.Call, term string) string {
	return office.MembersPath(c.Cinema.ID) + "/" + term
}

func (p pages) index(c *office.Call, refusal error) error {
	return c.Answer(refusal, indexPage, newFrame(c))
}

func (p pages) find(c *office.Call) error {
	m, err := p.Members.Find(c.Context(), c.Member.Caller(), c.Cinema, c.PostFormValue("member"))
	if err != nil {
		return p.index(c, err)
	}
	return c.Redirect(memberPath(c, m.ID))
}

// sell begins a sale to whoever has an address or a phone number, who may be a customer already.
func (p pages) sell(c *office.Call) error {
	to := booking.Contact{Name: c.PostFormValue("name"), Email: c.PostFormValue("email"), Phone: c.PostFormValue("phone")}
	buyer, err := members.Reference("", to, c.Cinema)
	if err == nil {
		err = p.beginSale(c, buyer, to)
	}
	if err != nil {
		return p.index(c, err)
	}
	return nil
}

// beginSale leads to the till, where the order is paid for.
func (p pages) beginSale(c *office.Call, buyer string, to booking.Contact) error {
	o, err := p.Sales.Place(c.Context(), c.Caller().For(buyer), c.Cinema.ID, &booking.OrderRequest{
		Memberships: []string{c.PostFormValue("membership")}, Name: &to.Name, Email: &to.Email, Phone: &to.Phone,
	})
	if err != nil {
		return err
	}
	c.SetOutcome("Began order %s", o.ID)
	return c.Redirect(office.OrderPath(o.ID) + "/till")
}

func (p pages) grant(c *office.Call) error {
	m, added, err := p.grantTyped(c)
	switch {
	case err != nil:
		return p.index(c, err)
	case !added:
		return c.Done(memberPath(c, m.ID), "They have this membership for those days already")
	}
	return c.Done(memberPath(c, m.ID), "Granted the membership %s", c.Cinema.Membership(c.PostFormValue("grant")).Name)
}

func (p pages) grantTyped(c *office.Call) (m booking.Membership, added bool, err error) {
	g := booking.MembershipGrant{Source: c.Language.T("The membership"), Name: c.Typed("grant"), From: c.Typed("from"), Until: c.Typed("until")}
	if c.Cinema.Membership(c.PostFormValue("grant")) == nil {
		return m, false, rules.NoSuchMembership(g.Name)
	}
	if strings.Contains(c.Typed("to"), "@") {
		g.Email = c.Typed("to")
	} else {
		g.Phone = c.Typed("to")
	}
	if text := c.Typed("tickets"); text != "" {
		tickets, err := strconv.ParseInt(text, 10, 32)
		if err != nil {
			return m, false, fault.New(fault.Invalid, "%.20q is not a number of tickets", text)
		}
		g.Tickets = &tickets
	}
	report, err := p.Members.Grant(c.Context(), c.Caller(), c.Cinema, []booking.MembershipGrant{g}, false)
	if err == nil {
		m, err = p.Members.Find(c.Context(), c.Caller(), c.Cinema, cmp.Or(g.Email, g.Phone))
	}
	return m, report.Added > 0, err
}
