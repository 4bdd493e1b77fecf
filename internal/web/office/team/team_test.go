package team_test

import (
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
)

const password = "three unrelated words"

var linkPattern = regexp.MustCompile(`http://\S+/office/welcome/\w+`)

// open returns an office without an owner, and the link that makes one.
func open(t *testing.T, db string) (*testsite.Site, string) {
	o := testsite.Open(t, db, app.Config{})
	o.Staff.Cost = staff.Cost{KiB: 8, Passes: 1}
	link, err := o.Staff.FirstLink(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return o, link.URL
}

func TestFromTheFirstLinkToAMemberWhoLeaves(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		o, first := open(t, db)
		owner, usher := testbrowser.NewPlain(t), testbrowser.NewPlain(t)
		owner.Get(o.URL + "/office").Says("no owner yet")
		owner.Get(first).
			Press("Save", "name", "The <b>owner", "email", "Owner@example.com", "new", password, "again", "other words").Says("passwords differ").
			Press("Save", "new", password, "again", password)
		usher.Get(first).Says("This link has been used")
		o.Regal("")

		form := owner.Get(o.URL+"/office/staff").Says("The <b>owner", "owner@example.com", "only you").Follow("Add somebody")
		form.Press("Add", "name", "The usher", "email", "door1", "cinema", "").Press("Confirm", "confirm_password", password).Says("Tick where they work")
		form.Press("Add", "name", "The usher", "email", "door1", "reach", "all").Says("both are ticked")
		link := linkPattern.FindString(form.Press("Add", "name", "The usher", "email", "door1", "role", "door").Says("until Thursday 23 January 2031").Source)
		usher.Get(link)
		usher.Get(link).Says("Welcome, The usher").Press("Save", "new", password, "again", password)
		usher.Get(o.URL + "/office/staff").Says("it needs the role Owner")

		account := usher.Get(o.URL + "/office/account").Says("Door · Regal")
		account.Press("Change password", "password", "wrong", "new", "four more plain words", "again", "four more plain words").Says("not your present password")
		signIn := account.Press("Change password", "password", password, "new", "four more plain words", "again", "four more plain words").
			Says("Your password is changed").Press("Sign out").Says("Signed out", "!no owner yet")
		signIn.Press("Sign in", "email", "door1", "password", password).Says("do not match")
		usher.Get(o.URL+"/office/account").Press("Sign in", "email", "door1", "password", "four more plain words").Says("Your account")

		member := owner.Get(o.URL + "/office/staff").Follow("The usher")
		member.Press("Save", "role", "manager").Says("Saved: The usher · Manager · Regal")
		log := usher.Get(o.URL+"/office/activity").Says("Sign in", "Refused: wrong password", "Sign out", "!Become the first owner").Source
		if !strings.Contains(log, `error">Refused: wrong password`) || strings.Contains(log, `error">Done`) {
			t.Errorf("the log marks other lines than the refusals:\n%s", log)
		}
		member.Press("Make a new link").Says("A link for The usher")
		member.Press("Disable").Says("The usher is disabled")
		usher.Get(o.URL + "/office/account").Says("Forgotten your password?")
		member.Get(member.URL.String()).Press("Enable").Says("can sign in again").
			Follow("Activity").Says("Become the first owner", "Add a member of staff Added: The usher · Door · Regal", "!welcome").
			Press("Show", "day", "2031-01-20").Says("Sign out").Press("Show", "day", "2031-01-21").Says("Nothing matches")
		member.Follow("Their activity").Says("Sign out", "!Become the first owner")
	})
}

func TestSigningInLeadsOnlyWithinTheOfficeAndSigningOutEndsTheSession(t *testing.T) {
	o, first := open(t, testdb.SQLite(t))
	browser := testbrowser.NewPlain(t)
	browser.Get(first).Press("Save", "name", "The owner", "email", "owner", "new", password, "again", password)
	signIn := func(next string) string {
		return browser.Send("POST", o.URL+"/office/sign-in", url.Values{"email": {"owner"}, "password": {password}, "next": {next}}).URL.String()
	}
	if got := signIn("/office/activity?day=2031-01-20"); got != o.URL+"/office/activity?day=2031-01-20" {
		t.Errorf("it led to %s", got)
	}
	home, self := signIn(""), o.URL[len("http:"):]
	for _, next := range []string{o.URL + "/docs", self + "/office/staff", "/" + self + "/docs", "/docs", "/officer", "/office/../docs", "/office/%2e%2e/docs"} {
		if got := signIn(next); got != home {
			t.Errorf("%s led to %s", next, got)
		}
	}

	link := o.Link(o.Hire(staff.Door), "/office/account")
	browser.Get(link).Press("Sign out")
	testbrowser.NewPlain(t).Get(link).Says("Forgotten your password?")
}

func TestThePagesAreAccessible(t *testing.T) {
	o, first := open(t, testdb.SQLite(t))
	o.Regal("")
	chromium := testbrowser.Start(t)
	chromium.Open(t, first, testbrowser.Phone).Accessible()
	owner := o.Hire(staff.Owner)
	tab := chromium.Open(t, o.Link(owner, "/office/staff/add"), testbrowser.Dark)
	tab.Accessible()
	tab.Type("#name", "The usher")
	tab.Type("#email", "door1")
	tab.Click("[name=reach]") // which clears the one cinema's box
	tab.Click("main .primary")
	tab.Says("A link for The usher")
	chromium.Open(t, o.Link(owner, "/office/account/second-factor"), testbrowser.Phone).Accessible()
	chromium.Open(t, o.Link(owner, "/office/activity"), testbrowser.Phone).Accessible()
}
