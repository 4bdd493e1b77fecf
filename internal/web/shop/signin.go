package shop

import (
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/notify/sms"
)

// returnCookie has the show whose checkout the buyer left to sign in, and any coupon that they
// left it for. It is a cookie so that the mailed link finds it too.
const (
	returnCookie   = "return"
	returnLifetime = 15 * time.Minute
)

var codePage, confirmPage = newPage("code"), newPage("confirm")

type codeView struct {
	// Email or Phone is where the code went.
	Email, Phone, Problem string
	// Channels are those by which a text can be sent again.
	Channels []sms.Channel
	// Adding is set if the code adds the address to the account of a buyer who has signed in.
	Adding bool
	// Reserve is the hold that signing in reserves, if any, and HeldUntil its deadline.
	Reserve, HeldUntil string
	// Back leads to where the address was typed.
	Back string
}

type confirmView struct {
	Reserve bool
	// Problem says why a hold was not reserved, and Back is its page.
	Problem, Back string
}

// readCodeView takes what the forms that ask for a code, and those that give one, have in common.
func readCodeView(c *web.Call) codeView {
	view := codeView{
		Email: strings.TrimSpace(c.PostForm.Get("email")), Phone: strings.TrimSpace(c.PostForm.Get("phone")),
		Adding: c.PostForm.Has("add"), Back: "/account",
	}
	if id, reserving := holdToReserve(c); reserving {
		view.Reserve, view.Back = id.String(), checkoutPath(id.Show)
	}
	return view
}

func (s shop) requestSignIn(c *web.Call) error {
	view := readCodeView(c)
	if c.PostForm.Has("phone") && view.Email+view.Phone == "" {
		return s.renderAccount(c, fault.New(fault.Invalid, "give your mobile number"))
	}
	err := s.RequestSignIn(c.Context(), customers.SignInRequest{
		Email: view.Email, Phone: view.Phone, Channel: sms.Channel(c.PostForm.Get("channel")), Adding: view.Adding, Client: c.Client(),
		Language: c.Language.Tag,
	})
	switch {
	case hasCode(err):
	case web.Refused(err):
		return s.renderAccount(c, err)
	default:
		return err
	}
	if show, err := catalog.ParseID(c.PostForm.Get("show")); err == nil {
		back := url.Values{"show": {show.String()}, "coupon": {c.PostForm.Get("coupon")}}
		c.SetCookie(returnCookie, back.Encode(), s.Now().Add(returnLifetime))
	}
	return s.renderCode(c, view, err)
}

// hasCode reports whether, after a request to sign in, the address has a code that works.
func hasCode(outcome error) bool {
	return outcome == nil || errors.Is(outcome, customers.ErrSentAlready)
}

func (s shop) renderCode(c *web.Call, view codeView, problem error) error {
	s.markBrowser(c)
	status, message := c.Explain(problem)
	view.Problem, view.Channels = message, s.Customers.CodeChannels()
	return c.Render(status, codePage, view)
}

func (s shop) signInByCode(c *web.Call) error {
	view := readCodeView(c)
	return signInOnce(c, func() error {
		if view.Adding {
			return s.addAddress(c, view)
		}
		signIn, address := s.Customers.SignInByCode, view.Email
		if view.Phone != "" {
			signIn, address = s.Customers.SignInByPhone, view.Phone
		}
		session, err := signIn(c.Context(), c.Client(), address, c.PostForm.Get("code"))
		return s.signIn(c, session, err, func() error { return s.renderCode(c, view, err) })
	})
}

func (s shop) addAddress(c *web.Call, view codeView) error {
	v, err := s.visitor(c)
	if err != nil {
		return err
	}
	added := booking.Contact{Email: view.Email, Phone: view.Phone}
	switch err := s.Customers.AddAddress(c.Context(), v.customer, c.Client(), added, c.PostForm.Get("code")); {
	case web.Refused(err):
		return s.renderCode(c, view, err)
	case err != nil:
		return err
	}
	return c.Redirect("/account")
}

// confirmSignIn only asks, since mail scanners open links and a link works once.
func (s shop) confirmSignIn(c *web.Call) error {
	s.markBrowser(c)
	return c.Render(http.StatusOK, confirmPage, confirmView{Reserve: c.Form.Has(customers.ReserveParameter)})
}

func (s shop) signInByLink(c *web.Call) error {
	return signInOnce(c, func() error {
		session, err := s.Customers.SignInByLink(c.Context(), c.PathValue("token"))
		return s.signIn(c, session, err, func() error { return s.renderAccount(c, err) })
	})
}

func (s shop) signIn(c *web.Call, session customers.Session, err error, refuse func() error) error {
	hold, reserving := holdToReserve(c)
	switch {
	case web.Refused(err) && reserving && s.hasReserved(c, hold): // as after a double click
		return c.Redirect(s.Tickets.Path(hold))
	case web.Refused(err):
		return refuse()
	case err != nil:
		return err
	}
	c.SetCookie(customerCookie, session.Token, session.ExpiresAt)
	if reserving {
		return s.confirmReservation(c, session, hold)
	}
	back, _ := url.ParseQuery(c.Cookie(returnCookie)) // an unreadable cookie gives no show
	show, err := catalog.ParseID(back.Get("show"))
	if err != nil {
		return c.Redirect("/account")
	}
	c.DeleteCookie(returnCookie)
	if coupon := back.Get("coupon"); coupon != "" {
		return c.Redirect(checkoutPath(show) + "?coupon=" + url.QueryEscape(coupon))
	}
	return c.Redirect(checkoutPath(show))
}

// signOut forgets the guest too, so that the next person at this browser sees nobody's tickets.
func (s shop) signOut(c *web.Call) error {
	if err := s.Customers.SignOut(c.Context(), c.Cookie(customerCookie)); err != nil {
		return err
	}
	c.DeleteCookie(customerCookie)
	c.DeleteCookie(guestCookie)
	c.DeleteCookie(signingInCookie)
	c.DeleteCookie(web.BasketCookie)
	return c.Redirect("/account")
}

// signingInCookie tells a double click from another browser that has the same link or code.
const signingInCookie = "signing-in"

// markBrowser goes before a page whose form signs in.
func (s shop) markBrowser(c *web.Call) {
	if c.Cookie(signingInCookie) == "" {
		c.SetCookie(signingInCookie, rand.Text(), s.Now().Add(time.Hour))
	}
}

// signInOnce gives a second click the session of the first, which has used the link or the code up.
func signInOnce(c *web.Call, handle func() error) error {
	if browser := c.Cookie(signingInCookie); browser != "" {
		return c.Once(browser, handle)
	}
	return handle()
}
