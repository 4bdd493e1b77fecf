// Package office is the frame of the staff's pages: who may open each, the menu, the layout and the log of actions.
// The pages themselves are in the folders beneath, each of which gives a list of [Route].
//
// A route's address says what it concerns, and the frame checks that against the member's cinemas
// before any handler runs. With {cinema}, {show}, {booking} or {order} in it, a route concerns that cinema.
// Without any, it concerns them all, unless it is marked as Filtered.
//
// A form that has an Action or is SingleUse is handled once, however often its button is clicked.
package office

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
)

// SessionCookie holds the token of a [staff.Session].
const SessionCookie = web.StaffCookie

// maxUploadMegabytes is the most that any handler takes.
const maxUploadMegabytes = 20

var pressedTwice = i18n.Message("If you pressed twice, first see whether it is paid.")

// Route is one method on one address.
type Route struct {
	// Pattern is as for [http.ServeMux], such as "POST /office/shows/{show}/cancel".
	Pattern string
	// Role is the least that may use it. Only a route that is Public has none.
	Role staff.Role
	// Public is for the pages on which somebody signs in.
	Public bool
	// Filtered is for a route that names no cinema, and itself keeps to the member's.
	Filtered bool
	// Shared is for what the cinemas have in common, and is enough for a member who works at all that there are so far.
	Shared bool
	// Action is what the log calls a use of the route, such as "Cancel a show". Every POST
	// has one, unless it is Unlogged: it changes nothing, or keeps a log of its own.
	Action   string
	Unlogged bool
	// SingleUse is for a form whose success uses up the link, the code or the session by which it was sent.
	SingleUse bool
	// AsksPassword is for a form that a stolen session must not be enough for. The frame asks for the
	// password first, unless it has just done so, and keeps what was typed. It cannot keep an upload.
	AsksPassword bool
	// BeforeEnrolling is for the few routes that are open to a member who must first set up a second factor.
	BeforeEnrolling bool
	// TakesMoney is for a form with a button for each tender, whose every refusal must say that nothing was recorded.
	TakesMoney bool
	// EveryLanguage is for a page whose messages are in every catalogue, and not only in those that have the whole office.
	EveryLanguage bool
	// Menu is the route's name in the menu, if it is there. Like Action it is a message, and so must be a literal.
	Menu   string
	Handle func(*Call) error
}

// ForRole gives all of the routes one role.
func ForRole(role staff.Role, routes []Route) []Route {
	for i := range routes {
		routes[i].Role = role
	}
	return routes
}

// InEveryLanguage sets [Route.EveryLanguage] for all of the routes.
func InEveryLanguage(routes []Route) []Route {
	for i := range routes {
		routes[i].EveryLanguage = true
	}
	return routes
}

// View returns a handler that only loads a view and shows it on a page.
func View[T any](page *web.Page, load func(*Call) (T, error)) func(*Call) error {
	return web.Load(load, func(c *Call, view T) error { return c.Page(page, view) })
}

// Fresh returns a handler that shows a page as it is before any of its forms has been refused.
func Fresh(render func(c *Call, refusal error) error) func(*Call) error {
	return func(c *Call) error { return render(c, nil) }
}

// PerCinema reports whether the route concerns one cinema.
func (r *Route) PerCinema() bool {
	return slices.ContainsFunc([]string{"{cinema}", "{show}", "{booking}", "{order}"}, func(id string) bool {
		return strings.Contains(r.Pattern, id)
	})
}

func (r *Route) allows(c *Call) bool {
	return c.Member.Is(r.Role) && (r.PerCinema() || r.Filtered || c.Member.Everywhere() || r.Shared && c.WorksAtAll())
}

type frame struct {
	app    *app.App
	routes []Route
}

// Register adds routes to a site, with the menu in their order. It panics on one that lacks its role or its action.
func Register(site *web.Site, a *app.App, routes []Route) {
	f := &frame{a, routes}
	for _, r := range append(routes, Route{Pattern: "GET " + HomePath, Role: staff.Door, Filtered: true, Handle: f.home}) {
		if r.Public == (r.Role != "") || !strings.HasPrefix(r.Pattern, "GET ") && r.Action == "" && !r.Unlogged {
			panic("office: " + r.Pattern + " needs a role and an action")
		}
		if r.TakesMoney {
			// The site refuses before it knows whether this repeats a click that went through.
			site.WarnOnRefusal(r.Pattern, i18n.Join([]i18n.Text{nothingRecorded, pressedTwice}, " "))
		}
		site.Private(r.Pattern, func(request *web.Call) error { return f.serve(&Call{Call: request, frame: f}, &r) })
	}
	site.Private("GET "+HomePath+"/{$}", func(c *web.Call) error { return c.Redirect(HomePath) })
}

