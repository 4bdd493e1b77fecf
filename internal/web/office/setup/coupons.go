package setup

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/sheet"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

var couponsPage, couponPage = newPage("coupons"), newPage("coupon")

// couponView is a coupon. It has no code while it is being added.
type couponView struct {
	catalog.Coupon
	Used int
	Form form
}

// Path is the coupon's page.
func (v couponView) Path() string { return couponsPath + "/" + url.PathEscape(v.Code) }

// Worth is what the coupon takes off.
func (v couponView) Worth() string {
	worth := writeNumber(float64(v.Percent)) + "%"
	switch {
	case v.Amount != 0:
		return catalog.FormatMoney(v.Amount, v.Currency, "")
	case v.Buy != 0:
		worth = fmt.Sprintf("%d for %d", v.Buy, v.Pay)
	}
	if v.Cap != 0 {
		worth += ", up to " + catalog.FormatMoney(v.Cap, v.Currency, "")
	}
	return worth
}

// Terms says what narrows the coupon.
func (v couponView) Terms() string {
	var terms, names []string
	add := func(format, text string) {
		if day, err := time.Parse(time.DateOnly, text); err == nil {
			text = day.Format("2 Jan 2006")
		}
		if text != "" {
			terms = append(terms, fmt.Sprintf(format, text))
		}
	}
	for _, day := range v.Days {
		names = append(names, day.String()+"s")
	}
	add("from %s", v.From)
	add("until %s", v.Until)
	add("on %s", web.List(names).String())
	add("for %.80s", web.List(v.Movies).String())
	add("at %.80s", web.List(v.Cinemas).String())
	if v.UsesPerBuyer > 0 {
		add("%s for each buyer", web.Count(int(v.UsesPerBuyer), "use"))
	}
	return cmp.Or(strings.Join(terms, " · "), "every show")
}

// couponForm offers the usual cinema's currency to a coupon that has none, and reads the amount in its locale.
func couponForm(c *catalog.Coupon, usual catalog.Cinema) form {
	const discountHint = "Give a share, an amount, or an offer such as two for one. " +
		"It comes off a booking’s tickets together, and not off snacks or the fee."
	code := cmp.Or(c.Currency, usual.Currency)
	keepCurrency := func(string) error {
		c.Currency = ""
		if c.Amount != 0 || c.Cap != 0 {
			c.Currency = code
		}
		return nil
	}
	currency := currencyCode(code, func(to string) {
		c.Amount, c.Cap, code = amounts.Redenominate(c.Amount, code, to), amounts.Redenominate(c.Cap, code, to), to
	}).then(keepCurrency)
	currency.Required = false
	return form{
		{Title: "Discount", Hint: discountHint, Fields: []*field{
			percent("percent", "Share off", &c.Percent), currency.hint("Of the amounts."),
			money("amount", "Amount off", &c.Amount, &code, usual.Locale).unit("").then(keepCurrency),
			count("buy", "For every", &c.Buy).unit("tickets").hint("2 for two for one."),
			count("pay", "Pay for only", &c.Pay).unit("tickets").hint("The cheapest are free."),
			money("cap", "Most off a booking", &c.Cap, &code, usual.Locale).unit("").placeholder("No limit").then(keepCurrency),
		}},
		{Title: "Limits", Hint: "Uses count bookings, including those from before a limit was set.", Fields: []*field{
			date("from", "First day", &c.From), date("until", "Last day", &c.Until),
			count("uses", "Uses in all", &c.Uses).placeholder("No limit"),
			count("uses_per_buyer", "Uses by one buyer", &c.UsesPerBuyer).placeholder("No limit").
				hint("Online, the buyer must sign in, which needs a mail server."),
		}},
		{Title: "Single-use codes", Hint: "For a batch of random codes, each good once. They begin with the coupon’s code.", Fields: []*field{
			count("codes", "Number of codes", &c.Codes).placeholder("None").hint("Raise it later for more."),
		}},
		{Title: "Shows", Hint: "Leave these empty for every show.", Fields: []*field{
			lines("movies", "Films", &c.Movies).hint("One title to a line."),
			lines("cinemas", "Cinemas", &c.Cinemas).hint("One name to a line."),
			days("days", "Days of the show", &c.Days),
		}},
	}
}

