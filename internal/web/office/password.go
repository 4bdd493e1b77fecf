package office

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/usher-cinema/usher/fault"
)

// Only the page that asks for the password has these fields.
const (
	passwordField = "confirm_password"
	keptField     = "kept_form"
)

var passwordPage = NewPage(templates, "password.html")

type passwordView struct {
	Email, Address, Back string
	// Kept is the form that is waiting. It is encrypted, since it may hold a payment key.
	Kept string
}

// withPassword runs a route that AsksPassword. The form waits in the page that asks, so no server has to store it.
func (f *frame) withPassword(c *Call, r *Route) error {
	secret := c.Cookie(SessionCookie) + " " + c.URL.Path
	view := passwordView{Email: c.Member.Email, Address: c.URL.RequestURI(), Back: f.back(c), Kept: c.PostFormValue(keptField)}
	if view.Kept == "" {
		// Whoever is offered a second factor on signing in has only just typed the password.
		if c.Visit.Confirmed || r.BeforeEnrolling && c.Visit.New {
			return f.run(c, r)
		}
		view.Kept = c.SealForm(secret)
		return c.render(http.StatusUnauthorized, passwordPage, view, nil)
	}
	password := c.PostFormValue(passwordField)
	if !c.RestoreForm(secret, view.Kept) {
		return fault.New(fault.Invalid, "you have signed in anew since that form was sent, so nothing was done: fill it in again")
	}
	if err := f.app.Staff.Confirm(c.Context(), c.Visit, password); err != nil {
		return c.Refuse(err, passwordPage, view)
	}
	return f.run(c, r)
}

// back is the page in the menu that a form belongs to, or else the member's account.
func (f *frame) back(c *Call) string {
	m := f.menu(c)
	for _, e := range slices.Concat(m.Local, m.Shared) {
		if e.Current {
			return e.URL
		}
	}
	return AccountPath
}

// askToEnrol answers a member whose role must have a second factor, and who has none.
func askToEnrol(c *Call) error {
	if c.Method != http.MethodGet {
		return fault.New(fault.Forbidden, "your role now needs a second factor, so nothing was done: go back to the office to set it up")
	}
	return c.Redirect(EnrolPath + "?next=" + url.QueryEscape(c.URL.RequestURI()))
}
