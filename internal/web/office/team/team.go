// Package team is the office's pages about its own staff: signing in, accounts, and the log of what they did.
package team

import (
	"context"
	"embed"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

const (
	accountPath  = "/office/account"
	staffPath    = "/office/staff"
	activityPath = "/office/activity"
)

//go:embed pages
var templates embed.FS

var newPage = office.Pages(templates)

type pages struct{ *app.App }

// Routes lists the pages. Those that take a password keep their own log.
func Routes(a *app.App) []office.Route {
	p := pages{a}
	const member = staffPath + "/{member}"
	welcome, changePassword := web.Load(p.invited, p.welcome), web.Load(p.accountView, p.changePassword)
	disable, enable := p.setDisabled(true, "%s is disabled, and signed out everywhere"), p.setDisabled(false, "%s can sign in again")
	return []office.Route{
		{Pattern: "GET " + office.SignInPath, Public: true, Handle: p.signInForm},
		{Pattern: "POST " + office.SignInPath, Public: true, Unlogged: true, Handle: p.signIn},
		{Pattern: "GET " + staff.LinkPath + "{token}", Public: true, Handle: office.View(welcomePage, p.invited)},
		{Pattern: "POST " + staff.LinkPath + "{token}", Public: true, Unlogged: true, SetsPassword: true, Handle: welcome},
		{Pattern: "POST /office/sign-out", Role: staff.Door, Filtered: true, Action: "Sign out", Handle: p.signOut},
		{Pattern: "GET " + accountPath, Role: staff.Door, Filtered: true, Handle: office.View(accountPage, p.accountView)},
		{Pattern: "POST " + accountPath, Role: staff.Door, Filtered: true, Unlogged: true, SetsPassword: true, Handle: changePassword},

		{Pattern: "GET " + staffPath, Role: staff.Owner, Filtered: true, Menu: "Staff", Handle: p.list},
		{Pattern: "GET " + staffPath + "/add", Role: staff.Owner, Filtered: true, Handle: p.addForm},
		{Pattern: "POST " + staffPath + "/add", Role: staff.Owner, Filtered: true, Action: "Add a member of staff", Handle: p.add},
		{Pattern: "GET " + member, Role: staff.Owner, Filtered: true, Handle: p.onMember(p.changeForm)},
		{Pattern: "POST " + member, Role: staff.Owner, Filtered: true, Action: "Change a member of staff", Handle: p.onMember(p.change)},
		{Pattern: "POST " + member + "/link", Role: staff.Owner, Filtered: true, Action: "Make a link", Handle: p.onMember(p.newLink)},
		{Pattern: "POST " + member + "/disable", Role: staff.Owner, Filtered: true, Action: "Disable a member of staff", Handle: disable},
		{Pattern: "POST " + member + "/enable", Role: staff.Owner, Filtered: true, Action: "Enable a member of staff", Handle: enable},

		{Pattern: "GET " + activityPath, Role: staff.Manager, Filtered: true, Menu: "Activity", Handle: p.activity},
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
func (l cinemaList) Of(m staff.Member) string {
	if m.Everywhere() {
		return "every cinema"
	}
	var names []string
	for _, cinema := range l {
		if m.WorksAt(cinema.ID) {
			names = append(names, l.Name(cinema))
		}
	}
	return web.List(names).String()
}
