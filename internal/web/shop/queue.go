package shop

import (
	"errors"
	"net/http"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/web"
)

var queuePage = newShowPage("queue")

// mustQueue reports whether a visitor without a hold must wait before they may choose seats.
func (s shop) mustQueue(c *web.Call, v visitor, show screening) (bool, error) {
	switch {
	case show.Closed != nil:
		return false, nil
	case s.Now().Before(show.Show.SalesStart):
		return s.mustWaitForSale(c, v, show.Show)
	case !show.Show.WaitingRoom:
		return false, nil
	}
	err := s.Sales.Admits(c.Context(), v.caller(v.buyer()), show.Show.ID)
	if errors.Is(err, fault.QueueRequired) {
		return true, nil
	}
	return false, err
}

func (s shop) joinQueue(c *web.Call, snapshot *rules.Snapshot) error {
	v, err := s.visitor(c)
	if err == nil {
		v, err = s.withPlace(c, v, snapshot.Show)
	}
	if err == nil {
		v, err = s.takePlace(c, v, snapshot.Show)
	}
	if err != nil {
		return err
	}
	if v.place.Token == "" {
		return c.Redirect(showPath(snapshot.Show.ID))
	}
	return c.Redirect(showPath(snapshot.Show.ID) + "/queue")
}

// renderQueue is shown in place of the seat map to a visitor who must queue.
func (s shop) renderQueue(c *web.Call, v visitor, show *catalog.Show, bookings []*booking.Booking) error {
	s.setPlaceCookies(c, v, show)
	view := s.queueView(show, v.place)
	view.Bought = s.bought(bookings)
	return c.Render(http.StatusOK, queuePage, view)
}

// loadQueue is findPlace for the show in the address. Like a poll, it reads no database.
func (s shop) loadQueue(c *web.Call) (queueView, error) {
	c.W.Header().Set("Cache-Control", "no-store")
	id, err := catalog.ParseID(c.PathValue("show"))
	if err != nil {
		return queueView{}, err
	}
	v, err := s.visitor(c)
	if err != nil {
		return queueView{}, err
	}
	v, show, err := s.findPlace(c, v, id)
	if show == nil {
		return queueView{Path: showPath(id)}, err
	}
	c.AtCinema(show.Cinema)
	if v.place.Status == booking.PlaceEarly {
		s.setPlaceCookies(c, v, show) // the show may have moved
	}
	return s.queueView(show, v.place), nil
}

func (s shop) queue(c *web.Call, view queueView) error {
	// Only the show's own page knows whether a turn that is over was used.
	switch view.Status {
	case "", booking.PlaceExpired, booking.PlaceAdmitted, booking.PlaceNoQueue, booking.PlaceClosed:
		return c.Redirect(view.Path)
	}
	return c.Render(http.StatusOK, queuePage, view)
}

func (shop) queueState(c *web.Call, view queueView) error { return c.SendJSON(view.state(c.Language)) }

// countdownState is queueState for a visitor who waits for the sale without a place.
func (s shop) countdownState(c *web.Call, snapshot *rules.Snapshot) error {
	c.W.Header().Set("Cache-Control", "no-store")
	if !snapshot.CancelledAt.IsZero() {
		return c.SendJSON(queueView{}.state(c.Language))
	}
	return c.SendJSON(s.queueView(snapshot.Show, booking.Place{}).state(c.Language))
}

func placeCookie(show catalog.ID) string { return "place-" + show.String() }

// findPlace returns the visitor with their place in a show's queue, and that show. Without a place, the show is nil.
// A guest keeps the place after signing in.
func (s shop) findPlace(c *web.Call, v visitor, id catalog.ID) (visitor, *catalog.Show, error) {
	token := c.Cookie(placeCookie(id))
	for _, buyer := range []string{v.customer.Buyer, v.guest.Buyer} {
		switch place, show, err := s.WaitingRoom.Poll(c.Context(), buyer, id, token); {
		case err == nil:
			v.place, v.queuer = place, buyer
			return v, show, nil
		case !errors.Is(err, fault.NotFound):
			return v, nil, err
		}
	}
	return v, nil, nil
}

// withPlace is findPlace for a page that has the show already.
func (s shop) withPlace(c *web.Call, v visitor, show *catalog.Show) (_ visitor, err error) {
	if show.WaitingRoom {
		v, _, err = s.findPlace(c, v, show.ID)
	}
	return v, err
}

// takePlace joins a show's queue for a visitor who has been through withPlace.
func (s shop) takePlace(c *web.Call, v visitor, show *catalog.Show) (_ visitor, err error) {
	if v.buyer() == "" {
		return v, fault.New(fault.Invalid, "we need a cookie to keep your place: allow cookies for this site, and try again")
	}
	// A customer's session cannot be prolonged, so a draw that may come after it is entered as a guest.
	if v.queuer == "" && s.Now().Before(show.SalesStart) && v.customer.ExpiresAt.Before(show.SalesEnd()) {
		if v.guest.Buyer == "" {
			v.guest = s.Customers.Guest()
			c.SetCookie(guestCookie, v.guest.Token, v.guest.ExpiresAt)
		}
		v.queuer = v.guest.Buyer
	}
	v.queuer = v.buyer()
	v.place, err = s.WaitingRoom.Join(c.Context(), v.caller(v.queuer), show.ID)
	if err == nil {
		s.setPlaceCookies(c, v, show)
	}
	return v, err
}

// setPlaceCookies has a place's cookies last until the show's sales end, since the sale may be months away, or be put off.
func (s shop) setPlaceCookies(c *web.Call, v visitor, show *catalog.Show) {
	if v.place.Token == "" {
		return
	}
	c.SetCookie(placeCookie(show.ID), v.place.Token, show.SalesEnd())
	if v.queuer != v.guest.Buyer {
		return
	}
	if guest, prolonged := s.Customers.ExtendGuest(v.guest, show.SalesEnd()); prolonged {
		c.SetCookie(guestCookie, guest.Token, guest.ExpiresAt)
	}
}
