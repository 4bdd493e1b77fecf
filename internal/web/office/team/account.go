package team

import (
	"cmp"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

var accountPage = newPage("account")

type accountView struct {
	staff.Visit
	Standing i18n.Text
	Sessions []staff.SessionSummary
	Clock    *catalog.Cinema
}

func (p pages) accountView(c *office.Call) (accountView, error) {
	cinemas, placing := p.cinemas(c.Context(), c.Member)
	sessions, listing := p.Staff.Sessions(c.Context(), c.Visit)
	return accountView{c.Visit, cinemas.Standing(c.Member), sessions, clockOf(c)}, cmp.Or(placing, listing)
}

func (p pages) changePassword(c *office.Call, view accountView) error {
	given := credentials(c)
	given.Email = c.Member.Email
	var session staff.Session
	password, err := newPassword(c)
	if err == nil {
		session, err = p.Staff.ChangePassword(c.Context(), given, password)
	}
	if err != nil {
		return c.Refuse(err, accountPage, view)
	}
	p.setSessionCookies(c, session)
	return c.Done(office.AccountPath, "Your password is changed, and you are signed out everywhere else.")
}

func newPassword(c *office.Call) (string, error) {
	if c.PostFormValue("new") != c.PostFormValue("again") {
		return "", fault.New(fault.Invalid, "the two new passwords differ: type them again")
	}
	return c.PostFormValue("new"), nil
}

func (p pages) endSession(c *office.Call) error {
	if err := p.Staff.EndSession(c.Context(), c.Visit, c.PostFormValue("session")); err != nil {
		return err
	}
	return c.Done(office.AccountPath, "That browser is signed out")
}

func (p pages) endOtherSessions(c *office.Call) error {
	if err := p.Staff.EndOtherSessions(c.Context(), c.Visit); err != nil {
		return err
	}
	return c.Done(office.AccountPath, "You are signed out everywhere else")
}
