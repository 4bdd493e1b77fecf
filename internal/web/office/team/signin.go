package team

import (
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/web/office"
)

// knownCookie outlasts signing out. It keeps a stranger's wrong passwords from shutting this browser out.
const knownCookie = "known"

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
	p.keep(c, session)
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
	return staff.Credentials{Email: c.PostFormValue("email"), Password: c.PostFormValue("password"), Client: c.Client(), Device: c.Cookie(knownCookie)}
}

func (p pages) keep(c *office.Call, session staff.Session) {
	c.SetCookie(office.SessionCookie, session.Token, session.ExpiresAt)
	c.SetCookie(knownCookie, session.Device, p.Now().Add(365*24*time.Hour))
}

func (p pages) signOut(c *office.Call) error {
	if err := p.Staff.SignOut(c.Context(), c.Cookie(office.SessionCookie)); err != nil {
		return err
	}
	c.DeleteCookie(office.SessionCookie)
	return c.Done(office.SignInPath, "Signed out")
}

// welcomeForm leaves the link unused, since chat programs open links by themselves.
func (p pages) welcomeForm(c *office.Call) error {
	m, err := p.Staff.LinkFor(c.Context(), c.PathValue("token"))
	if err != nil {
		return err
	}
	return c.Page(welcomePage, m)
}

func (p pages) welcome(c *office.Call) error {
	m, err := p.Staff.LinkFor(c.Context(), c.PathValue("token"))
	if err != nil {
		return err
	}
	given := credentials(c)
	if m.ID == 0 {
		m.Name, m.Email = c.PostFormValue("name"), given.Email
	}
	var session staff.Session
	if given.Password, err = newPassword(c); err == nil {
		session, err = p.Staff.UseLink(c.Context(), c.PathValue("token"), m.Name, given)
	}
	if err != nil {
		return c.Refuse(err, welcomePage, m)
	}
	p.keep(c, session)
	return c.Redirect(office.HomePath)
}
