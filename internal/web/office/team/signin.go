package team

import (
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/web/office"
)

// deviceCookie outlasts signing out. It keeps a stranger's wrong passwords from shutting this browser out.
const deviceCookie = "known"

var signInPage, welcomePage, accountPage = newPage("signin"), newPage("welcome"), newPage("account")

type signInView struct {
	Email, Next string
	NoOwner     bool
}

func (p pages) signInForm(c *office.Call) error {
	if _, err := p.Staff.Authenticate(c.Context(), c.Cookie(office.SessionCookie)); err == nil {
		return c.Redirect(next(c))
	}
	owned, err := p.Staff.HasOwner(c.Context())
	if err != nil {
		return err
	}
	return c.Page(signInPage, signInView{Next: next(c), NoOwner: !owned})
}

func (p pages) signIn(c *office.Call) error {
	given := credentials(c)
	session, err := p.Staff.SignIn(c.Context(), given)
	if err != nil {
		return c.Refuse(err, signInPage, signInView{Email: given.Email, Next: next(c)})
	}
	p.setSessionCookies(c, session)
	return c.Redirect(next(c))
}

// next is where to go after signing in, which is never outside the office.
func next(c *office.Call) string {
	to, err := url.Parse(c.FormValue("next"))
	if err != nil || to.Scheme != "" || to.Host != "" || !strings.HasPrefix(path.Clean(to.Path), office.HomePath+"/") {
		return office.HomePath
	}
	return (&url.URL{Path: path.Clean(to.Path), RawQuery: to.Query().Encode()}).String()
}

func credentials(c *office.Call) staff.Credentials {
	return staff.Credentials{
		Email: c.PostFormValue("email"), Password: c.PostFormValue("password"), Client: c.Client(), Device: c.Cookie(deviceCookie),
	}
}

func (p pages) setSessionCookies(c *office.Call, session staff.Session) {
	c.SetCookie(office.SessionCookie, session.Token, session.ExpiresAt)
	c.SetCookie(deviceCookie, session.Device, p.Now().Add(365*24*time.Hour))
}

func (p pages) signOut(c *office.Call) error {
	if err := p.Staff.SignOut(c.Context(), c.Cookie(office.SessionCookie)); err != nil {
		return err
	}
	c.DeleteCookie(office.SessionCookie)
	return c.Done(office.SignInPath, "Signed out")
}

// invited returns the member whose link is in the address. It leaves the link unused, since chat programs open links by themselves.
func (p pages) invited(c *office.Call) (staff.Member, error) {
	return p.Staff.LinkFor(c.Context(), c.PathValue("token"))
}

func (p pages) welcome(c *office.Call, m staff.Member) error {
	given := credentials(c)
	if m.ID == 0 {
		m.Name, m.Email = c.PostFormValue("name"), given.Email
	}
	var session staff.Session
	password, err := newPassword(c)
	if err == nil {
		given.Password = password
		session, err = p.Staff.UseLink(c.Context(), c.PathValue("token"), m.Name, given)
	}
	if err != nil {
		return c.Refuse(err, welcomePage, m)
	}
	p.setSessionCookies(c, session)
	return c.Redirect(office.HomePath)
}

type accountView struct {
	staff.Member
	Where string
}

func (p pages) accountView(c *office.Call) (accountView, error) {
	cinemas, err := p.cinemas(c.Context(), c.Member)
	return accountView{c.Member, cinemas.Of(c.Member)}, err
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
	return c.Done(accountPath, "Your password is changed, and you are signed out everywhere else.")
}

func newPassword(c *office.Call) (string, error) {
	if c.PostFormValue("new") != c.PostFormValue("again") {
		return "", fault.New(fault.Invalid, "the two new passwords differ: type them again")
	}
	return c.PostFormValue("new"), nil
}
