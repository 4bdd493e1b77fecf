package shop

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/notify/sms"
)

var accountPage = newPage("account")

type accountView struct {
	SignedIn string
	// Own has the address and the number that a buyer who has signed in has proved.
	Own booking.Contact
	// CanMail is set if buyers can sign in by email, and Channels has those by which they can by phone.
	CanMail        bool
	Channels       []sms.Channel
	Upcoming, Past []bookingCard
	Balances       []balance
	Memberships    []booking.Membership
	// Orders are those that are more than one booking, and EarlierOrders the cursor of any that follow.
	Orders        []orderCard
	EarlierOrders string
	// Earlier is the cursor of the past bookings that follow these, and Later is set where these follow others.
	Earlier string
	Later   bool
	// Alerts are the films that whoever has signed in will be told of.
	Alerts []alertLine
	// Subscribed is set if whoever has signed in gets the newsletter.
	Subscribed bool
	// Show is the one whose checkout to return to, with any Coupon. Email, Phone and Problem belong to the sign-in form.
	Show, Coupon, Email, Phone, Problem string
	// Onward is set for a visitor who is on the way to a purchase, and may never have booked.
	Onward bool
}

type bookingCard struct {
	Show  *catalog.Show
	Seats []string
	// Note is empty for tickets that stand.
	Note i18n.Text
	URL  string
	Test bool
}

type balance struct {
	Points int64
	Worth  string
	// Debt is set where the points are below zero. They are then given without the sign.
	Debt bool
}

func (s shop) renderAccount(c *web.Call, problem error) error {
	v, err := s.visitor(c)
	if err != nil {
		return err
	}
	cursor := c.Form.Get("before")
	view := accountView{
		SignedIn: v.customer.Address(), CanMail: s.Customers.CanMail(), Channels: s.Customers.CodeChannels(),
		Later: cursor != "" || c.Form.Has("orders"),
		Show:  c.Form.Get("show"), Coupon: c.Form.Get("coupon"), Email: c.PostForm.Get("email"), Phone: c.PostForm.Get("phone"),
	}
	view.Onward = view.Show != "" || c.Form.Has("then") || c.Cookie(thenCookie) != ""
	var bookings catalog.Page[*booking.Booking]
	if cursor == "" {
		view.Orders, view.EarlierOrders, err = s.ownOrders(c.Context(), v, c.Form.Get("orders"))
	}
	if err == nil && !c.Form.Has("orders") {
		bookings, err = s.ownBookings(c.Context(), v, cursor)
	}
	if err != nil {
		return err
	}
	view.Earlier = bookings.Next
	// A hold that came to nothing is not worth a line, and one that a stranger gave this address is not the visitor's.
	listed := slices.DeleteFunc(bookings.Items, func(b *booking.Booking) bool {
		return !b.HadTickets() && b.RefundTotal == 0 && (!b.Live() || !v.made(b) && len(b.Payments) == 0)
	})
	seats, err := s.Sales.SeatsAt(c.Context(), listed)
	if err != nil {
		return err
	}
	for _, b := range listed {
		card := s.cardOf(b, seats[b.Show])
		if show := card.Show; b.Live() && show.Cinema.Over(show.Start, show.Minutes).After(s.Now()) {
			view.Upcoming = append(view.Upcoming, card)
		} else {
			view.Past = append(view.Past, card)
		}
	}
	slices.SortStableFunc(view.Upcoming, func(a, b bookingCard) int { return a.Show.Start.Compare(b.Show.Start) })
	view.Own, err = s.withOwnContact(c.Context(), v, booking.Contact{})
	if err != nil {
		return err
	}
	view.Alerts, err = s.ownAlerts(c, view.Own.Email)
	if err != nil {
		return err
	}
	view.Balances, err = s.balances(c.Context(), v.customer.Buyer)
	if err != nil {
		return err
	}
	view.Subscribed, err = s.subscribed(c, v)
	if err != nil {
		return err
	}
	view.Memberships, err = s.ownMemberships(c, v)
	if err != nil {
		return err
	}
	status, message := c.Explain(problem)
	view.Problem = message
	return c.Render(status, accountPage, view)
}

// ownBookings has a page of the visitor's past bookings and, with the first, all their current ones.
// Whoever has signed in may not be the guest who used this browser before, so of the guest's they
// get only a hold that has no address yet. Those with their own address are theirs anyway.
func (s shop) ownBookings(ctx context.Context, v visitor, cursor string) (page catalog.Page[*booking.Booking], err error) {
	if v.buyer() == "" {
		return page, nil
	}
	page, err = s.Sales.Past(ctx, v.caller(v.buyer()), cursor)
	if err != nil || cursor != "" {
		return page, err
	}
	current, err := s.Sales.Current(ctx, v.caller(v.buyer()))
	page.Items = slices.Concat(current, page.Items)
	if err != nil || v.customer.Buyer == "" || v.guest.Buyer == "" {
		return page, err
	}
	guests, err := s.Sales.Current(ctx, v.caller(v.guest.Buyer))
	for _, b := range guests {
		if b.Status == booking.Pending && b.Email+b.Phone == "" {
			page.Items = append(page.Items, b)
		}
	}
	return page, err
}

func (s shop) cardOf(b *booking.Booking, snapshot *rules.Snapshot) bookingCard {
	card := bookingCard{Show: snapshot.Show, Seats: b.Seats, URL: s.Tickets.Path(b.ID), Test: b.Test}
	if stage := stageOf(b, screening{ShowCancelled: !snapshot.CancelledAt.IsZero()}); stage != confirmed {
		card.Note = stage.Heading(b)
	}
	return card
}

// balances has a customer's points in each currency in which they have or owe some, or else a zero where there are points to earn.
func (s shop) balances(ctx context.Context, customer string) (balances []balance, err error) {
	if customer == "" {
		return nil, nil
	}
	cinemas, err := s.Search.RecentCinemas(ctx, "")
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, cinema := range cinemas {
		if seen[cinema.Currency] {
			continue
		}
		seen[cinema.Currency] = true
		points, err := s.Payments.Points(ctx, customer, cinema.Currency)
		if err != nil {
			return nil, err
		}
		if size := max(points, -points); size > 0 {
			balances = append(balances, balance{size, cinema.FormatMoney(size), points < 0})
		}
	}
	if balances == nil && slices.ContainsFunc(cinemas, func(c *catalog.Cinema) bool { return c.Loyalty > 0 }) {
		balances = []balance{{}}
	}
	return balances, nil
}
