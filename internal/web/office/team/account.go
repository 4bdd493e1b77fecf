package team

import (
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/web/office"
)

type accountView struct {
	staff.Member
	Where string
}

func (p pages) accountView(c *office.Call) (accountView, error) {
	cinemas, err := p.cinemas(c.Context(), c.Member)
	return accountView{c.Member, cinemas.Of(c.Member)}, err
}

func (p pages) account(c *office.Call) error {
	view, err := p.accountView(c)
	if err != nil {
		return err
	}
	return c.Page(accountPage, view)
}

func (p pages) changePassword(c *office.Call) error {
	view, err := p.accountView(c)
	if err != nil {
		return err
	}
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
	p.keep(c, session)
	return c.Done(accountPath, "Your password is changed, and you are signed out everywhere else.")
}

func newPassword(c *office.Call) (string, error) {
	if c.PostFormValue("new") != c.PostFormValue("again") {
		return "", fault.New(fault.Invalid, "the two new passwords differ: type them again")
	}
	return c.PostFormValue("new"), nil
}
