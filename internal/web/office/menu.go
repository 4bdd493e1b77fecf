package office

import (
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
)

// cinemaCookie remembers which cinema the menu is about on a page that concerns none.
const cinemaCookie = "cinema"

type menu struct {
	Cinema *catalog.Cinema
	// Local concerns the cinema, and Shared all of them.
	Local, Shared []web.Link
}

func (f *frame) menu(c *Call) (m menu) {
	if c.Member.ID == 0 {
		return m
	}
	m.Cinema = f.cinema(c)
	for _, r := range f.routes {
		if r.Menu == "" || !r.allows(c) || r.PerCinema() && m.Cinema == nil {
			continue
		}
		list, path := &m.Shared, strings.TrimPrefix(r.Pattern, "GET ")
		if r.PerCinema() {
			list, path = &m.Local, strings.Replace(path, "{cinema}", m.Cinema.ID.String(), 1)
		}
		within := strings.HasPrefix(c.URL.Path, path+"/") && path != CinemasPath
		*list = append(*list, web.Link{Text: i18n.Message(r.Menu), URL: path, Current: within || c.URL.Path == path})
	}
	return m
}

// cinema is the page's own, or else the last that was opened, or else the member's first. It is nil if none can be read.
func (f *frame) cinema(c *Call) *catalog.Cinema {
	if c.Cinema != nil {
		if id := c.Cinema.ID.String(); c.Cookie(cinemaCookie) != id {
			c.SetCookie(cinemaCookie, id, f.app.Now().Add(365*24*time.Hour))
		}
		return c.Cinema
	}
	last, _ := catalog.ParseID(c.Cookie(cinemaCookie))
	for _, id := range slices.Concat([]catalog.ID{last}, c.Member.Cinemas) {
		if cinema, err := f.app.Programme.Cinema(c.Context(), id); err == nil && c.Member.WorksAt(id) {
			return cinema
		}
	}
	if all, _ := f.app.Search.Cinemas(c.Context(), "", ""); c.Member.Everywhere() && len(all.Items) > 0 {
		return all.Items[0]
	}
	return nil
}

// home is the first page of the member's menu, or the place to add the first cinema.
func (f *frame) home(c *Call) error {
	if m := f.menu(c); len(m.Local) > 0 {
		return c.Redirect(m.Local[0].URL)
	}
	return c.Redirect(CinemasPath)
}

// MenuCinema is the cinema that the menu is about, whose clock a page goes by if it concerns none. It may be nil.
func (c *Call) MenuCinema() *catalog.Cinema { return c.frame.cinema(c) }

// WorksAtAll reports whether there is no cinema but the member's, as in a business of one. If that cannot be read, it is false.
func (c *Call) WorksAtAll() bool {
	if c.Member.Everywhere() {
		return true
	}
	others, err := c.frame.app.Programme.HasCinemaBesides(c.Context(), c.Member.Cinemas)
	return err == nil && !others
}

// Addresses that the frame itself leads to.
const (
	HomePath    = "/office"
	SignInPath  = "/office/sign-in"
	CinemasPath = "/office/cinemas"
	RestorePath = "/office/restore"
	AccountPath = "/office/account"
	EnrolPath   = AccountPath + "/second-factor"
)

// CinemaPath is what the addresses of a cinema's pages begin with.
func CinemaPath(id catalog.ID) string { return CinemasPath + "/" + id.String() }

// MembersPath is what the addresses of a cinema's pages about members begin with.
func MembersPath(cinema catalog.ID) string { return CinemaPath(cinema) + "/members" }

// ShowPath is the address of a show's page.
func ShowPath(id catalog.ID) string { return "/office/shows/" + id.String() }

// BookingPath is the address of a booking's page.
func BookingPath(id booking.ID) string { return "/office/bookings/" + id.String() }

// OrderPath is the address of an order's page.
func OrderPath(id booking.ID) string { return "/office/orders/" + id.String() }
