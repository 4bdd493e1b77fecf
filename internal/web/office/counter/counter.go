// Package counter is the box office: selling, finding, exchanging and refunding tickets, and cashing up.
package counter

import (
	"embed"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/text/display"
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
		{Pattern: "GET /office/cinemas/{cinema}/counter", Menu: "Counter", Handle: web.Load(office.LoadDay, s.shows)},
		{Pattern: "GET /office/shows/{show}/sell", Handle: s.seats},
		{Pattern: "POST /office/shows/{show}/sell", Action: "Hold seats", Handle: s.hold},

		{Pattern: "GET /office/cinemas/{cinema}/bookings", Menu: "Bookings", Handle: s.find},
		// What is searched for is a buyer's personal data, which an address would leave in histories and proxies' logs.
		{Pattern: "POST /office/cinemas/{cinema}/bookings", Unlogged: true, Handle: s.find},
		{Pattern: "GET /office/bookings/{booking}", Handle: s.booking},
		{Pattern: "POST /office/bookings/{booking}/order", Action: "Change an order", Handle: s.change},
		{Pattern: "GET /office/bookings/{booking}/change", Handle: s.giveChange},
		{Pattern: "POST /office/bookings/{booking}/pay", Action: "Sell tickets", TakesMoney: true, Handle: s.collect},
		{Pattern: "POST /office/bookings/{booking}/release", Action: "Release a hold", Handle: s.release},
		{Pattern: "GET /office/bookings/{booking}/print", Handle: web.Load(s.validTickets, s.print)},
		{Pattern: "GET /office/bookings/{booking}/tickets.pdf", Handle: web.Load(s.validTickets, s.pdf)},
		{Pattern: "POST /office/bookings/{booking}/resend", Action: "Resend tickets", Handle: s.resend},
		{Pattern: "GET /office/bookings/{booking}/refund", Handle: s.quoteRefund},
		{Pattern: "POST /office/bookings/{booking}/refund", Action: "Cancel tickets", Handle: s.refund},
		{Pattern: "GET /office/bookings/{booking}/exchange", Handle: s.planExchange},
		{Pattern: "POST /office/bookings/{booking}/exchange", Action: "Exchange tickets", TakesMoney: true, Handle: s.exchange},

		{Pattern: "GET /office/cinemas/{cinema}/refunds", Menu: "Refunds due", Handle: s.refundsDue},
		{Pattern: "POST /office/bookings/{booking}/pay-back", Action: "Pay a refund by hand", Handle: s.payBack},
		{Pattern: "GET /office/cinemas/{cinema}/cash-up", Menu: "Cash-up", Handle: s.cashUp},
		{Pattern: "POST /office/cinemas/{cinema}/cash-up", Action: "Count a drawer", Handle: web.Load(office.LoadDay, s.count)},
	})
}

func sellPath(show catalog.ID) string { return office.ShowPath(show) + "/sell" }

// endedWarning warns of a show that is over, which staff can still sell until its business day ends. It is empty for any other.
func (s counter) endedWarning(show *catalog.Show) string {
	if s.Now().Before(show.Cinema.Over(show.Start, show.Minutes)) {
		return ""
	}
	return "This show has ended: it began on " + display.ShortWhen(show.Cinema, show.Start) + ". Be sure before you sell it."
}

// number reads a field that holds a whole number, such as an amount that the page showed.
func number(c *office.Call, field string) (int64, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(c.FormValue(field)), 10, 64)
	if err != nil {
		return 0, fault.New(fault.Invalid, "%.20q is not a whole number", c.FormValue(field))
	}
	return n, nil
}

// methodWords describes each method of payment.
var methodWords = map[string]string{booking.Cash: "in cash", booking.Card: "by card", booking.External: "in another way"}
