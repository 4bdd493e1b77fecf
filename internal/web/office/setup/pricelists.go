package setup

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/pricing"
)

const (
	priceListsPath   = "/office/price-lists"
	priceListPattern = priceListsPath + "/{currency}/{list}"
)

var priceListsPage, priceListPage = newPage("pricelists"), newPage("pricelist")

func (p pages) priceListRoutes() []office.Route {
	return []office.Route{
		{Pattern: "GET " + priceListsPath, Menu: "Price lists", Handle: p.priceLists},
		{Pattern: "GET " + priceListsPath + "/add", Handle: web.Load(p.newPriceListView, p.priceList)},
		{Pattern: "POST " + priceListsPath + "/add", Action: "Add a price list", Handle: web.Load(p.newPriceListView, p.addPriceList)},
		{Pattern: "GET " + priceListPattern, Handle: web.Load(p.priceListView, p.priceList)},
		{Pattern: "POST " + priceListPattern, Action: "Change a price list", Handle: web.Load(p.priceListView, p.savePriceList)},
		{Pattern: "GET " + priceListPattern + "/remove", Handle: web.Load(p.priceListView, p.askToRemovePriceList)},
		{Pattern: "POST " + priceListPattern + "/remove", Action: "Remove a price list", Handle: web.Load(p.priceListView, p.removePriceList)},
	}
}

// priceListView is a list with the cinemas that can use it. It has no name while it is being added.
type priceListView struct {
	catalog.PriceList
	Cinemas []*catalog.Cinema
	Form    form
}

func viewOf(list catalog.PriceList, all []*catalog.Cinema) priceListView {
	elsewhere := func(c *catalog.Cinema) bool { return c.Currency != list.Currency }
	return priceListView{PriceList: list, Cinemas: slices.DeleteFunc(slices.Clone(all), elsewhere)}
}

// Path is the list's page.
func (v priceListView) Path() string {
	return priceListsPath + "/" + v.Currency + "/" + url.PathEscape(v.Name)
}

// Summary gives the prices by class, and names what else the list prices.
func (v priceListView) Summary(l *i18n.Language) string {
	var parts []string
	for _, class := range slices.Sorted(maps.Keys(v.Prices)) {
		parts = append(parts, class+" "+catalog.FormatMoney(v.Prices[class], v.Currency, v.locale()))
	}
	for _, kind := range v.TicketTypes {
		parts = append(parts, kind.Name)
	}
	return cmp.Or(strings.Join(append(parts, slices.Sorted(maps.Keys(v.FamilyTickets))...), " · "), l.T("the cinema’s own"))
}

func (v priceListView) locale() string {
	if len(v.Cinemas) == 0 {
		return ""
	}
	return v.Cinemas[0].Locale
}

type listUse struct {
	Cinema, Path string
	Shows        i18n.Text
}

// Uses are the rules that choose the list.
func (v priceListView) Uses() (uses []listUse) {
	for _, cinema := range v.Cinemas {
		for _, rule := range cinema.PriceRules {
			if strings.EqualFold(rule.List, v.Name) {
				uses = append(uses, listUse{cinema.Name, setupPath(cinema.ID) + "/prices", pricing.Shows(rule)})
			}
		}
	}
	return uses
}

// form has an input for each class and family ticket that the list or one of its cinemas has.
func (v priceListView) form(list *catalog.PriceList) (f form) {
	classes, families := slices.Sorted(maps.Keys(list.Prices)), slices.Sorted(maps.Keys(list.FamilyTickets))
	var types []string
	for _, kind := range list.TicketTypes {
		types = append(types, kind.Name)
	}
	for _, cinema := range v.Cinemas {
		classes = append(classes, slices.Sorted(maps.Keys(cinema.Prices))...)
		for _, kind := range cinema.TicketTypes {
			types = append(types, kind.Name)
		}
		for _, family := range cinema.FamilyTickets {
			families = append(families, family.Name)
		}
	}
	money := &catalog.Venue{Currency: list.Currency, Locale: v.locale()}
	if v.Name == "" {
		name := text("name", i18n.Message("Name"), &list.Name).required().hint("Such as Matinee, Opera or 3D. A programme names the list by it.")
		f = form{{Fields: []*field{name}}}
	}
	types = distinct(types)
	f = append(f, section{
		Title: i18n.Message("Seats"),
		Hint:  i18n.Message("With or without tax, as the cinema’s own prices are. A class that is left empty costs what it does at the cinema."),
		Fields: append(priceInputs("prices", distinct(classes), &list.Prices, money),
			check("with_surcharges", i18n.Message("Add the cinema’s surcharges for days and times"), &list.WithSurcharges)),
	}, section{
		Title: i18n.Message("Ticket types"),
		Hint: sentences(i18n.Message("A type without a row keeps the cinema’s percentage or fixed price."),
			i18n.Message("One with a row and nothing else in it costs the seat’s full price.")),
		Fields: []*field{sliceOf("ticket_types", i18n.Message("Ticket types"), &list.TicketTypes, func(t *catalog.TypePrice) []*field {
			name := oneOf("name", i18n.Message("Ticket type"), &t.Name, types).required()
			return append([]*field{name}, typePriceCells(&t.Percent, &t.Price, &t.Prices, money)...)
		})},
	})
	if len(families) > 0 {
		inputs := priceInputs("family_tickets", distinct(families), &list.FamilyTickets, money)
		f = append(f, section{
			Title: i18n.Message("Family tickets"), Hint: i18n.Message("One that is left empty costs what it does at the cinema."), Fields: inputs,
		})
	}
	return f
}

