package shop

import (
	"errors"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/web"
)

func placeCookie(show catalog.ID) string { return "place-" + show.String() }

// queued returns the visitor with their place in a show's queue, and that show. Without a place, the show is nil.
// A guest keeps the place after signing in.
func (s shop) queued(c *web.Call, v visitor, id catalog.ID) (visitor, *catalog.Show, error) {
	token := c.Recall(placeCookie(id))
	for _, buyer := range []string{v.member.Buyer, v.guest.Buyer} {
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

// withPlace is queued for a page that has the show already.
func (s shop) withPlace(c *web.Call, v visitor, show *catalog.Show) (_ visitor, err error) {
	if show.WaitingRoom {
		v, _, err = s.queued(c, v, show.ID)
	}
	return v, err
}

// takePlace joins a show's queue for a visitor who has been through withPlace.
func (s shop) takePlace(c *web.Call, v visitor, show *catalog.Show) (_ visitor, err error) {
	if v.buyer() == "" {
		return v, fault.New(fault.Invalid, "we need a cookie to keep your place: allow cookies for this site, and try again")
	}
	// A member's session cannot be prolonged, so a draw that may come after it is entered as a guest.
	if v.queuer == "" && s.Now().Before(show.SalesStart) && v.member.ExpiresAt.Before(show.SalesEnd()) {
		if v.guest.Buyer == "" {
			v.guest = s.Customers.Guest()
			c.Remember(guestCookie, v.guest.Token, v.guest.ExpiresAt)
		}
		v.queuer = v.guest.Buyer
	}
	v.queuer = v.buyer()
	if v.place, err = s.WaitingRoom.Join(c.Context(), v.caller(v.queuer), show.ID); err == nil {
		s.keepPlace(c, v, show)
	}
	return v, err
}

// keepPlace has a place's cookies last until the show's sales end, since the sale may be months away, or be put off.
func (s shop) keepPlace(c *web.Call, v visitor, show *catalog.Show) {
	if v.place.Token == "" {
		return
	}
	c.Remember(placeCookie(show.ID), v.place.Token, show.SalesEnd())
	if v.queuer != v.guest.Buyer {
		return
	}
	if guest, prolonged := s.Customers.ExtendGuest(v.guest, show.SalesEnd()); prolonged {
		c.Remember(guestCookie, guest.Token, guest.ExpiresAt)
	}
}