func (f *frame) serve(c *Call, r *Route) error {
	c.OfferStaffLanguages(r.EveryLanguage)
	c.tookMoney = r.TakesMoney && c.PostForm.Get("method") != ""
	if r.SingleUse {
		return c.Once("", func() error { return f.authenticate(c, r) })
	}
	return f.authenticate(c, r)
}

func (f *frame) authenticate(c *Call, r *Route) error {
	if r.Public {
		return c.fail(r.Handle(c))
	}
	var err error
	c.Visit, err = f.app.Staff.Visit(c.Context(), c.Cookie(SessionCookie))
	c.Member = c.Visit.Member
	if errors.Is(err, fault.Unauthorized) {
		return askToSignIn(c)
	}
	if err == nil {
		err = f.authorize(c, r)
	}
	switch {
	case err != nil:
		return c.fail(err)
	case c.Visit.MustEnrol() && !r.BeforeEnrolling:
		return c.fail(askToEnrol(c))
	case r.AsksPassword:
		return c.fail(f.withPassword(c, r))
	}
	return c.fail(f.run(c, r))
}

func askToSignIn(c *Call) error {
	if c.tookMoney {
		return c.fail(fault.New(fault.Unauthorized, "you have been signed out: sign in and try again"))
	}
	if c.Method == http.MethodGet && c.URL.Path != HomePath {
		return c.Redirect(SignInPath + "?next=" + url.QueryEscape(c.URL.RequestURI()))
	}
	return c.Redirect(SignInPath)
}

// authorize checks the member's role, and finds what the address names.
func (f *frame) authorize(c *Call, r *Route) error {
	switch {
	case !c.Member.Is(r.Role):
		return fault.New(fault.Forbidden, "your role does not allow this: it needs the role %s", r.Role.Name())
	case !r.allows(c):
		return fault.New(fault.Forbidden, "this concerns every cinema, and you work at only some")
	case !r.PerCinema():
		return nil
	}
	cinema, show, err := f.resolve(c)
	if err != nil {
		return err
	}
	if !c.Member.WorksAt(cinema.ID) {
		return fault.New(fault.Forbidden, "you do not work at this cinema")
	}
	c.Cinema, c.Show = cinema, show
	c.AtCinema(cinema)
	return nil
}

// resolve loads the cinema and the show from the most specific id in the address.
func (f *frame) resolve(c *Call) (cinema *catalog.Cinema, show *catalog.Show, err error) {
	if c.PathValue("order") != "" {
		cinema, err = f.resolveOrder(c)
		return cinema, nil, err
	}
	var id catalog.ID
	if text := c.PathValue("booking"); text != "" {
		c.Booking, err = booking.ParseID(text)
		id = c.Booking.Show
	} else {
		id, err = catalog.ParseID(cmp.Or(c.PathValue("show"), c.PathValue("cinema")))
	}
	if err != nil {
		return nil, nil, err
	}
	if c.PathValue("booking") == "" && c.PathValue("show") == "" {
		cinema, err = f.app.Programme.Cinema(c.Context(), id)
		return cinema, nil, err
	}
	show, err = f.app.Programme.Show(c.Context(), id)
	if err != nil {
		return nil, nil, err
	}
	return show.Cinema, show, nil
}

// resolveOrder goes by the order itself, since its id may be a show's or a cinema's, and that of any of its bookings leads to it.
func (f *frame) resolveOrder(c *Call) (*catalog.Cinema, error) {
	id, err := booking.ParseID(c.PathValue("order"))
	if err != nil {
		return nil, err
	}
	o, err := f.app.Sales.Order(c.Context(), access.Program(), access.Order(id))
	if err != nil {
		return nil, err
	}
	c.Order = o.ID
	return f.app.Programme.Cinema(c.Context(), o.Cinema)
}

func (f *frame) run(c *Call, r *Route) error {
	if r.Action == "" {
		return r.Handle(c)
	}
	// An upload has no fields until it is read. What is wrong with one is left to its handler, which reads it again.
	if c.Member.Is(staff.Manager) && c.ContentLength > 0 && c.ContentLength <= maxUploadMegabytes<<20 {
		_ = c.ParseUpload(maxUploadMegabytes)
	}
	return c.Once(c.Cookie(SessionCookie), func() error { return f.log(c, r) })
}

// log opens an entry in the activity log, calls the handler, and completes the entry with the outcome.
func (f *frame) log(c *Call, r *Route) error {
	var cinema catalog.ID
	if c.Cinema != nil {
		cinema = c.Cinema.ID
	}
	end, err := f.app.Staff.Log(c.Context(), c.Member, cinema, r.Action)
	if err != nil {
		return err
	}
	err = r.Handle(c)
	if err != nil {
		c.setRefused(err)
	}
	if err := end(cmp.Or(c.outcome, "Done"), c.failed); err != nil {
		f.app.Logger.Error("could not log the outcome of a staff action", "action", r.Action, "error", err)
	}
	return err
}
