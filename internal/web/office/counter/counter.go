// Package counter is the box office: the till, the bar, finding, exchanging and refunding orders, and cashing up.
package counter

import (
	"embed"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

//go:embed pages
var templates embed.FS

var newPage = office.Pages(templates)

type counter struct{ *app.App }

// Routes lists the counter's pages, all of which are a cashier's.
func Routes(a *app.App) []office.Route {
	s := counter{a}
	return office.ForRole(staff.Cashier, []office.Route{
		{Pattern: "GET /office/cinemas/{cinema}/counter", Menu: "Counter", Handle: office.Fresh(s.renderDraft)},
		{Pattern: "POST /office/cinemas/{cinema}/counter", Unlogged: true, Handle: office.Fresh(s.renderDraft)},
		{Pattern: "POST /office/cinemas/{cinema}/counter/customer", Unlogged: true, Handle: s.chooseCustomer},
		{Pattern: "POST /office/cinemas/{cinema}/counter/begin", Action: "Begin an order", Handle: s.beginSale},
		{Pattern: "POST /office/cinemas/{cinema}/counter/pay", Action: "Take a payment", TakesMoney: true, Handle: s.sellDraft},
		{Pattern: "GET /office/shows/{show}/sell", Handle: office.Fresh(s.renderSeats)},
		{Pattern: "POST /office/shows/{show}/sell", Action: "Hold seats", Handle: s.hold},

		{Pattern: "GET /office/cinemas/{cinema}/bookings", Menu: "Bookings", Handle: s.find},
		// What is searched for is a buyer's personal data, which an address would leave in histories and proxies' logs.
		{Pattern: "POST /office/cinemas/{cinema}/bookings", Unlogged: true, Handle: s.find},
		{Pattern: "GET /office/bookings/{booking}", Handle: office.Fresh(s.renderBooking)},
		{Pattern: "POST /office/bookings/{booking}/order", Action: "Change an order", Handle: s.change},
		{Pattern: "GET /office/bookings/{booking}/change", Handle: s.giveChange},
		{Pattern: "POST /office/bookings/{booking}/pay", Action: "Sell tickets", TakesMoney: true, Handle: s.collect},
		{Pattern: "POST /office/bookings/{booking}/release", Action: "Release a hold", Handle: s.release},
		{Pattern: "GET /office/bookings/{booking}/print", Handle: web.Load(s.validTickets, s.printBooking)},
		{Pattern: "GET /office/bookings/{booking}/tickets.pdf", Handle: web.Load(s.validTickets, s.pdf)},
		{Pattern: "POST /office/bookings/{booking}/resend", Action: "Resend tickets", Handle: s.resend},
		{Pattern: "GET /office/bookings/{booking}/refund", Handle: office.Fresh(s.renderRefund)},
		{Pattern: "POST /office/bookings/{booking}/refund", Action: "Cancel tickets", Handle: web.Load(s.view, s.refund)},
		{Pattern: "GET /office/bookings/{booking}/exchange", Handle: office.Fresh(s.renderExchange)},
		{Pattern: "POST /office/bookings/{booking}/exchange", Action: "Exchange tickets", TakesMoney: true, Handle: web.Load(s.view, s.exchange)},

		{Pattern: "GET /office/orders/{order}", Handle: office.Fresh(s.renderOrder)},
		{Pattern: "GET /office/orders/{order}/till", Handle: office.Fresh(s.renderSale)},
		{Pattern: "POST /office/orders/{order}/till", Action: "Change an order", Handle: web.Load(s.orderOf, s.changeSale)},
		{Pattern: "POST /office/orders/{order}/pay", Action: "Take a payment", TakesMoney: true, Handle: web.Load(s.orderOf, s.paySale)},
		{Pattern: "POST /office/orders/{order}/give-back", Action: "Give back a part payment", Handle: s.giveBack},
		{Pattern: "POST /office/orders/{order}/clear", Action: "Clear a sale", Handle: s.clear},
		{Pattern: "POST /office/orders/{order}/tender", Action: "Correct a tender", Handle: s.correctTender},
		{Pattern: "POST /office/orders/{order}/settle", Action: "Settle an invoice", TakesMoney: true, Handle: s.correctTender},
		{Pattern: "GET /office/orders/{order}/print", Handle: web.Load(s.orderOf, s.printOrder)},
		{Pattern: "GET /office/orders/{order}/gift-cards.pdf", Handle: web.Load(s.orderOf, s.giftCardPDF)},
		{Pattern: "GET /office/orders/{order}/documents/{number}/pdf", Handle: web.Load(s.orderOf, sendDocument)},
		{Pattern: "POST /office/orders/{order}/resend", Action: "Resend an order", Handle: s.resend},
		{Pattern: "GET /office/orders/{order}/refund", Handle: office.Fresh(s.renderCancellation)},
		{Pattern: "POST /office/orders/{order}/refund", Action: "Cancel an order", Handle: web.Load(s.orderOf, s.cancelOrder)},

		{Pattern: "GET /office/cinemas/{cinema}/bar", Menu: "Bar", Handle: office.Fresh(s.renderBar)},
		{Pattern: "POST /office/cinemas/{cinema}/bar", Unlogged: true, Handle: office.Fresh(s.renderBar)},
		{Pattern: "POST /office/orders/{order}/collect", Action: "Hand over snacks", Handle: web.Load(s.orderOf, s.handOver)},

		{Pattern: "GET /office/cinemas/{cinema}/invoices", Menu: "Invoices", Handle: office.View(invoicesPage, s.invoices)},
		{Pattern: "GET /office/cinemas/{cinema}/refunds", Menu: "Refunds due", Handle: s.refundsDue},
		{Pattern: "POST /office/orders/{order}/pay-back", Action: "Pay a refund by hand", Handle: s.payBack},
		{Pattern: "GET /office/cinemas/{cinema}/cash-up", Menu: "Cash-up", Handle: office.Fresh(s.renderCashUp)},
		{Pattern: "POST /office/cinemas/{cinema}/cash-up", Action: "Count a drawer", Handle: web.Load(office.LoadDay, s.count)},
	})
}

func sellPath(show catalog.ID) string { return office.ShowPath(show) + "/sell" }

func counterPath(cinema catalog.ID) string { return office.CinemaPath(cinema) + "/counter" }

func tillPath(order booking.ID) string { return office.OrderPath(order) + "/till" }

// endedWarning warns of a show that is over, which staff can still sell until its business day ends. It is empty for any other.
func (s counter) endedWarning(show *catalog.Show) i18n.Text {
	if s.Now().Before(show.Cinema.Over(show.Start, show.Minutes)) {
		return nil
	}
	return i18n.Message("This show has ended: it began on %s. Be sure before you sell it.", display.ShortWhen(show.Cinema, show.Start))
}

// number reads a field that holds a whole number, such as an amount that the page showed.
func number(c *office.Call, field string) (int64, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(c.FormValue(field)), 10, 64)
	if err != nil {
		return 0, fault.New(fault.Invalid, "%.20q is not a whole number", c.FormValue(field))
	}
	return n, nil
}

// optionalNumber is number for a field that is empty for none.
func optionalNumber(c *office.Call, field string) (int64, error) {
	if strings.TrimSpace(c.FormValue(field)) == "" {
		return 0, nil
	}
	return number(c, field)
}

// entryOf reads a field that names a payment or a refund of the order in the address.
func entryOf(c *office.Call, field string) (booking.EntryID, error) {
	id, err := booking.ParseEntryID(c.PostFormValue(field))
	if err != nil || id.Booking != c.Order {
		return id, web.ErrNoPage
	}
	return id, nil
}

// stepOf is the caller for a further operation of one form, which needs a key of its own.
func stepOf(c *office.Call, step string) access.Caller {
	caller := c.Caller()
	if caller.Key != "" {
		caller.Key += " " + step
	}
	return caller
}

// sentences sets whole sentences that have no full stop one after another, and leaves out those that are nil.
func sentences(all ...i18n.Text) i18n.Text {
	return i18n.Join(slices.DeleteFunc(all, func(t i18n.Text) bool { return t == nil }), ". ")
}
