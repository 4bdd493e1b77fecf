package shop

import (
	"errors"
	"regexp"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/members"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/web"
)

var membershipsPage = newPage("memberships")

type membershipsView struct {
	Cinema *catalog.Cinema
	Offers []offer
	// SignedIn is set for a customer, and CanBuy if a visitor can become one and pay.
	SignedIn, CanBuy bool
	Problem          string
}

// offer is one of a cinema's memberships, with the terms of it that the visitor has.
type offer struct {
	catalog.Membership
	Benefits []i18n.Text
	Own      []booking.Membership
}

func membershipsPath(cinema catalog.ID) string { return "/memberships/" + cinema.String() }

func (s shop) memberships(c *web.Call, cinema *catalog.Cinema) error {
	return s.renderMemberships(c, cinema, nil)
}

func (s shop) renderMemberships(c *web.Call, cinema *catalog.Cinema, problem error) error {
	v, err := s.visitor(c)
	if err != nil {
		return err
	}
	own, err := s.Members.At(c.Context(), cinema, v.customer.Buyer)
	if err != nil {
		return err
	}
	c.AtCinema(cinema)
	view := membershipsView{Cinema: cinema, SignedIn: v.customer.Buyer != ""}
	view.CanBuy = view.SignedIn || s.Customers.CanSignIn()
	for _, m := range cinema.Memberships {
		theirs := slices.DeleteFunc(slices.Clone(own), func(term booking.Membership) bool { return term.Name != m.Name })
		m.CounterOnly = m.CounterOnly || m.Price > 0 && !s.paysOnline(c, cinema)
		if !m.Closed {
			view.Offers = append(view.Offers, offer{m, members.Benefits(cinema, m), theirs})
		}
	}
	status, message := c.Explain(problem)
	view.Problem = message
	return c.Render(status, membershipsPage, view)
}

// addMembership puts one in the visitor's basket.
func (s shop) addMembership(c *web.Call, cinema *catalog.Cinema) error {
	v, err := s.visitor(c)
	if err != nil {
		return err
	}
	if v.customer.Buyer == "" {
		return c.Redirect("/account?then=" + membershipsPath(cinema.ID))
	}
	basket, err := s.putMembershipInBasket(c, v, cinema, c.PostForm.Get("name"))
	if web.Refused(err) {
		return s.renderMemberships(c, cinema, err)
	}
	if err != nil {
		return err
	}
	s.keepBasket(c, basket)
	return c.Redirect(s.billPath(basket.ID))
}

func (s shop) putMembershipInBasket(c *web.Call, v visitor, cinema *catalog.Cinema, name string) (*sales.Order, error) {
	buyer := v.caller(v.customer.Buyer)
	basket, err := s.basket(c, v)
	if err != nil {
		return nil, err
	}
	if basket == nil {
		return s.Sales.Place(c.Context(), buyer, cinema.ID, &booking.OrderRequest{Memberships: []string{name}})
	}
	if err := checkOpen(basket, cinema); err != nil {
		return nil, err
	}
	if err := s.giveToCustomer(c.Context(), v, basket.ID); err != nil {
		return nil, err
	}
	return s.Sales.SetMembership(c.Context(), buyer, basket.ID, name, true)
}

// Memberships are those that are being bought.
func (b *bill) Memberships() []string { return sales.UnpaidMemberships(b.Order.Order) }

// memberCard gives a customer their own card to print.
func (s shop) memberCard(c *web.Call) error {
	v, err := s.visitor(c)
	if err != nil {
		return err
	}
	if v.customer.Buyer == "" {
		return c.Redirect("/account")
	}
	m, err := s.Members.Get(c.Context(), v.caller(v.customer.Buyer), c.PathValue("id"))
	if err != nil {
		return err
	}
	pdf, err := s.Members.CardPDF(c.Context(), m)
	if err != nil {
		return err
	}
	return c.SendFile("member-card.pdf", "application/pdf", pdf)
}

// ownMemberships are a customer's that are good for shows to come or, if there is none, the last that they had.
func (s shop) ownMemberships(c *web.Call, v visitor) ([]booking.Membership, error) {
	all, err := s.Members.Of(c.Context(), v.caller(v.customer.Buyer), v.customer.Buyer)
	if !slices.ContainsFunc(all, booking.Membership.Current) {
		return all[max(0, len(all)-1):], err
	}
	return slices.DeleteFunc(all, func(m booking.Membership) bool { return !m.Current() }), err
}

// openForMember gives a checkout the memberships of its visitor, and makes a hold from before they signed in theirs.
func (s shop) openForMember(c *web.Call, k *checkout) (err error) {
	v := k.visitor
	k.Memberships, err = s.Members.At(c.Context(), k.Show.Cinema, v.customer.Buyer)
	guests := v.made(k.Booking) && names.IsGuestRef(k.Booking.Buyer)
	if len(k.Memberships) == 0 || !guests || k.Booking.OpenPage() != nil {
		return err
	}
	if err := s.giveToCustomer(c.Context(), v, k.Booking.Order); web.Refused(err) {
		k.Memberships = nil // as when they hold too many seats: the guest's checkout still works
		return nil
	} else if err != nil {
		return err
	}
	k.Booking, _, err = s.Sales.Booking(c.Context(), linkHolder, k.Booking.ID)
	return err
}

// recountMemberships follows a form that may have changed the tickets that a pass has left.
func (s shop) recountMemberships(c *web.Call, k *checkout) (err error) {
	if len(k.Memberships) > 0 && c.PostForm.Has("seats") {
		k.Memberships, err = s.Members.At(c.Context(), k.Show.Cinema, k.visitor.customer.Buyer)
	}
	return err
}

// mustWaitForSale reports whether a visitor has no membership that lets them book before a show's sale opens.
func (s shop) mustWaitForSale(c *web.Call, v visitor, show *catalog.Show) (bool, error) {
	if v.customer.Buyer == "" || s.Now().Before(rules.MembersStart(show)) {
		return true, nil
	}
	err := s.Sales.OnSaleTo(c.Context(), v.caller(v.customer.Buyer), show.ID)
	if errors.Is(err, fault.NotOnSale) {
		return true, nil
	}
	return false, err
}

// thenCookie has the page that a visitor left in order to sign in.
const thenCookie = "then"

var returnable = regexp.MustCompile(`^/(memberships|shows)/[\w-]+$`)

// account leads on to the page that a visitor has come to sign in for, once they have.
func (s shop) account(c *web.Call) error {
	v, err := s.visitor(c)
	if err != nil {
		return err
	}
	switch asked, remembered := c.Form.Get("then"), c.Cookie(thenCookie); {
	case v.customer.Buyer == "" && returnable.MatchString(asked):
		c.SetCookie(thenCookie, asked, s.Now().Add(returnLifetime))
	case v.customer.Buyer != "" && returnable.MatchString(remembered):
		c.DeleteCookie(thenCookie)
		return c.Redirect(remembered)
	}
	return s.renderAccount(c, nil)
}

// MembersStart is when members can book, and zero if that is no earlier than for others.
func (v queueView) MembersStart() time.Time {
	if start := rules.MembersStart(v.Show); start.Before(v.Show.SalesStart) {
		return start
	}
	return time.Time{}
}
