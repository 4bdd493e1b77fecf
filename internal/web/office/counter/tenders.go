package counter

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

// payment is what a form says about the money that is being handed over.
type payment struct {
	sales.Tendered
	// Code is that of a gift card, which pays as much as it can.
	Code string
	// Change is what is left of the cash given.
	Change int64
}

func paymentOf(c *office.Call) (p payment, err error) {
	p.Balance, err = number(c, "total")
	if err != nil {
		return p, err
	}
	p.Method, p.Amount = c.PostFormValue("method"), p.Balance
	if p.Method == booking.Gift {
		p.Code = c.Typed("code")
		if p.Code == "" {
			err = fault.New(fault.Invalid, "type or scan the gift card's code")
		}
		return p, err
	}
	if given := c.Typed("given"); given != "" {
		p.Amount, err = amounts.Parse(given, c.Cinema.Currency, c.Cinema.Locale)
	}
	if names.Key(p.Method) == booking.Cash && p.Amount > p.Balance {
		p.Amount, p.Change = p.Balance, p.Amount-p.Balance
	}
	return p, err
}

// take puts a payment towards an order, and goes on to whatever comes next. Refuse shows the form again.
func (s counter) take(c *office.Call, before *sales.Order, p payment, refuse func(*office.Call, error) error) error {
	var after *booking.Order
	var err error
	if p.Code != "" {
		var started booking.Started
		started, err = s.Payments.Start(c.Context(), c.Caller(), access.Order(before.ID), booking.Checkout{GiftCard: p.Code, Total: &p.Balance})
		after = started.Order
	} else {
		var o *sales.Order
		o, err = s.Sales.Take(c.Context(), c.Caller(), access.Order(before.ID), p.Tendered)
		if err == nil {
			after = o.Order
		}
	}
	if err != nil {
		return refuseMoney(c, err, refuse)
	}
	return taken(c, before.Order, after, p.Change)
}

// refuseMoney keeps a later refusal from saying that nothing was recorded, when that is not known.
func refuseMoney(c *office.Call, err error, refuse func(*office.Call, error) error) error {
	if errors.Is(err, fault.OutcomeUnknown) {
		return err
	}
	return refuse(c, err)
}

// taken says what a payment has done to an order.
func taken(c *office.Call, before, after *booking.Order, change int64) error {
	var paid []i18n.Text
	for _, p := range after.Payments {
		was := before.Payment(p.ID)
		if p.Part || p.Bought() && (was == nil || !was.Bought()) {
			paid = append(paid, amountPaid(c.Cinema, p.Amount, p.Tender()))
		}
	}
	if after.Unpaid() {
		rememberSale(c, after.ID, after.ExpiresAt)
		return c.Done(unpaidPath(after), "Took %s, and %s is still to pay on order %s",
			i18n.Commas(paid), c.Cinema.FormatMoney(after.BalanceDue), after.ID)
	}
	if !before.Unpaid() {
		return c.Done(office.OrderPath(after.ID), "Order %s is paid for", after.ID)
	}
	next := office.OrderPath(after.ID)
	outcome := i18n.Message("Sold %.120s for %s, as order %s", unpaidItems(before), i18n.And(paid), after.ID)
	if len(paid) == 0 {
		outcome = i18n.Message("Sold %.120s for nothing, as order %s", unpaidItems(before), after.ID)
	}
	switch {
	case after.Lone():
		next = office.BookingPath(after.ID)
	case len(after.Bookings)+len(after.GiftCards)+len(sales.UnpaidMemberships(before)) == 0:
		// There is nothing to print, and the next buyer is waiting.
		next = counterPath(after.Cinema) + "?last=" + after.ID.String()
	}
	if change > 0 {
		outcome = sentences(i18n.Message("Change: %s|cash given back", c.Cinema.FormatMoney(change)), outcome)
	}
	return c.Done(next, "%s", outcome)
}

// unpaidItems names the seats and the things that an order has yet to pay for.
func unpaidItems(o *booking.Order) i18n.Text {
	var seats []string
	for _, b := range o.Bookings {
		if b.Status == booking.Pending {
			seats = append(seats, b.Seats...)
		}
	}
	return listItems(seats, unpaidLines(o))
}

// listItems names seats and an order's own lines together. It is nil if there are none.
func listItems(seats []string, lines []booking.Line) i18n.Text {
	if len(seats)+len(lines) == 0 {
		return nil
	}
	return func(l *i18n.Language) string {
		items := slices.Clone(seats)
		for _, line := range lines {
			items = append(items, web.LineName(&line).In(l))
		}
		return display.Brief(items).In(l)
	}
}

func unpaidLines(o *booking.Order) []booking.Line {
	return slices.DeleteFunc(slices.Clone(o.Lines), func(l booking.Line) bool { return !l.Pending })
}

// tenderWords says how money is paid, such as "in cash".
func tenderWords(tender string) i18n.Text {
	if usual, found := usualTenders[names.Key(tender)]; found {
		return usual.words
	}
	return i18n.Message("by %s|how something is paid: the cinema's own name for a tender", tender)
}

