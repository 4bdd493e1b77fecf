package shop_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
)

const signInCode = `(?m)^[\d ]{8,9}$`

// signIn signs a page's browser in, and returns My tickets.
func (f *fixture) signIn(page *testbrowser.Page, address string) *testbrowser.Page {
	f.Helper()
	return page.Get(f.PublicURL+"/account").Press("Email me", "email", address).Press("Sign in", "code", f.mailed(signInCode)).Says("Signed in as")
}

// signInMail returns the code and the link of the next such mail.
func (f *fixture) signInMail() (code, link string) {
	f.Helper()
	for word := range strings.FieldsSeq(f.mailed(`(?s)\d{8}\s.*` + signInLink)) {
		link = word
		if code == "" {
			code = word
		}
	}
	return code, link
}

func TestAStrangerCannotUseUpAnAddresssSignIns(t *testing.T) {
	f := newRegal(t)
	stranger := f.Visit("/account")
	send := func(path string, form url.Values) *testbrowser.Page {
		form.Set("email", "patron@example.com")
		return stranger.Send("POST", f.PublicURL+path, form, "X-Forwarded-For", "198.51.100.1")
	}
	for range 5 {
		send("/sign-in", url.Values{}).Says("on its way")
		f.mailed(signInLink)
		send("/sign-in/code", url.Values{"code": {"1"}}).Says("code is wrong")
	}
	f.Clock.Advance(time.Minute)
	refused := f.toldToWait(send("/sign-in", url.Values{})).Says("!on its way", "The latest still works", "ask again in 9 minutes")
	refused.Press("Sign in", "code", "2").Says("!on its way")

	f.signIn(f.Visit("/account"), "patron@example.com")
}

func TestALinkThatIsOpenedElsewhereLeavesTheCodeWorking(t *testing.T) {
	f := newRegal(t)
	asked := f.checkout("A3").Press("Sign in").Press("Email me", "email", "patron@example.com")
	code, link := f.signInMail()
	f.Visit("/").Get(link).Press("Show my tickets").Says("Signed in as")
	f.Visit("/").Get(link).Press("Show my tickets").Says("has been used")

	asked.Press("Sign in", "code", code).Says("Your order", "A3")
	f.Clock.Advance(2 * time.Minute)
	asked.Press("Sign in", "code", code).Says("code is wrong")
}

func TestADoubleClickSignsInItsOwnBrowserAndNoOther(t *testing.T) {
	f := newRegal(t)
	asked := f.Visit("/account").Press("Email me", "email", "patron@example.com")
	code := f.mailed(signInCode)
	f.Visit("/account").Press("Email me", "email", "friend@example.com")
	link := f.mailed(signInLink)
	confirm := f.Visit("/").Get(link)
	for range 2 {
		asked.Press("Sign in", "code", code).Says("Signed in as", "!code is wrong")
		confirm.Press("Show my tickets").Says("Signed in as", "!has been used")
	}
	confirm.Plain = f.Visit("/").Get(link).Plain
	confirm.Press("Show my tickets").Says("has been used", "!Signed in as")
}

func TestACodeThatIsLimitedForEachBuyerAsksThemToSignIn(t *testing.T) {
	f := newRegal(t)
	f.Import("[[coupon]]\ncode = 'ONCE'\npercent = 100\nuses_per_buyer = 1", "")
	tickets := f.checkout("A3").Press("Pay", "email", "patron@example.com", "coupon", "once").Says("sign in to use it", "Pay ₹200.00").
		Press("Sign in to use").Press("Email me", "email", "patron@example.com").Press("Sign in", "code", f.mailed(signInCode)).
		Press("Apply").Says("Discount ONCE").Press("Get my tickets").Says("You’re booked")
	tickets.Get(f.seatsURL()).Press("Continue", pick("A4")...).
		Press("Pay", "email", "invented@example.com", "coupon", "once").Says("used as often as it can be by one buyer")

	f.Config.Observers = nil
	f.start()
	f.checkout("A5").Press("Apply", "coupon", "once").Says("can only be used at the counter", "!sign in")
}

func TestACodeThatWasWithdrawnComesOffAnOpenCheckout(t *testing.T) {
	f := newRegal(t)
	checkout := f.checkout("A3").Press("Apply", "coupon", "ten").Says("Pay ₹180.00")
	if err := f.Programme.DeleteCoupon(t.Context(), "TEN"); err != nil {
		t.Fatal(err)
	}
	refused := checkout.Press("Pay", "email", "patron@example.com", "add:Popcorn", "1").Says("Pay ₹300.00", "!Discount TEN")
	if count := strings.Count(refused.Source, "no code TEN"); count != 1 {
		t.Errorf("the page says %d times that the code is gone", count)
	}
}
