package web

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/tickets"
)

// StaffCookie holds the session of a member of staff.
const StaffCookie = "staff"

// A browser that has opened a show's link keeps its secret in a cookie, so that no page or form has to repeat it.
const (
	linkCookiePrefix = "show-"
	linkOutlivesShow = 48 * time.Hour
)

// ShowSecret is what a request has of a show's link: in its address, or else from an earlier visit.
func ShowSecret(a *app.App, r *http.Request, show string) string {
	if secret := r.URL.Query().Get(tickets.LinkParameter); secret != "" {
		return secret
	}
	return cookieValue(a, r, linkCookiePrefix+show)
}

// KeepLink lets the browser reach a show that is reached by link, from this request on.
func (c *Call) KeepLink(show *catalog.Show) {
	if show.Visibility != catalog.ByLink {
		return
	}
	a, name := c.site.app, linkCookiePrefix+show.ID.String()
	secret := a.Tickets.ShowSecret(show.ID, show.LinkNumber)
	if c.Cookie(name) != secret {
		c.SetCookie(name, secret, show.Start.Add(linkOutlivesShow))
		c.AddCookie(&http.Cookie{Name: cookieName(a, name), Value: secret})
	}
}

// CheckViewer is for what the seat maps of both the shop and the office load. Besides the caller, it admits a browser with the
// show's link, or with a session in the office of its cinema.
func CheckViewer(a *app.App, r *http.Request, c access.Caller, show *catalog.Show) error {
	if !show.Visibility.Hidden() {
		return nil
	}
	c.Link = ShowSecret(a, r, show.ID.String())
	refusal := a.Sales.CheckVisible(&c, show)
	if refusal == nil {
		return nil
	}
	if member, err := a.Staff.Authenticate(r.Context(), cookieValue(a, r, StaffCookie)); err == nil && member.WorksAt(show.Cinema.ID) {
		return nil
	}
	return refusal
}

// knowsMovie reports whether the browser is staff's, or has the link of one of a movie's shows.
func (c *Call) knowsMovie(movie catalog.ID) bool {
	a := c.site.app
	const mostLookedUp = 20 // since each costs a query, and a request can make its cookies up
	lookedUp := 0
	for _, cookie := range slices.Backward(c.Cookies()) {
		text, isLink := strings.CutPrefix(cookie.Name, cookieName(a, linkCookiePrefix))
		id, err := catalog.ParseID(text)
		visitor := access.Public(c.Client())
		visitor.Link = cookie.Value
		if !isLink || err != nil || lookedUp == mostLookedUp {
			continue
		}
		lookedUp++
		show, err := a.Search.Listing(c.Context(), id)
		if err == nil && show.MovieID == movie && a.Sales.Sees(&visitor, id, 0, catalog.ByLink, show.LinkNumber) {
			return true
		}
	}
	_, err := a.Staff.Authenticate(c.Context(), c.Cookie(StaffCookie))
	return err == nil
}

// PublicMovie returns a movie, unless all of its shows are hidden.
func (c *Call) PublicMovie(id catalog.ID) (catalog.Movie, error) {
	hidden, err := c.site.app.Search.MovieIsHidden(c.Context(), id)
	switch {
	case err != nil:
		return catalog.Movie{}, err
	case hidden:
		return catalog.Movie{}, ErrNoPage
	}
	return c.site.app.Search.Movie(c.Context(), id)
}
