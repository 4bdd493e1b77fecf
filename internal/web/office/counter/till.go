package counter

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

var tillPage = newPage("till")

// tillView is a sale in the making. One that has only products is a draft, which lives in its form until it is paid for.
type tillView struct {
	orderView
	Day    day
	Groups []group
	// Unfinished is another sale, which was left. Last is the one before this.
	Unfinished *sale
	Last       string
	// To is the paid booking that snacks are being added to, and Pressed the product that keeps the focus.
	To, Pressed string
	// Refused opens the buyer's fields, which may be the cause.
	Refused bool
}

type group struct {
	Name     string
	Products []addOn
}

// Draft reports whether the sale is not stored yet.
func (v tillView) Draft() bool { return v.ID == booking.ID{} }

// AddedTax is what comes on top of the prices of the sale's own lines.
func (v tillView) AddedTax() []booking.TaxPart {
	_, added := money.TaxOf(slices.DeleteFunc(slices.Clone(v.Lines), func(l booking.Line) bool { return !l.Pending }))
	return added
}

// Action is where the form goes, unless it is to pay.
func (v tillView) Action() string {
	if v.Draft() {
		return counterPath(v.Cinema)
	}
	return tillPath(v.ID)
}

func groupsOf(l *i18n.Language, cinema *catalog.Cinema, lines []booking.Line) (groups []group) {
	quantities := addOnsOf(lines)
	for _, product := range money.StaffAddOnsFor(cinema, lines) {
		name := product.Group
		if name == "" || names.Key(name) == "snacks" {
			name = l.T("Snacks")
		}
		i := slices.IndexFunc(groups, func(g group) bool { return names.Key(g.Name) == names.Key(name) })
		if i < 0 {
			i, groups = len(groups), append(groups, group{Name: name})
		}
		groups[i].Products = append(groups[i].Products, addOn{product, quantities[product.Name]})
	}
	return groups
}

func (s counter) renderTill(c *office.Call, o *sales.Order, refusal error) error {
	date, err := c.Day(dayField(c))
	if err != nil {
		return err
	}
	view := tillView{orderView: s.orderView(c, o), To: c.FormValue("to"), Pressed: cmp.Or(c.FormValue("more"), c.FormValue("less"))}
	view.Day, err = s.day(c, date)
	if err != nil {
		return err
	}
	if last, err := booking.ParseID(c.FormValue("last")); err == nil {
		view.Last = office.OrderPath(last)
	}
	view.Unfinished, view.Refused = s.unfinished(c, o.ID), refusal != nil
	if !view.Exchanging() {
		view.Groups = groupsOf(c.Language, c.Cinema, unpaidLines(o.Order))
	}
	return c.Answer(refusal, tillPage, view)
}

// dayField is the one that names the day whose shows are listed.
func dayField(c *office.Call) string {
	if c.FormValue("go") != "" {
		return "go"
	}
	return "day"
}

// draftOf prices some products as an order that is not stored.
func (s counter) draftOf(cinema *catalog.Cinema, quantities map[string]int64) (*sales.Order, error) {
	lines, err := money.AppendAddOns(nil, nil, cinema, quantities, true, s.Now())
	for i := range lines {
		lines[i].Pending = true
	}
	o := &booking.Order{Cinema: cinema.ID, Status: booking.Pending, Currency: cinema.Currency, Lines: lines}
	rules.TallyOrder(o)
	return &sales.Order{Order: o, Venue: cinema}, err
}

// draftProducts reads those that the form carries, leaving out any that the cinema has since stopped selling.
func draftProducts(c *office.Call) map[string]int64 {
	quantities := map[string]int64{}
	for _, product := range money.StaffAddOnsFor(c.Cinema, nil) {
		if n, err := number(c, "add:"+product.Name); err == nil && n > 0 {
			quantities[product.Name] = min(n, product.Most)
		}
	}
	return quantities
}

// pressed applies a press on a product, or on the button that takes one off.
func pressed(c *office.Call, quantities map[string]int64) map[string]int64 {
	if name := c.PostFormValue("more"); name != "" {
		quantities[name]++
	}
	if name := c.PostFormValue("less"); quantities[name] > 1 {
		quantities[name]--
	} else {
		delete(quantities, name)
	}
	return quantities
}

