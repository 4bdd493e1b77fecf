package setup

import (
	"maps"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/core/settings"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

var cinemasPage, addCinemaPage = newPage("cinemas"), newPage("addcinema")

type cinemasView struct {
	catalog.Page[*catalog.Cinema]
	Search string
	// Door is the page that the member's work at a cinema begins with.
	Door            string
	Manages, CanAdd bool
}

func (p pages) cinemas(c *office.Call) (err error) {
	v := cinemasView{Search: c.FormValue("q"), Door: "door", Manages: c.Member.Is(staff.Manager)}
	v.CanAdd = v.Manages && c.Member.Everywhere()
	if c.Member.Is(staff.Cashier) {
		v.Door = "today"
	}
	v.Page, err = p.Search.FindCinemas(c.Context(), c.Member.Access(), v.Search, c.FormValue("cursor"))
	if err != nil {
		return err
	}
	if len(v.Items) == 0 && v.CanAdd && c.URL.RawQuery == "" {
		return p.newCinema(c)
	}
	return c.Page(cinemasPage, v)
}

type addCinemaView struct {
	Form  form
	First bool
}

func (p pages) addCinemaView(c *office.Call, v *catalog.Venue) (addCinemaView, error) {
	var base int64
	basePrice := money("prices."+catalog.Regular, i18n.Message("Price of a seat"), &base, &v.Currency, v.Locale).required().then(func(string) error {
		v.Prices = map[string]int64{catalog.Regular: base}
		return nil
	}).hint("You can add tax, classes, ticket types and surcharges later.")
	others, err := p.Search.Cinemas(c.Context(), "", "")
	return addCinemaView{form{{Fields: slices.Concat(nameFields(v), placeFields(v), []*field{basePrice})}}, len(others.Items) == 0}, err
}

func (p pages) newCinema(c *office.Call) error {
	view, err := p.addCinemaView(c, &catalog.Venue{})
	if err != nil {
		return err
	}
	return c.Page(addCinemaPage, view)
}

func (p pages) addCinema(c *office.Call) error {
	var venue catalog.Venue
	var id catalog.ID
	var report catalog.Report
	view, err := p.addCinemaView(c, &venue)
	if err == nil {
		err = view.Form.read(c.PostForm)
	}
	if err == nil {
		id, report, err = p.Programme.AddCinema(c.Context(), venue)
	}
	switch {
	case err != nil:
		return view.Form.refuse(c, err, addCinemaPage, view)
	case report.Cinemas.Added == 0:
		return c.Done(setupPath(id)+"/screens", "%s is there already.", venue.Name)
	}
	return c.Done(setupPath(id)+"/screens/"+newScreen, "%s is added.", venue.Name)
}

var tabPage = newPage("tab")

// tab is a part of a cinema's set-up.
type tab struct {
	Name, Path string
	// action is what the log calls a change.
	Title, action i18n.Text
}

var (
	detailsTab = tab{"Details", "", i18n.Message("Details"), i18n.Message("Change a cinema's details")}
	// screensTab has pages of its own, and no form.
	screensTab = tab{"Screens", "/screens", i18n.Message("Screens"), nil}
	tabs       = []tab{
		detailsTab, screensTab,
		{settings.PricesTab, "/prices", i18n.Message("Prices"), i18n.Message("Change a cinema's prices")},
		{settings.PoliciesTab, "/policies", i18n.Message("Policies"), i18n.Message("Change a cinema's policies")},
		{settings.SnacksTab, "/snacks", i18n.Message("Snacks"), i18n.Message("Change a cinema's snacks")},
		{settings.MembersTab, "/memberships", i18n.Message("Memberships"), i18n.Message("Change a cinema's memberships")},
		{settings.ChannelsTab, "/channels", i18n.Message("Channels"), i18n.Message("Change a cinema's channels")},
		{settings.VisitorsTab, "/visitors", i18n.Message("Visitors"), i18n.Message("Change a cinema's visitors")},
		{settings.SellerTab, "/seller", i18n.Message("Seller"), i18n.Message("Change a cinema's seller")},
		{settings.AccountsTab, "/accounts", i18n.Message("Accounts|in book-keeping"), i18n.Message("Change a cinema's accounts")},
	}
)

func (p pages) tabForm(c *office.Call, t tab, v *catalog.Venue) form {
	if t.Name == detailsTab.Name {
		return detailsForm(v)
	}
	return p.settingsForm(c, v, t.Name)
}

// tabBar is what every page of a cinema's set-up begins with.
type tabBar struct {
	Cinema        *catalog.Cinema
	Base, Current string
	Tabs          []tab
}

func barOf(c *office.Call, current string) tabBar {
	return tabBar{c.Cinema, setupPath(c.Cinema.ID), current, tabs}
}

type tabView struct {
	tabBar
	Form form
}

func (p pages) tabRoutes() (routes []office.Route) {
	for _, t := range tabs {
		if t.Name == screensTab.Name {
			continue
		}
		show := office.Route{Pattern: "GET " + setupPattern + t.Path, Handle: func(c *office.Call) error {
			return c.Page(tabPage, tabView{barOf(c, t.Name), p.tabForm(c, t, new(c.Cinema.Venue()))})
		}}
		if t.Name == detailsTab.Name {
			show.Menu = "Set-up"
		}
		routes = append(routes, show, office.Route{
			Pattern: "POST " + setupPattern + t.Path, Action: t.action.String(),
			Handle: func(c *office.Call) error { return p.saveTab(c, t) },
		})
	}
	return routes
}

func (p pages) saveTab(c *office.Call, t tab) error {
	var shown form
	edit := editing(c, &shown, func(v *catalog.Venue) form { return p.tabForm(c, t, v) })
	if t.Name == settings.ChannelsTab {
		rooms, err := p.roomsOf(c)
		if err != nil {
			return err
		}
		edit = rooms.checkingChannels(edit, &shown)
	}
	report, err := p.Programme.EditCinema(c.Context(), c.Cinema.ID, edit)
	if err != nil {
		return shown.refuse(c, err, tabPage, tabView{barOf(c, t.Name), shown})
	}
	return done(c, c.URL.Path, shown.saved(), report)
}

func detailsForm(v *catalog.Venue) form {
	return form{
		{Title: i18n.Message("The cinema"), Hint: i18n.Message("Buyers see these, on tickets already sold too."), Fields: nameFields(v)},
		{
			Title: i18n.Message("Time and money"),
			Hint: sentences(i18n.Message("The time zone and the currency can change only until the first booking."),
				i18n.Message("Shows then keep their times on the clock, and prices their figures.")),
			Fields: append(placeFields(v), text("locale", i18n.Message("Format"), &v.Locale).
				hint("How amounts and times are written, such as en-GB, en-US or de-DE.")),
		},
	}
}

func nameFields(v *catalog.Venue) []*field {
	return []*field{text("name", i18n.Message("Name"), &v.Name).required(), text("city", i18n.Message("City"), &v.City).required()}
}

func placeFields(v *catalog.Venue) []*field {
	return []*field{
		text("timezone", i18n.Message("Time zone"), &v.Timezone).required().hint("Such as Europe/London or Asia/Kolkata."),
		currencyCode(v.Currency, func(code string) { setCurrency(v, code) }).hint("Such as GBP, EUR or INR."),
	}
}

// setCurrency changes v's currency. Its amounts keep their figures, and a locale that came from the currency follows it.
func setCurrency(v *catalog.Venue, code string) {
	convert := func(minor int64) int64 { return amounts.Redenominate(minor, v.Currency, code) }
	optional := func(price *int64) *int64 {
		if price == nil {
			return nil
		}
		return new(convert(*price))
	}
	byClass := func(prices map[string]int64) map[string]int64 {
		prices = maps.Clone(prices)
		for class, price := range prices {
			prices[class] = convert(price)
		}
		return prices
	}
	v.Prices = byClass(v.Prices)
	changeEach(&v.TicketTypes, func(t *catalog.TicketType) { t.Price, t.Prices = optional(t.Price), byClass(t.Prices) })
	changeEach(&v.FamilyTickets, func(f *catalog.FamilyTicket) { f.Price, f.Prices = optional(f.Price), byClass(f.Prices) })
	changeEach(&v.Formats, func(f *catalog.Format) { f.Surcharge = convert(f.Surcharge) })
	changeEach(&v.TaxBands, func(b *catalog.TaxBand) { b.UpTo = convert(b.UpTo) })
	changeEach(&v.TaxClasses, func(c *catalog.TaxClass) { c.UpTo = convert(c.UpTo) })
	changeEach(&v.Channels, func(t *catalog.ChannelTerms) { t.Fee = optional(t.Fee) })
	changeEach(&v.AddOns, func(a *catalog.AddOn) { a.Price = convert(a.Price) })
	changeEach(&v.Memberships, func(m *catalog.Membership) { m.Price = convert(m.Price) })
	if v.Locale == (catalog.Venue{Currency: v.Currency}).Cinema().Locale {
		v.Locale = ""
	}
	v.Fee.Amount, v.Currency = convert(v.Fee.Amount), code
}

// changeEach replaces a list by a changed copy, since the stored cinema may share it.
func changeEach[T any](list *[]T, change func(*T)) {
	*list = slices.Clone(*list)
	for i := range *list {
		change(&(*list)[i])
	}
}
