package shop

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/web"
)

var accountPage = page("account")

type accountView struct {
	Member         string
	CanSignIn      bool
	Upcoming, Past []bookingCard
	Balances       []balance
	// Show is the one whose checkout to return to. Email and Problem belong to the sign-in form.
	Show, Email, Problem string
}

type bookingCard struct {
	Show  *catalog.Show
	Seats []string
	// Note is empty for tickets that stand.
	Note, URL string
	Test      bool
}

type balance struct {
	Points int64
	Worth  string
}

func (s shop) account(c *web.Call) error { return s.renderAccount(c, nil) }

func (s shop) renderAccount(c *web.Call, problem error) error {
	v, err := s.visitor(c)
	if err != nil {
		return err
	}
	view := accountView{Member: v.member.Email, CanSignIn: s.Buyers.CanSignIn(), Show: c.Form.Get("show"), Email: c.PostForm.Get("email")}
	bookings, err := s.bookings(c.Context(), v, 0)
	if err != nil {
		return err
	}
	for _, b := range bookings {
		// A hold that came to nothing is not worth a line, and one that a stranger gave this address is not the visitor's.
		if !b.HadTickets() && b.RefundTotal == 0 && (!b.Live() || !v.made(b) && len(b.Payments) == 0) {
			continue
		}
		card, err := s.bookingCard(c.Context(), b)
		if err != nil {
			return err
		}
		if show := card.Show; b.Live() && show.Cinema.Over(show.Start, show.Minutes).After(s.Now()) {
			view.Upcoming = append(view.Upcoming, card)
		} else {
			view.Past = append(view.Past, card)
		}
	}
	slices.SortStableFunc(view.Upcoming, func(a, b bookingCard) int { return a.Show.Start.Compare(b.Show.Start) })
	if view.Balances, err = s.balances(c.Context(), v.member.Buyer); err != nil {
		return err
	}
	status, sentence := c.Explain(problem)
	view.Problem = sentence
	return c.Render(status, accountPage, view)
}

func (s shop) bookingCard(ctx context.Context, b *booking.Booking) (bookingCard, error) {
	snapshot, err := s.Sales.Seats(ctx, b.Show)
	if err != nil {
		return bookingCard{}, err
	}
	card := bookingCard{Show: snapshot.Show, Seats: b.Seats, URL: s.Tickets.Path(b.ID), Test: b.Test}
	if stage := stageOf(b, screening{CalledOff: !snapshot.CancelledAt.IsZero()}); stage != confirmed {
		card.Note = stage.Heading()
	}
	return card, nil
}

// balances has a member's points in each currency in which they have some, or else a zero where there are points to earn.
func (s shop) balances(ctx context.Context, member string) (balances []balance, err error) {
	if member == "" {
		return nil, nil
	}
	cinemas, err := s.cinemas(ctx, "")
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, cinema := range cinemas {
		if seen[cinema.Currency] {
			continue
		}
		seen[cinema.Currency] = true
		points, err := s.Money.Points(ctx, member, cinema.Currency)
		if err != nil {
			return nil, err
		}
		if points > 0 {
			balances = append(balances, balance{points, cinema.FormatMoney(points)})
		}
	}
	if balances == nil && slices.ContainsFunc(cinemas, func(c *catalog.Cinema) bool { return c.Loyalty > 0 }) {
		balances = []balance{{}}
	}
	return balances, nil
}
