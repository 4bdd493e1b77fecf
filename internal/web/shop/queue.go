package shop

import (
	"errors"
	"net/http"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/web"
)

var queuePage = page("queue")

func queuePath(show catalog.ID) string { return showPath(show) + "/queue" }

// keptOut reports whether a visitor without a hold must wait before they may choose seats.
func (s shop) keptOut(c *web.Call, v visitor, show screening) (bool, error) {
	switch {
	case show.Closed != "":
		return false, nil
	case s.Now().Before(show.Show.SalesStart):
		return true, nil
	case !show.Show.WaitingRoom:
		return false, nil
	}
	err := s.Sales.Admits(c.Context(), v.caller(v.buyer()), show.Show.ID)
	if errors.Is(err, fault.QueueRequired) {
		return true, nil
	}
	return false, err
}

func (s shop) joinQueue(c *web.Call) error {
	id, err := catalog.ParseID(c.PathValue("show"))
	if err != nil {
		return err
	}
	snapshot, err := s.Sales.Seats(c.Context(), id)
	if err != nil {
		return err
	}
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
		return c.Redirect(showPath(id))
	}
	return c.Redirect(queuePath(id))
}

// renderQueue stands in for the seats of a visitor who is kept out.
func (s shop) renderQueue(c *web.Call, v visitor, show *catalog.Show, bookings []*booking.Booking) error {
	s.keepPlace(c, v, show)
	view := s.queueView(show, v.place)
	view.Bought = s.bought(bookings)
	return c.Render(http.StatusOK, queuePage, view)
}

// askedQueue is queued for the show in the address. Like a poll, it reads no database.
func (s shop) askedQueue(c *web.Call) (queueView, error) {
	c.W.Header().Set("Cache-Control", "no-store")
	id, err := catalog.ParseID(c.PathValue("show"))
	if err != nil {
		return queueView{}, err
	}
	v, err := s.visitor(c)
	if err != nil {
		return queueView{}, err
	}
	v, show, err := s.queued(c, v, id)
	if show == nil {
		return queueView{Path: showPath(id)}, err
	}
	if v.place.Status == booking.PlaceEarly {
		s.keepPlace(c, v, show) // the show may have moved
	}
	return s.queueView(show, v.place), nil
}

func (s shop) queue(c *web.Call) error {
	view, err := s.askedQueue(c)
	if err != nil {
		return err
	}
	// Only the show's own page knows whether a turn that is over was used.
	switch view.Status {
	case "", booking.PlaceExpired, booking.PlaceAdmitted, booking.PlaceNoQueue, booking.PlaceClosed:
		return c.Redirect(view.Path)
	}
	return c.Render(http.StatusOK, queuePage, view)
}

func (s shop) queueState(c *web.Call) error {
	view, err := s.askedQueue(c)
	if err != nil {
		return err
	}
	return c.SendJSON(view.state())
}

// countdownState is queueState for a visitor who waits for the sale without a place.
func (s shop) countdownState(c *web.Call) error {
	c.W.Header().Set("Cache-Control", "no-store")
	id, err := catalog.ParseID(c.PathValue("show"))
	if err != nil {
		return err
	}
	snapshot, err := s.Sales.Seats(c.Context(), id)
	if err != nil {
		return err
	}
	if !snapshot.CancelledAt.IsZero() {
		return c.SendJSON(queueView{}.state())
	}
	return c.SendJSON(s.queueView(snapshot.Show, booking.Place{}).state())
}
