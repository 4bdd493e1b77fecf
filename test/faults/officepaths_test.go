package faults

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
)

const programmeHeader = "city,cinema,screen,movie,start,minutes\n"

var catalogPaths = []path{
	{name: "import", act: func(c *cinema) error {
		return c.load("shows.csv", programmeHeader+"Pune,Regal,1,Night Train,2031-01-24 19:00,90\nPune,Regal,1,Monsoon Café,2031-01-23 19:00,125")
	}},
	{name: "add a cinema", act: func(c *cinema) error {
		venue := catalog.Venue{Name: "Plaza", City: "Goa", Timezone: "Asia/Kolkata", Currency: "INR"}
		venue.Prices = map[string]int64{"regular": 15000}
		_, _, err := c.Programme.AddCinema(ctx, venue)
		return err
	}},
	{name: "edit a cinema", act: func(c *cinema) error {
		return failure(c.Programme.EditCinema(ctx, c.id, func(v *catalog.Venue) error { v.Prices["regular"] = 25000; return nil }))
	}},
	{name: "add a screen", act: (*cinema).addScreen},
	{name: "remove a screen", prepare: func(c *cinema) { must(c.addScreen()) }, act: func(c *cinema) error {
		return c.Programme.RemoveScreen(ctx, c.id, c.screen)
	}},
	{name: "add a movie", act: func(c *cinema) error {
		_, _, err := c.Programme.AddMovie(ctx, catalog.Release{Title: "Night Train"})
		return err
	}},
	{name: "merge a movie", prepare: func(c *cinema) {
		_, _, err := c.Programme.AddMovie(ctx, catalog.Release{Title: "Twin"})
		must(err)
	}, act: func(c *cinema) error {
		twins, err := c.Search.FindMovies(ctx, "Twin", "")
		if err != nil {
			return err
		}
		return failure(c.Programme.MergeMovie(ctx, c.movie, twins.Items[0].ID))
	}},
	{name: "edit a movie", act: func(c *cinema) error {
		return failure(c.Programme.EditMovie(ctx, c.movie, func(r *catalog.Release) error { r.Title = "Night Train"; return nil }))
	}},
	{name: "add shows", act: func(c *cinema) error {
		return failure(c.Programme.AddShows(ctx, c.id, programme.Adding{},
			programme.Series{Screen: "1", Movie: "Night Train", Start: "2031-01-24 19:00", Details: catalog.Details{Minutes: 90}}))
	}},
	{name: "copy last week", act: func(c *cinema) error {
		return failure(c.Programme.CopyLastWeek(ctx, c.id, time.Date(2031, time.January, 30, 0, 0, 0, 0, time.UTC), programme.Adding{}))
	}},
	{name: "edit a show", act: func(c *cinema) error {
		return failure(c.Programme.EditShow(ctx, c.evening, func(s *catalog.Screening) error { s.Rating = "U"; return nil }))
	}},
	{name: "delete a show", act: func(c *cinema) error { return c.Programme.DeleteShow(ctx, c.matinee) }},
	{name: "add a coupon", act: func(c *cinema) error {
		return failure(c.Programme.AddCoupon(ctx, catalog.Coupon{Code: "TEN", Amount: 1000, Currency: "INR"}))
	}},
	{name: "edit a coupon", act: func(c *cinema) error {
		return failure(c.Programme.EditCoupon(ctx, "QUARTER", func(coupon *catalog.Coupon) error { coupon.Uses = 9; return nil }))
	}},
	{name: "delete a coupon", act: func(c *cinema) error { return c.Programme.DeleteCoupon(ctx, "QUARTER") }},
}

// addScreen leaves its id in screen.
func (c *cinema) addScreen() (err error) {
	c.screen, _, err = c.Programme.SaveScreen(ctx, c.id, programme.ScreenChange{Screen: catalog.Screen{Name: "2", Plan: "A rr.rrrr.rr"}})
	return err
}

var settingPaths = []path{
	{name: "change the brand", act: func(c *cinema) error { return c.Brand.Set(ctx, brand.Settings{Name: "Regal", Colour: "#b3261e"}) }},
	{name: "write the terms", act: func(c *cinema) error { return c.Brand.SetTexts(ctx, [len(brand.Texts)]string{"No refunds."}) }},
	{name: "set the logo", act: func(c *cinema) error { return c.Brand.SetLogo(ctx, picture()) }},
	{name: "remove the logo", prepare: func(c *cinema) { must(c.Brand.SetLogo(ctx, picture())) }, act: func(c *cinema) error { return c.Brand.RemoveLogo(ctx) }},
	{name: "set a poster", act: func(c *cinema) error { return c.Brand.SetPicture(ctx, brand.Poster, c.movie, picture()) }},
	{name: "make a key", act: (*cinema).makeKey},
	{name: "revoke a key", prepare: func(c *cinema) { must(c.makeKey()) }, act: func(c *cinema) error { return c.Keys.Revoke(ctx, "kiosk") }},
	{name: "set a payment account", inSteps: true, aside: []string{"installation.subscribed"}, act: func(c *cinema) error {
		regal := &catalog.Cinema{Currency: "INR", Policies: catalog.Policies{Prices: map[string]int64{catalog.Regular: 20000}}}
		trial := integrations.Trial{Cinema: regal, ReturnURL: c.PublicURL, At: c.Now()}
		return c.Integrations.SetAccount(ctx, integrations.Stripe, integrations.Account{Key: fakepay.StripeKey}, trial)
	}},
	{name: "set the mail server", inSteps: true, aside: []string{"installation.subscribed"}, act: func(c *cinema) error {
		secret, _ := c.smtp.User.Password()
		mail := integrations.Mail{Host: c.smtp.Hostname(), Port: c.smtp.Port(), User: c.smtp.User.Username(), Password: secret, From: "tickets@example.com"}
		return c.Integrations.SetMail(ctx, mail, "owner@example.com")
	}},
	{name: "add a webhook", inSteps: true, aside: []string{"installation.subscribed"}, act: (*cinema).addWebhook},
	{name: "remove a webhook", inSteps: true, aside: []string{"installation.subscribed"}, prepare: func(c *cinema) { must(c.addWebhook()) }, act: func(c *cinema) error {
		return c.Integrations.RemoveWebhook(ctx, c.word)
	}},
}

