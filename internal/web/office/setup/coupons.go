package setup

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/sheet"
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
func (v couponView) Worth() i18n.Text {
	worth := i18n.Raw(writeNumber(float64(v.Percent)) + "%")
	switch {
	case v.Amount != 0:
		return i18n.Raw(catalog.FormatMoney(v.Amount, v.Currency, ""))
	case v.Buy != 0:
		worth = i18n.Message("%d for %d|as in 2 for 1", v.Buy, v.Pay)
	}
	if v.Cap != 0 {
		worth = i18n.Message("%s, up to %s|a discount and an amount", worth, catalog.FormatMoney(v.Cap, v.Currency, ""))
	}
	return worth
}

// Terms says what narrows the coupon.
func (v couponView) Terms() i18n.Text {
	var terms, days []i18n.Text
	if day, err := time.Parse(time.DateOnly, v.From); err == nil {
		terms = append(terms, i18n.Message("from %s|a date", i18n.Time(day, "2 Jan 2006")))
	}
	if day, err := time.Parse(time.DateOnly, v.Until); err == nil {
		terms = append(terms, i18n.Message("until %s", i18n.Time(day, "2 Jan 2006")))
	}
	for _, day := range v.Days {
		days = append(days, i18n.Message("%ss|every week on this day, as in Mondays", i18n.Weekday(day)))
	}
	if len(days) > 0 {
		terms = append(terms, i18n.Message("on %s|days of the week", i18n.Commas(days)))
	}
	if len(v.Movies) > 0 {
		terms = append(terms, i18n.Message("for %.80s|films", i18n.Commas(v.Movies)))
	}
	if len(v.Cinemas) > 0 {
		terms = append(terms, i18n.Message("at %.80s|cinemas", i18n.Commas(v.Cinemas)))
	}
	if uses := v.UsesPerBuyer; uses > 0 {
		terms = append(terms, i18n.Plural(uses, "%d use for each buyer", "%d uses for each buyer", uses))
	}
	if len(terms) == 0 {
		return i18n.Message("every show")
	}
	return i18n.Join(terms, " · ")
}

// couponForm offers the usual cinema's currency to a coupon that has none, and reads the amount in its locale.
func couponForm(c *catalog.Coupon, usual catalog.Cinema) form {
	discountHint := sentences(i18n.Message("Give a share, an amount, or an offer such as two for one."),
		i18n.Message("It comes off a booking’s tickets together, and not off snacks or the fee."))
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
		{Title: i18n.Message("Discount"), Hint: discountHint, Fields: []*field{
			percent("percent", i18n.Message("Share off"), &c.Percent), currency.hint("Of the amounts."),
			money("amount", i18n.Message("Amount off"), &c.Amount, &code, usual.Locale).symbol("").then(keepCurrency),
			count("buy", i18n.Message("For every"), &c.Buy).unit("tickets").hint("2 for two for one."),
			count("pay", i18n.Message("Pay for only"), &c.Pay).unit("tickets").hint("The cheapest are free."),
			money("cap", i18n.Message("Most off a booking"), &c.Cap, &code, usual.Locale).symbol("").placeholder("No limit").then(keepCurrency),
		}},
		{Title: i18n.Message("Limits"), Hint: i18n.Message("Uses count bookings, including those from before a limit was set."), Fields: []*field{
			date("from", i18n.Message("First day"), &c.From), date("until", i18n.Message("Last day"), &c.Until),
			count("uses", i18n.Message("Uses in all"), &c.Uses).placeholder("No limit"),
			count("uses_per_buyer", i18n.Message("Uses by one buyer"), &c.UsesPerBuyer).placeholder("No limit").
				hint("Online, the buyer must sign in, which needs a mail server."),
		}},
		{
			Title: i18n.Message("Single-use codes"),
			Hint:  i18n.Message("For a batch of random codes, each good once. They begin with the coupon’s code."),
			Fields: []*field{
				count("codes", i18n.Message("Number of codes"), &c.Codes).placeholder("None").hint("Raise it later for more."),
			},
		},
		{Title: i18n.Message("Shows"), Hint: i18n.Message("Leave these empty for every show."), Fields: []*field{
			lines("movies", i18n.Message("Films"), &c.Movies).hint("One title to a line."),
			lines("cinemas", i18n.Message("Cinemas"), &c.Cinemas).hint("One name to a line."),
			days(i18n.Message("Days of the show"), &c.Days),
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
	code := text("code", i18n.Message("Code"), &coupon.Code).required().hint("What buyers type, in any letter case: letters, digits, - and _.")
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
	return done(c, next, i18n.Message("The coupon %s is added", strings.ToUpper(coupon.Code)), report)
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
	return done(c, couponsPath, v.Form.savedFor(v.Code), report)
}

func (p pages) downloadCodes(c *office.Call, v couponView) error {
	codes, err := p.Programme.BatchCodes(c.Context(), v.Code)
	if err != nil {
		return err
	}
	c.SetOutcome("%s", i18n.Plural(len(codes), "%d code of %s", "%d codes of %s", len(codes), v.Code))
	sheet.CSV.Attach(c.W.Header(), v.Code)
	_ = programme.WriteCodes(c.Stream(), sheet.CSV, codes) // it fails only when the reader has gone
	return nil
}

func (p pages) askToWithdraw(c *office.Call, v couponView) error {
	question := i18n.Message("Withdraw %s?", v.Code)
	if v.Codes > 0 {
		question = i18n.Plural(v.Codes, "Withdraw %s and its %d code?", "Withdraw %s and its %d codes?", v.Code, v.Codes)
	}
	return c.Page(confirmPage, confirmation{
		Question: question, Button: i18n.Message("Withdraw the coupon"), Back: v.Path(),
		Effect: sentences(i18n.Message("Nobody can use it from now on, at any cinema."), i18n.Plural(v.Used,
			"It has been used for %d booking, and that keeps its discount.",
			"It has been used for %d bookings, and those keep their discount.", v.Used)),
	})
}

func (p pages) withdraw(c *office.Call) error {
	if err := p.Programme.DeleteCoupon(c.Context(), c.PathValue("code")); err != nil {
		return err
	}
	return c.Done(couponsPath, "The coupon %s is withdrawn.", strings.ToUpper(c.PathValue("code")))
}