// usualCinema is the first one. It is only a suggestion, so it may as well be missing.
func (p pages) usualCinema(c *office.Call) catalog.Cinema {
	if cinemas, _ := p.Search.Cinemas(c.Context(), "", ""); len(cinemas.Items) > 0 {
		return *cinemas.Items[0]
	}
	return catalog.Cinema{}
}

func (p pages) withUses(c *office.Call, coupons ...catalog.Coupon) (views []couponView, err error) {
	uses, err := p.Programme.CouponUses(c.Context(), coupons)
	for _, coupon := range coupons {
		views = append(views, couponView{Coupon: coupon, Used: int(uses[coupon.Code])})
	}
	return views, err
}

func (p pages) coupons(c *office.Call) error {
	found, err := p.Programme.Coupons(c.Context(), c.FormValue("cursor"))
	if err != nil {
		return err
	}
	views, err := p.withUses(c, found.Items...)
	if err != nil {
		return err
	}
	return c.Page(couponsPage, catalog.Page[couponView]{Items: views, Next: found.Next})
}

func (p pages) newCouponForm(c *office.Call, coupon *catalog.Coupon) form {
	code := text("code", "Code", &coupon.Code).required().hint("What buyers type, in any letter case: letters, digits, - and _.")
	return append(form{{Fields: []*field{code}}}, couponForm(coupon, p.usualCinema(c))...)
}

func (p pages) newCoupon(c *office.Call) error {
	return c.Page(couponPage, couponView{Form: p.newCouponForm(c, &catalog.Coupon{})})
}

func (p pages) addCoupon(c *office.Call) error {
	var coupon catalog.Coupon
	var report catalog.Report
	f := p.newCouponForm(c, &coupon)
	err := f.read(c.PostForm)
	if err == nil {
		report, err = p.Programme.AddCoupon(c.Context(), coupon)
	}
	if err != nil {
		return f.refuse(c, err, couponPage, couponView{Form: f})
	}
	next := couponsPath
	if coupon.Codes > 0 { // where its codes are
		next = couponView{Coupon: coupon}.Path()
	}
	return done(c, next, "The coupon "+strings.ToUpper(coupon.Code)+" is added", report)
}

func (p pages) couponView(c *office.Call) (couponView, error) {
	coupon, err := p.Programme.Coupon(c.Context(), c.PathValue("code"))
	if err != nil {
		return couponView{}, err
	}
	views, err := p.withUses(c, coupon)
	return views[0], err
}

func (p pages) coupon(c *office.Call, v couponView) error {
	v.Form = couponForm(&v.Coupon, p.usualCinema(c))
	return c.Page(couponPage, v)
}

func (p pages) saveCoupon(c *office.Call, v couponView) error {
	usual := p.usualCinema(c)
	edit := editing(c, &v.Form, func(coupon *catalog.Coupon) form { return couponForm(coupon, usual) })
	report, err := p.Programme.EditCoupon(c.Context(), v.Code, edit)
	if err != nil {
		return v.Form.refuse(c, err, couponPage, v)
	}
	return done(c, couponsPath, v.Code+": "+strings.ToLower(v.Form.saved()), report)
}

func (p pages) downloadCodes(c *office.Call, v couponView) error {
	codes, err := p.Programme.BatchCodes(c.Context(), v.Code)
	if err != nil {
		return err
	}
	c.SetOutcome("%s of %s", web.Count(len(codes), "code"), v.Code)
	sheet.CSV.Attach(c.W.Header(), v.Code)
	_ = programme.WriteCodes(c.Stream(), sheet.CSV, codes) // it fails only when the reader has gone
	return nil
}

func (p pages) askToWithdraw(c *office.Call, v couponView) error {
	what := v.Code
	if v.Codes > 0 {
		what += " and its " + web.Count(v.Codes, "code")
	}
	return c.Page(confirmPage, confirmation{
		Question: "Withdraw " + what + "?", Button: "Withdraw the coupon", Back: v.Path(),
		Effect: "Nobody can use it from now on, at any cinema. " +
			"It has been used for " + web.Count(v.Used, "booking") + ", and those keep their discount.",
	})
}

func (p pages) withdraw(c *office.Call) error {
	if err := p.Programme.DeleteCoupon(c.Context(), c.PathValue("code")); err != nil {
		return err
	}
	return c.Done(couponsPath, "The coupon %s is withdrawn.", strings.ToUpper(c.PathValue("code")))
}
