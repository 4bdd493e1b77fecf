package shop

import (
	"net/http"
	"strconv"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/web"
)

// withParty opens the waitlist entry whose token is in the address. As with tickets, the link is all the proof needed.
func (s shop) withParty(handle func(*web.Call, booking.Party) error) web.Handler {
	return func(c *web.Call) error {
		id, ok := s.Tickets.OpenParty(c.PathValue("token"))
		if !ok {
			return web.ErrNoPage
		}
		p, err := s.Sales.Party(c.Context(), linkHolder, id)
		if err != nil {
			return err
		}
		return handle(c, p)
	}
}

// party shows a party's place or its offer. One that is off the list goes on to its tickets, or back to the form.
func (s shop) party(c *web.Call, p booking.Party) (err error) {
	var offer *booking.Booking
	switch p.Status {
	case booking.PartyWaiting:
	case booking.PartyOffered:
		if offer, _, err = s.Sales.Booking(c.Context(), linkHolder, p.Booking); err != nil {
			return err
		}
	case booking.PartyUsed:
		return c.Redirect(s.Tickets.Path(p.Booking))
	case booking.PartyLapsed:
		return c.Redirect(waitlistPath(p.Show) + "?ended")
	default:
		return c.Redirect(waitlistPath(p.Show))
	}
	show, err := s.screening(c.Context(), p.Show)
	if err != nil {
		return err
	}
	view := s.waitlistView(show, offer)
	view.Party, view.PartyPath = p, s.Tickets.PartyPath(p.ID)
	view.Channels = view.Channels.ForParty(&p, show.Show.Cinema)
	return c.Render(http.StatusOK, waitlistPage, view)
}

func (s shop) partyState(c *web.Call, p booking.Party) error {
	return c.SendJSON(map[string]string{"mark": strconv.Itoa(p.Place)})
}

// leaveWaitlist also declines an offer that the page did not show yet.
func (s shop) leaveWaitlist(c *web.Call, p booking.Party) error {
	if _, err := s.Sales.Leave(c.Context(), linkHolder, p.ID); err != nil {
		return err
	}
	return c.Redirect(waitlistPath(p.Show) + "?left")
}
