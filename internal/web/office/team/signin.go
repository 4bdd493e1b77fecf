package team

import (
	"errors"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/web/office"
)

const (
	// deviceCookie outlasts signing out. It keeps a stranger's wrong passwords from shutting this browser out.
	deviceCookie = "known"
	// challengeCookie lasts from the password to the code.
	challengeCookie = "challenge"
)

var signInPage, codePage, welcomePage = newPage("signin"), newPage("code"), newPage("welcome")

type signInView struct {
	Email, Next string
	NoOwner     bool
}

func (p pages) signInForm(c *office.Call) error {
	if _, err := p.Staff.Visit(c.Context(), c.Cookie(office.SessionCookie)); err == nil {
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
	if session.Challenge != "" {
		c.SetCookie(challengeCookie, session.Challenge, session.ExpiresAt)
		return goOn(c, codePath)
	}
	return p.enter(c, session)
}

func (pages) codeForm(c *office.Call) error {
	if c.Cookie(challengeCookie) == "" {
		return goOn(c, office.SignInPath)
	}
	return c.Page(codePage, next(c))
}

func (p pages) code(c *office.Call) error {
	session, err := p.Staff.AnswerChallenge(c.Context(), c.Cookie(challengeCookie), credentials(c))
	if errors.Is(err, staff.ErrDeadChallenge) {
		return c.Refuse(err, signInPage, signInView{Next: next(c)})
	}
	if err != nil {
		return c.Refuse(err, codePage, next(c))
	}
	c.DeleteCookie(challengeCookie)
	return p.enter(c, session)
}

// enter leads a member who has signed in to where they were going.
func (p pages) enter(c *office.Call, session staff.Session) error {
	p.setSessionCookies(c, session)
	if session.OfferFactor {
		return goOn(c, office.EnrolPath)
	}
	return c.Redirect(next(c))
}

// goOn leads to another step of signing in.
func goOn(c *office.Call, step string) error {
	return c.Redirect(step + "?next=" + url.QueryEscape(next(c)))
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
		Email: c.PostFormValue("email"), Password: c.PostFormValue("password"), Code: c.PostFormValue("code"),
		Client: c.Client(), UserAgent: c.UserAgent(), Device: c.Cookie(deviceCookie),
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

// link returns the link in the address. It leaves it unused, since chat programs open links by themselves.
func (p pages) link(c *office.Call) (staff.Link, error) {
	return p.Staff.FindLink(c.Context(), c.PathValue("token"))
}

func (p pages) welcome(c *office.Call, link staff.Link) error {
	given := credentials(c)
	if link.Member.ID == 0 {
		link.Member.Name, link.Member.Email = c.PostFormValue("name"), given.Email
	}
	var session staff.Session
	password, err := newPassword(c)
	if err == nil {
		given.Password = password
		session, err = p.Staff.UseLink(c.Context(), c.PathValue("token"), link.Member.Name, given)
	}
	if err != nil {
		return c.Refuse(err, welcomePage, link)
	}
	return p.enter(c, session)
}