func (s counter) renderDraft(c *office.Call, refusal error) error {
	o, unpriced := s.draftOf(c.Cinema, pressed(c, draftProducts(c)))
	if unpriced != nil {
		o, _ = s.draftOf(c.Cinema, draftProducts(c)) // those are all on sale
	}
	return s.renderTill(c, o, cmp.Or(refusal, unpriced))
}

// requestOf begins a request with the buyer that the form gives.
func requestOf(c *office.Call) *booking.OrderRequest {
	if !c.PostForm.Has("name") {
		return &booking.OrderRequest{}
	}
	return &booking.OrderRequest{
		Name: new(c.PostFormValue("name")), Email: new(c.PostFormValue("email")), Phone: new(c.PostFormValue("phone")),
		Business: web.BusinessIn(c.PostForm, nil),
	}
}

// sellDraft takes a payment for a draft, which a refusal leaves as it was.
func (s counter) sellDraft(c *office.Call) error {
	p, err := paymentOf(c)
	if err != nil {
		return s.renderDraft(c, err)
	}
	r := requestOf(c)
	r.AddOns = draftProducts(c)
	if p.Code != "" {
		o, err := s.place(c, r)
		if err != nil {
			return s.renderDraft(c, err)
		}
		return s.take(c, o, p, s.renderSale)
	}
	o, err := s.Sales.Sell(c.Context(), s.sellTo(c, c.Caller(), &r.Name, &r.Email, &r.Phone), c.Cinema.ID, r, p.Tendered)
	if err != nil {
		return refuseMoney(c, err, s.renderDraft)
	}
	served(c)
	before, _ := s.draftOf(c.Cinema, r.AddOns) // they were just sold
	return taken(c, before.Order, o.Order, p.Change)
}

// place stores a draft, and makes it the order that the call is about.
func (s counter) place(c *office.Call, r *booking.OrderRequest) (*sales.Order, error) {
	o, err := s.Sales.Place(c.Context(), s.sellTo(c, stepOf(c, "place"), &r.Name, &r.Email, &r.Phone), c.Cinema.ID, r)
	if err == nil {
		c.Order = o.ID
		served(c)
		rememberSale(c, o.ID, o.ExpiresAt)
	}
	return o, err
}

// beginSale stores a draft that is to have seats or a gift card too.
func (s counter) beginSale(c *office.Call) error {
	r := requestOf(c)
	r.AddOns = draftProducts(c)
	err := changeGiftCards(c, r, nil)
	if err == nil {
		_, err = s.place(c, r)
	}
	if err != nil {
		return s.renderDraft(c, err)
	}
	c.SetOutcome("Began order %s", c.Order)
	return c.Redirect(afterChange(c))
}

// changeGiftCards gives a request the cards that a sale has, with the one that the form adds or without the one that it drops.
func changeGiftCards(c *office.Call, r *booking.OrderRequest, cards []booking.GiftCard) error {
	switch drop, err := strconv.Atoi(c.PostFormValue("drop")); {
	case err == nil && drop >= 0 && drop < len(cards):
		cards = slices.Delete(cards, drop, drop+1)
	case c.PostForm.Has("gift"):
		amount, err := amounts.Parse(cmp.Or(c.PostFormValue("gift"), c.PostFormValue("worth")), c.Cinema.Currency, c.Cinema.Locale)
		if err != nil {
			return err
		}
		cards = append(cards, booking.GiftCard{Amount: amount})
	default:
		return nil
	}
	wanted := sales.GiftCardRequest(cards...)
	r.GiftCards, r.Recipients = wanted.GiftCards, wanted.Recipients
	return nil
}

// afterChange is the seats of the show that was pressed, or else the till as it was.
func afterChange(c *office.Call) string {
	if show, err := catalog.ParseID(c.PostFormValue("show")); err == nil {
		return sellPath(show) + "?order=" + c.Order.String()
	}
	query := url.Values{"day": {c.FormValue(dayField(c))}, "to": {c.FormValue("to")}, "more": {cmp.Or(c.FormValue("more"), c.FormValue("less"))}}
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	return tillPath(c.Order) + "?" + query.Encode()
}

// Amount writes an amount as a field has it.
func (v tillView) Amount(amount int64) string { return amounts.Write(amount, v.Currency) }

// TaxName names a part of the added tax.
func (tillView) TaxName(part booking.TaxPart) i18n.Text { return display.Tax(part) }