// distinct keeps the first spelling of each name.
func distinct(all []string) (names []string) {
	for _, name := range all {
		if !slices.ContainsFunc(names, func(seen string) bool { return strings.EqualFold(seen, name) }) {
			names = append(names, name)
		}
	}
	return names
}

// priceInputs has an optional price for each name.
func priceInputs(key string, names []string, prices *map[string]int64, v *catalog.Venue) (inputs []*field) {
	if *prices == nil {
		*prices = map[string]int64{}
	}
	for _, name := range names {
		var price *int64
		if stored, given := (*prices)[name]; given {
			price = &stored
		}
		inputs = append(inputs, optionalPrice(key+"."+name, display.Name(name), &price, v).then(func(string) error {
			delete(*prices, name)
			if price != nil {
				(*prices)[name] = *price
			}
			return nil
		}))
	}
	return inputs
}

func (p pages) priceLists(c *office.Call) error {
	lists, err := p.Programme.PriceLists(c.Context())
	if err != nil {
		return err
	}
	cinemas, err := p.Programme.Cinemas(c.Context())
	if err != nil {
		return err
	}
	var view struct {
		Lists      []priceListView
		Currencies []string
	}
	for _, list := range lists {
		view.Lists = append(view.Lists, viewOf(list, cinemas))
	}
	for _, cinema := range cinemas {
		view.Currencies = append(view.Currencies, cinema.Currency)
	}
	view.Currencies = distinct(view.Currencies)
	return c.Page(priceListsPage, view)
}

// newPriceListView is in the currency that the address names, or else the first cinema's.
func (p pages) newPriceListView(c *office.Call) (priceListView, error) {
	cinemas, err := p.Programme.Cinemas(c.Context())
	if err != nil || len(cinemas) == 0 {
		return priceListView{}, cmp.Or[error](err, fault.New(fault.NotFound, "add a cinema before its price lists"))
	}
	v := viewOf(catalog.PriceList{Currency: cmp.Or(c.URL.Query().Get("currency"), cinemas[0].Currency)}, cinemas)
	if len(v.Cinemas) == 0 {
		return v, fault.New(fault.NotFound, "no cinema sells in %.10q", v.Currency)
	}
	return v, nil
}

func (p pages) priceListView(c *office.Call) (priceListView, error) {
	list, err := p.Programme.PriceList(c.Context(), c.PathValue("currency"), c.PathValue("list"))
	if err != nil {
		return priceListView{}, err
	}
	cinemas, err := p.Programme.Cinemas(c.Context())
	return viewOf(list, cinemas), err
}

func (p pages) priceList(c *office.Call, v priceListView) error {
	v.Form = v.form(new(v.PriceList))
	return c.Page(priceListPage, v)
}

func (p pages) addPriceList(c *office.Call, v priceListView) error {
	list := v.PriceList
	var report catalog.Report
	v.Form = v.form(&list)
	err := v.Form.read(c.PostForm)
	if err == nil {
		report, err = p.Programme.AddPriceList(c.Context(), list)
	}
	if err != nil {
		return v.Form.refuse(c, err, priceListPage, v)
	}
	added := i18n.Message("The price list %s is added. Choose it for a show, or by a rule in a cinema’s prices", list.Name)
	return done(c, priceListsPath, added, report)
}

func (p pages) savePriceList(c *office.Call, v priceListView) error {
	report, err := p.Programme.EditPriceList(c.Context(), v.Currency, v.Name, editing(c, &v.Form, v.form))
	if err != nil {
		return v.Form.refuse(c, err, priceListPage, v)
	}
	return done(c, priceListsPath, v.Form.savedFor(v.Name), report)
}

func (p pages) askToRemovePriceList(c *office.Call, v priceListView) error {
	return c.Page(confirmPage, v.removal())
}

func (v priceListView) removal() confirmation {
	return confirmation{
		Question: i18n.Message("Remove %s?", v.Name), Button: i18n.Message("Remove the price list"), Back: v.Path(),
		Effect: i18n.Message("No cinema can use it from now on. Tickets that were sold keep their prices."),
	}
}

func (p pages) removePriceList(c *office.Call, v priceListView) error {
	if err := p.Programme.DeletePriceList(c.Context(), v.Currency, v.Name); err != nil {
		return c.Answer(err, confirmPage, v.removal())
	}
	return c.Done(priceListsPath, "The price list %s is removed.", v.Name)
}