// tenderNoun names a tender within a line of text.
func tenderNoun(tender string) i18n.Text {
	if usual, found := usualTenders[names.Key(tender)]; found {
		return usual.noun
	}
	return i18n.Raw(tender)
}

// tenderName is a tender as a button has it.
func tenderName(tender string) i18n.Text {
	return func(l *i18n.Language) string { return display.Label(tenderNoun(tender).In(l)) }
}

var usualTenders = map[string]struct{ noun, words i18n.Text }{
	booking.Cash:     {i18n.Message("cash"), i18n.Message("in cash|how something is paid")},
	booking.Card:     {i18n.Message("card"), i18n.Message("by card|how something is paid")},
	booking.Invoice:  {i18n.Message("invoice"), i18n.Message("on invoice|how something is paid")},
	booking.Gift:     {i18n.Message("gift card"), i18n.Message("by gift card|how something is paid")},
	booking.External: {i18n.Message("another way|the name of a tender"), i18n.Message("another way|how something is paid")},
}

// amountPaid is such as "£8.00 in cash".
func amountPaid(cinema *catalog.Cinema, amount int64, tender string) i18n.Text {
	return i18n.Message("%s %s|an amount; in cash, by card", cinema.FormatMoney(amount), tenderWords(tender))
}

type tender struct {
	Value       string
	Name, Words i18n.Text
	// Key is its access key, if it has one.
	Key string
}

func tenderOf(value string) tender {
	return tender{Value: value, Name: tenderName(value), Words: tenderWords(value)}
}

func tendersOf(cinema *catalog.Cinema) (tenders []tender) {
	for i, value := range cinema.Tenders.OrDefault() {
		t := tenderOf(value)
		if i < 9 {
			t.Key = strconv.Itoa(i + 1)
		}
		tenders = append(tenders, t)
	}
	return tenders
}

// tendersBesides leaves out those with some names.
func tendersBesides(cinema *catalog.Cinema, others ...string) []tender {
	return slices.DeleteFunc(tendersOf(cinema), func(t tender) bool {
		return slices.ContainsFunc(others, func(other string) bool { return names.Key(other) == names.Key(t.Value) })
	})
}

// giveBack takes a part payment off an order. What staff took, they hand back there and then.
func (s counter) giveBack(c *office.Call) error {
	id, err := entryOf(c, "payment")
	if err != nil {
		return err
	}
	o, err := s.Sales.ReturnPart(c.Context(), c.Caller(), id)
	if err != nil {
		return s.renderOrder(c, err)
	}
	p := o.Payment(id)
	for _, r := range o.Refunds {
		if r.Payment != id || !r.ByHand || p.AtProvider() {
			continue
		}
		if _, err := s.Payments.MarkPaid(c.Context(), stepOf(c, r.ID.String()), r.ID, ""); err != nil {
			return s.renderOrder(c, err)
		}
	}
	return c.Done(unpaidPath(o.Order), "Gave back the %s that was paid %s on order %s|an amount; in cash, by card",
		c.Cinema.FormatMoney(p.Amount), tenderWords(p.Tender()), o.ID)
}

// correctTender moves a payment to another tender, which is also how an invoice is paid.
func (s counter) correctTender(c *office.Call) error {
	id, err := entryOf(c, "payment")
	if err != nil {
		return err
	}
	before, err := s.orderOf(c)
	if err != nil {
		return err
	}
	p, method := before.Payment(id), c.PostFormValue("method")
	switch {
	case p == nil:
		return web.ErrNoPage
	case p.Tender() != c.PostFormValue("was"): // said before the form's key can be refused as used
		return s.renderOrder(c, fault.New(fault.AlreadyPaid, "this was changed meanwhile, and now stands as paid %s", tenderWords(p.Tender())))
	}
	if _, err := s.Sales.CorrectTenderFrom(c.Context(), c.Caller(), id, p.Tender(), method); err != nil {
		return refuseMoney(c, err, s.renderOrder)
	}
	if owed := money.Invoiced(before.Order, p); owed > 0 {
		return c.Done(office.OrderPath(c.Order), "Took %s %s for the invoice of order %s|an amount; in cash, by card",
			c.Cinema.FormatMoney(owed), tenderWords(method), c.Order)
	}
	return c.Done(office.OrderPath(c.Order), "Corrected %s of order %s: it was paid %s, and not %s|in cash, and not by card",
		c.Cinema.FormatMoney(p.Amount), c.Order, tenderWords(method), tenderWords(p.Tender()))
}

// giveChange tells a hold's script what is left of the cash given, so that it is read as every other amount is.
func (counter) giveChange(c *office.Call) error {
	total, badTotal := number(c, "total")
	given, badCash := amounts.Parse(c.FormValue("given"), c.Cinema.Currency, c.Cinema.Locale)
	var text string
	switch err := cmp.Or(badCash, badTotal); {
	case c.FormValue("given") == "":
	case err != nil:
		text = c.Message(err)
	case given < total:
		text = c.Language.T("Short by %s", amounts.Write(total-given, c.Cinema.Currency))
	default:
		text = c.Language.T("Change: %s|cash given back", amounts.Write(given-total, c.Cinema.Currency))
	}
	return c.Send("text/plain; charset=utf-8", []byte(text))
}
