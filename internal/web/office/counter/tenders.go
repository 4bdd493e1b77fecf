package counter

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/display"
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
		p.Code = strings.TrimSpace(c.PostFormValue("code"))
		if p.Code == "" {
			err = fault.New(fault.Invalid, "type or scan the gift card's code")
		}
		return p, err
	}
	if given := strings.TrimSpace(c.PostFormValue("given")); given != "" {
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
	var paid []string
	var total int64
	var last string
	for _, p := range after.Payments {
		was := before.Payment(p.ID)
		if p.Part || p.Bought() && (was == nil || !was.Bought()) {
			last = tenderWords(p.Tender())
			paid, total = append(paid, c.Cinema.FormatMoney(p.Amount)+" "+last), total+p.Amount
		}
	}
	if after.Unpaid() {
		rememberSale(c, after.ID, after.ExpiresAt)
		return c.Done(unpaidPath(after), "Took %s, and %s is still to pay on order %s",
			web.List(paid), c.Cinema.FormatMoney(after.BalanceDue), after.ID)
	}
	if !before.Unpaid() {
		return c.Done(office.OrderPath(after.ID), "Order %s is paid for", after.ID)
	}
	price := c.Cinema.FormatMoney(total) + " " + last
	if len(paid) != 1 {
		price = cmp.Or(strings.Join(paid, " and "), "nothing")
	}
	outcome, next := fmt.Sprintf("Sold %.120s for %s, as order %s", display.Brief(unpaidItems(before)), price, after.ID), office.OrderPath(after.ID)
	switch {
	case after.Lone():
		next = office.BookingPath(after.ID)
	case len(after.Bookings)+len(after.GiftCards)+len(sales.UnpaidMemberships(before)) == 0:
		// There is nothing to print, and the next buyer is waiting.
		next = counterPath(after.Cinema) + "?last=" + after.ID.String()
	}
	if change > 0 {
		outcome = "Change: " + c.Cinema.FormatMoney(change) + ". " + outcome
	}
	return c.Done(next, "%s", outcome)
}

// unpaidItems names the seats and the things that an order has yet to pay for.
func unpaidItems(o *booking.Order) (items []string) {
	for _, b := range o.Bookings {
		if b.Status == booking.Pending {
			items = append(items, b.Seats...)
		}
	}
	for _, line := range unpaidLines(o) {
		items = append(items, lineName(line))
	}
	return items
}

func unpaidLines(o *booking.Order) []booking.Line {
	return slices.DeleteFunc(slices.Clone(o.Lines), func(l booking.Line) bool { return !l.Pending })
}

// lineName names an add-on, a gift card or a membership.
func lineName(line booking.Line) string {
	switch {
	case line.GiftCard != nil:
		return "Gift card"
	case line.Term != nil:
		return "Membership: " + line.Name
	}
	return fmt.Sprintf("%d × %s", line.Quantity, display.Label(line.Name))
}

// tenderWords says how money is paid, such as "in cash".
func tenderWords(tender string) string {
	usual := map[string]string{
		booking.Cash: "in cash", booking.Card: "by card", booking.Invoice: "on invoice",
		booking.Gift: "by gift card", booking.External: "another way",
	}
	return cmp.Or(usual[names.Key(tender)], "by "+tender)
}

// tenderName is a tender as a heading.
func tenderName(tender string) string {
	return cmp.Or(map[string]string{booking.Gift: "Gift card", booking.External: "Another way"}[tender], display.Label(tender))
}

type tender struct {
	Value, Name, Words string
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
	return c.Done(unpaidPath(o.Order), "Gave back the %s that was paid %s on order %s",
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
		return c.Done(office.OrderPath(c.Order), "Took %s %s for the invoice of order %s",
			c.Cinema.FormatMoney(owed), tenderWords(method), c.Order)
	}
	return c.Done(office.OrderPath(c.Order), "Corrected %s of order %s: it was paid %s, and not %s",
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
		text = web.Message(err).String()
	case given < total:
		text = "Short by " + amounts.Write(total-given, c.Cinema.Currency)
	default:
		text = "Change: " + amounts.Write(given-total, c.Cinema.Currency)
	}
	return c.Send("text/plain; charset=utf-8", []byte(text))
}