func picture() []byte {
	var file bytes.Buffer
	must(png.Encode(&file, image.NewGray(image.Rect(0, 0, 8, 8))))
	return file.Bytes()
}

func (c *cinema) makeKey() error { return failure(c.Keys.Create(ctx, "kiosk", keys.Scope{})) }

// addWebhook leaves its name in word. No job runs on these paths, so nothing is sent.
func (c *cinema) addWebhook() (err error) {
	c.word, err = c.Integrations.AddWebhook(ctx, "https://hooks.example.com/usher", nil, "")
	return err
}

var (
	cashier  = staff.Member{Name: "The cashier", Email: "cashier@example.com", Role: staff.Cashier}
	password = staff.Credentials{Email: cashier.Email, Password: "four quite unrelated words"}
)

var peoplePaths = []path{
	{name: "add a member", act: func(c *cinema) error { return failure(c.Staff.Add(ctx, cashier)) }},
	{name: "invite a member", act: func(c *cinema) error { return failure(c.Staff.Invite(ctx, c.owner, cashier)) }},
	{name: "choose a password", prepare: (*cinema).invited, act: func(c *cinema) error { return failure(c.Staff.UseLink(ctx, c.word, "", password)) }},
	{name: "sign a member in", repeats: true, aside: []string{"staff_tries", "activity"}, prepare: (*cinema).signedIn, act: func(c *cinema) error {
		return failure(c.Staff.SignIn(ctx, password))
	}},
	{name: "change a password", repeats: true, aside: []string{"staff_tries", "activity"}, prepare: func(c *cinema) {
		c.signedIn()
		testkit.Get(c.Staff.SignIn(ctx, password)) // a second session, whose end shows the change
	}, act: func(c *cinema) error {
		return failure(c.Staff.ChangePassword(ctx, password, password.Password)) // the same one, so that a retry still knows it
	}},
	{name: "sign a member out", prepare: (*cinema).signedIn, act: func(c *cinema) error { return c.Staff.SignOut(ctx, c.word) }},
	{name: "disable a member", prepare: (*cinema).signedIn, act: func(c *cinema) error {
		return failure(c.Staff.Disable(ctx, c.owner, c.member.ID, true))
	}},
	{name: "mail a buyer a sign-in", repeats: true, aside: []string{"jobs.subject"}, act: func(c *cinema) error {
		return c.Customers.RequestSignIn(ctx, customers.SignInRequest{Email: "buyer@example.com"})
	}},
	{name: "sign a buyer in", prepare: func(c *cinema) {
		must(c.Customers.RequestSignIn(ctx, customers.SignInRequest{Email: "buyer@example.com"}))
		testkit.Get(sqldb.Get(ctx, c.Store.DB(), []any{&c.word}, "SELECT challenge FROM sign_ins"))
	}, aside: []string{"jobs.subject"}, act: func(c *cinema) error {
		_, err := c.Customers.SignInByLink(ctx, c.Customers.Secret.Seal("link", c.word))
		if fault.CodeOf(err) == fault.Unauthorized { // which is how a link says that it is gone
			return fault.New(fault.NotFound, "%v", err)
		}
		return err
	}},
	{name: "number the invoices", prepare: func(c *cinema) { c.sold() }, act: func(c *cinema) error { return c.Documents.Number(ctx) }},
	{name: "erase a buyer", inSteps: true, prepare: func(c *cinema) {
		c.sold()
		testkit.Get(c.Sales.Hold(ctx, trusted, c.matinee, &booking.Request{Count: 1, Email: new("buyer@example.com")}))
		c.clock.Advance(5 * 24 * time.Hour)
		must(c.Engine.ExpireHolds(ctx))
		must(c.Customers.RequestSignIn(ctx, customers.SignInRequest{Email: "buyer@example.com"}))
	}, act: func(c *cinema) error {
		return failure(c.Privacy.Erase(ctx, booking.Person{Email: "buyer@example.com"}))
	}},
}

// invited leaves the link's token in word.
func (c *cinema) invited() {
	link := testkit.Get(c.Staff.Invite(ctx, c.owner, cashier))
	_, c.word, _ = strings.Cut(link.URL, staff.LinkPath)
	c.member = link.Member
}

// signedIn leaves the session's token in word.
func (c *cinema) signedIn() {
	c.invited()
	c.word = testkit.Get(c.Staff.UseLink(ctx, c.word, "", password)).Token
}
