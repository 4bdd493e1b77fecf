// Package team is the office's pages about its own staff: signing in, accounts, and the log of what they did.
package team

import (
	"context"
	"embed"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

const (
	codePath     = office.SignInPath + "/code"
	staffPath    = "/office/staff"
	activityPath = "/office/activity"
)

//go:embed pages
var templates embed.FS

var newPage = office.Pages(templates)

type pages struct{ *app.App }

// Routes lists the pages.
func Routes(a *app.App) []office.Route {
	p := pages{a}
	return slices.Concat(p.signInRoutes(), filtered(staff.Door, p.accountRoutes()), filtered(staff.Owner, p.staffRoutes()), []office.Route{
		{
			Pattern: "POST " + staffPath + "/second-factor", Role: staff.Owner, Action: "Change who must have a second factor",
			AsksPassword: true, Handle: p.requireFactor,
		},
		{Pattern: "GET " + activityPath, Role: staff.Manager, Filtered: true, Menu: "Activity", Handle: p.activity},
	})
}

func filtered(role staff.Role, routes []office.Route) []office.Route {
	for i := range routes {
		routes[i].Role, routes[i].Filtered = role, true
	}
	return routes
}

// signInRoutes keep their own log, as do all that take a password.
func (p pages) signInRoutes() []office.Route {
	const link = staff.LinkPath + "{token}"
	return []office.Route{
		{Pattern: "GET " + office.SignInPath, Public: true, Handle: p.signInForm},
		{Pattern: "POST " + office.SignInPath, Public: true, Unlogged: true, Handle: p.signIn},
		{Pattern: "GET " + codePath, Public: true, Handle: p.codeForm},
		{Pattern: "POST " + codePath, Public: true, Unlogged: true, SingleUse: true, Handle: p.code},
		{Pattern: "GET " + link, Public: true, Handle: office.View(welcomePage, p.link)},
		{Pattern: "POST " + link, Public: true, Unlogged: true, SingleUse: true, Handle: web.Load(p.link, p.welcome)},
	}
}

func (p pages) accountRoutes() []office.Route {
	const account, factor = office.AccountPath, office.EnrolPath
	return []office.Route{
		{Pattern: "POST /office/sign-out", Action: "Sign out", BeforeEnrolling: true, Handle: p.signOut},
		{Pattern: "GET " + account, Handle: office.View(accountPage, p.accountView)},
		{Pattern: "POST " + account, Unlogged: true, SingleUse: true, Handle: web.Load(p.accountView, p.changePassword)},
		{Pattern: "POST " + account + "/sessions/end", Action: "End a session", Handle: p.endSession},
		{Pattern: "POST " + account + "/sessions/end-others", Action: "End their other sessions", Handle: p.endOtherSessions},
		{Pattern: "GET " + factor, BeforeEnrolling: true, Handle: office.View(enrolPage, p.enrolView)},
		{
			Pattern: "POST " + factor, Action: "Set up a second factor", BeforeEnrolling: true, AsksPassword: true,
			Handle: web.Load(p.enrolView, p.enrol),
		},
		{Pattern: "POST " + factor + "/remove", Action: "Switch off their second factor", AsksPassword: true, Handle: p.removeFactor},
		{Pattern: "POST " + account + "/recovery-codes", Action: "Make new recovery codes", AsksPassword: true, Handle: p.newRecoveryCodes},
	}
}

// staffRoutes ask for the password wherever they open an account, whose own password would then do for everything else.
func (p pages) staffRoutes() []office.Route {
	const member = staffPath + "/{member}"
	return []office.Route{
		{Pattern: "GET " + staffPath, Menu: "Staff", Handle: office.Fresh(p.list)},
		{Pattern: "GET " + staffPath + "/add", Handle: p.addForm},
		{Pattern: "POST " + staffPath + "/add", Action: "Add a member of staff", AsksPassword: true, Handle: p.add},
		{Pattern: "GET " + member, Handle: p.onMember(p.changeForm)},
		{Pattern: "POST " + member, Action: "Change a member of staff", AsksPassword: true, Handle: p.onMember(p.change)},
		{Pattern: "POST " + member + "/link", Action: "Make a link", AsksPassword: true, Handle: p.newLink(staff.ResetPassword)},
		{
			Pattern: "POST " + member + "/lost-phone", Action: "Make a link that removes the second factor", AsksPassword: true,
			Handle: p.newLink(staff.ResetFactor),
		},
		{Pattern: "POST " + member + "/disable", Action: "Disable a member of staff", Handle: p.setDisabled(true)},
		{Pattern: "POST " + member + "/enable", Action: "Enable a member of staff", AsksPassword: true, Handle: p.setDisabled(false)},
	}
}

// cinemas lists, by name, those that a member works at.
func (p pages) cinemas(ctx context.Context, m staff.Member) (cinemaList, error) {
	all, err := p.Search.AllCinemas(ctx)
	return slices.DeleteFunc(all, func(cinema *catalog.Cinema) bool { return !m.WorksAt(cinema.ID) }), err
}

type cinemaList []*catalog.Cinema

// Name adds the city where another cinema is called the same.
func (l cinemaList) Name(cinema *catalog.Cinema) string {
	for _, other := range l {
		if other.Name == cinema.Name && other.ID != cinema.ID {
			return cinema.Name + " (" + cinema.City + ")"
		}
	}
	return cinema.Name
}

// Of says where a member works.
func (l cinemaList) Of(m staff.Member) i18n.Text {
	if m.Everywhere() {
		return i18n.Message("every cinema")
	}
	var names []string
	for _, cinema := range l {
		if m.WorksAt(cinema.ID) {
			names = append(names, l.Name(cinema))
		}
	}
	return i18n.Commas(names)
}

// Standing says what a member is, and where.
func (l cinemaList) Standing(m staff.Member) i18n.Text {
	return i18n.Join([]i18n.Text{m.Role.Name(), l.Of(m)}, " · ")
}
