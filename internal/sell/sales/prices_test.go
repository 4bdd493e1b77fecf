package sales_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/pricing"
)

var (
	atTheCounter = access.Staff(7, access.AllCinemas())
	inTheShop    = access.Public("192.0.2.1").For("visitor")
)

// typed asks for seats written as "A1 A2:child".
func typed(tickets string) booking.Request {
	r := booking.Request{TicketTypes: map[string]string{}}
	for ticket := range strings.FieldsSeq(tickets) {
		seat, kind, named := strings.Cut(ticket, ":")
		r.Seats = append(r.Seats, seat)
		if named {
			r.TicketTypes[seat] = kind
		}
	}
	return r
}

// billOf lists the lines that stand, in rupees.
func billOf(b *booking.Booking) string {
	var lines []string
	for _, line := range b.Lines {
		if !line.Cancelled {
			lines = append(lines, fmt.Sprint(line.Name, " ", float64(line.Price)/100))
		}
	}
	return strings.Join(lines, ", ")
}

func TestVenueFilesOfTheFirstReleaseKeepTheirPrices(t *testing.T) {
	a := testapp.Setup{NoCinema: true}.One(t)
	read := func(name string) string { return string(testkit.Get(os.ReadFile("testdata/release/" + name))) }
	shows := a.Import(read("venues.toml"), read("shows.csv"))
	for line := range strings.Lines(read("prices.txt")) {
		asked, want, _ := strings.Cut(strings.TrimSpace(line), " = ")
		words := strings.Fields(asked) // the programme's row, two seats, and their type or "-"
		r := booking.Request{Seats: words[1:3]}
		if kind := words[3]; kind != "-" {
			r.TicketTypes = map[string]string{words[1]: kind, words[2]: kind}
		}
		b, got := a.HoldAt(shows[testkit.Get(strconv.Atoi(words[0]))], r), ""
		for _, l := range b.Lines {
			got += fmt.Sprintf("%d/%d ", l.Price, l.Tax)
		}
		a.Equal(asked, fmt.Sprint(got, b.Total), want)
	}
}

func TestTicketTypesKeepToTheirChannelsAndLimitsOnEveryPath(t *testing.T) {
	a := testapp.Setup{Settings: `ticket_types = [
		{ name = "school", price = "80", channels = ["counter"], proof = true },
		{ name = "taster", price = { regular = "50" }, per_booking = 1, channels = ["online", "api"] },
		{ name = "adult" },
		{ name = "partner", percent = -10, channels = ["api"] }]`}.One(t)
	hold := func(c access.Caller, tickets string) (*booking.Booking, error) {
		return a.TryHold(c, a.Evening, typed(tickets))
	}

	a.Equal("the map's price", a.SeatMap(a.Evening).Seats[0].Price, 50_00)
	online := testkit.Get(hold(inTheShop, "A1 A2"))
	a.Equal("the defaults online", billOf(online), "taster 50, adult 200")
	a.Equal("the default beside a chosen type", billOf(testkit.Get(hold(access.Program(), "A3 A4:taster"))), "adult 200, taster 50")
	_, err := hold(inTheShop, "A5:school")
	a.Refused(err, fault.Invalid, "school tickets are sold only at the counter")
	_, err = hold(inTheShop, "A5:partner")
	a.Refused(err, fault.Invalid, "only through the API")
	_, err = hold(atTheCounter, "A5:taster")
	a.Refused(err, fault.Invalid, "only online and through the API")
	_, err = a.Sales.Change(a.Context(), inTheShop, online.ID, new(typed("A1 A2:taster")))
	a.Refused(err, fault.Invalid, "limited to 1 in a booking")
	helped := testkit.Get(a.Sales.Change(a.Context(), atTheCounter, online.ID, new(typed("A1 A2:school"))))
	a.Equal("a buyer's hold at the counter", billOf(helped), "taster 50, school 80")

	school := a.Confirm(testkit.Get(hold(atTheCounter, "A5")))
	_, err = a.Sales.Exchange(a.Context(), access.LinkHolder(), school.ID, booking.Swap{Show: a.Matinee})
	a.Refused(err, fault.Invalid, "only at the counter")
	code := a.Tickets.Tickets(school)[0].Code
	entry := testkit.Get(a.Door.Scan(a.Context(), atTheCounter, a.Cinema, booking.Scan{Code: code, Show: a.Evening}))
	a.Equal("the door", []any{entry.Verdict, entry.Type, entry.Proof}, "[admitted school true]")

	free := strings.Fields(a.Seats(a.Matinee, booking.Available))
	a.Must(a.Sales.Block(a.Context(), access.Program(), a.Matinee, free, true))
	party := testkit.Get(a.Sales.Join(a.Context(), inTheShop, a.Matinee, booking.Wish{Count: 2, Contact: booking.Contact{Email: testapp.Email}}))
	a.Must(a.Sales.Block(a.Context(), access.Program(), a.Matinee, []string{"A1", "A2"}, false))
	a.Equal("an offer", billOf(a.Reload(&booking.Booking{ID: party.ID})), "taster 50, adult 200")
}

const families = `tax = 18
ticket_types = [{ name = "adult" }, { name = "child", price = "120" }]
family_tickets = [
	{ name = "Small", tickets = { adult = 1, child = 1 }, price = { regular = "310" } },
	{ name = "Family", tickets = { adult = 2, child = 2 }, price = "%s" }]`

func TestAFamilyTicketIsSpreadOverItsTickets(t *testing.T) {
	testapp.Setup{Settings: fmt.Sprintf(families, "500.01")}.Each(t, func(a *testapp.App) {
		b := a.HoldAt(a.Evening, typed("A1 A2 A3:child A4:child A5"))
		const spread = "adult 156.25, adult 156.25, child 93.75, child 93.76, adult 200"
		a.Equal("the greatest saving", billOf(b), spread)
		a.Equal("the smaller family", billOf(a.Change(b, typed("A1 A2 A3:adult A4 A5"))), "adult 193.75, adult 200, adult 200, child 116.25, adult 200")
		a.Change(b, typed("A1 A2 A3:child A4 A5"))
		a.Equal("in two classes", billOf(a.HoldAt(a.Evening, typed("A6 B1:child"))), "adult 200, child 120")

		a.Regal(fmt.Sprintf(families, "600"))
		b = a.Confirm(a.Change(b, booking.Request{Email: new(testapp.Email)}))
		a.Equal("a hold keeps its price", billOf(b), spread)
		a.Equal("the tax of a share", b.Lines[2].Tax, 14_30)

		_, err := a.Sales.Cancel(a.Context(), access.Program(), b.ID, booking.Cancellation{Seats: []string{"A3", "A4"}})
		a.Refused(err, fault.Invalid, "only whole")
		_, err = a.Sales.Exchange(a.Context(), access.Program(), b.ID, booking.Swap{Seats: []string{"A3"}, Show: a.Matinee})
		a.Refused(err, fault.Invalid, "only whole")
		a.Equal("the single ticket's refund", a.Cancel(b, "A5").RefundTotal, 200_00)

		moved := testkit.Get(a.Sales.Exchange(a.Context(), atTheCounter, b.ID, booking.Swap{Show: a.Matinee, To: []string{"A3", "A4", "A5", "A6"}, Method: booking.Cash}))
		a.Equal("the whole family at today's price", moved.Total, 600_00)
		quote := testkit.Get(a.Sales.Quote(a.Context(), atTheCounter, moved.ID, booking.Cancellation{Seats: []string{"A6"}, Override: new(catalog.Percent(100))}))
		a.Equal("a manager's refund of one share", quote.Amount, 112_50)
		a.Equal("the film's gross", grossOf(a), 600_00)
	})
}

func grossOf(a *testapp.App) int64 {
	a.Helper()
	query := testkit.Get(reports.ParseQuery(map[string][]string{"from": {"2031-01-23"}}))
	return testkit.Get(a.Reports.Distributor(a.Context(), access.Program(), query)).Totals[0].Gross
}

func TestACompulsoryAddOnGoesWithItsTicket(t *testing.T) {
	testapp.Setup{Settings: `add_ons = [{ name = "Glasses", price = "30", tax = 18 }, { name = "Tea", price = "50" }]
formats = [{ name = "3D", surcharge = "40", add_on = "glasses" }]`}.Each(t, func(a *testapp.App) {
		before := a.Hold("B1")
		testkit.Get(a.Programme.EditShow(a.Context(), a.Evening, func(s *catalog.Screening) error {
			s.Format = "3D"
			return nil
		}))
		a.Equal("an earlier hold", billOf(a.Change(before, booking.Request{Name: new("Asha")})), "adult 350")

		b := a.Hold("A1", "A2")
		b = a.Change(b, booking.Request{Seats: []string{"A1"}, AddOns: map[string]int64{"Glasses": 0}})
		a.Equal("they cannot be taken off", billOf(b), "adult 240, Glasses 30")
		b = a.Confirm(a.Change(b, booking.Request{Seats: []string{"A1", "A2", "A3"}, AddOns: map[string]int64{"Tea": 1}}))
		a.Equal("the total and the film's gross", []int64{b.Total, grossOf(a)}, "[86000 72000]")
		a.Equal("one ticket's refund", a.Cancel(b, "A3").RefundTotal, 270_00)

		exchange := func(b *booking.Booking, swap booking.Swap, balance int64) *booking.Booking {
			a.Helper()
			swap.Method, swap.Balance = booking.Cash, &balance
			made, err := a.Sales.Exchange(a.Context(), atTheCounter, b.ID, swap)
			a.Must(err)
			a.Audit()
			return made
		}
		flat := exchange(b, booking.Swap{Seats: []string{"A1"}, Show: a.Matinee, To: []string{"A1"}}, -70_00)
		a.Equal("after an exchange for 2D", []string{billOf(flat), billOf(a.Reload(b))}, "[adult 200 adult 240, Glasses 30, Tea 50]")
		a.Equal("back to 3D", billOf(exchange(flat, booking.Swap{Show: a.Evening, To: []string{"A5"}}, 70_00)), "adult 240, Glasses 30")

		testkit.Get(a.Sales.HandOver(a.Context(), atTheCounter, access.OrderOf(b.ID), true))
		kept := exchange(b, booking.Swap{Show: a.Matinee, To: []string{"A6"}}, -40_00)
		a.Equal("collected ones are not paid back", billOf(kept), "adult 200, Glasses 30, Tea 50")
		a.Equal("and stay collected", kept.Lines[1].CollectedAt.IsZero(), false)
	})
}

// loyalPricing gives one buyer tickets for a rupee, and ten paise off whatever a program has sold.
type loyalPricing struct{ pricing.Standard }

func (p loyalPricing) Price(t pricing.Ticket) int64 {
	if t.Buyer == "regular" && t.Channel == catalog.APIChannel {
		return 1_00
	}
	return p.Standard.Price(t)
}

func (loyalPricing) Discount(o pricing.Order) (int64, error) {
	if o.Buyer == "regular" && o.Channel == catalog.APIChannel {
		return 10, nil
	}
	return 0, nil
}

func (loyalPricing) Refund(c pricing.Cancellation) (int64, error) {
	return int64(len(c.Buyer + c.Channel)), nil
}

func TestPoliciesSeeTheBuyerAndTheChannel(t *testing.T) {
	var config app.Config
	config.Engine.Policies = rules.Policies{Prices: loyalPricing{}, Discounts: loyalPricing{}, Refunds: loyalPricing{}}
	a, regular := testapp.Setup{Config: config}.One(t), access.Program().For("regular")
	a.Equal("online", testkit.Get(a.TryHold(access.Public("192.0.2.1").For("regular"), a.Evening, typed("A2"))).Total, 200_00)
	b := testkit.Get(a.TryHold(regular, a.Evening, typed("A1")))
	b = testkit.Get(a.Sales.Change(a.Context(), access.LinkHolder(), b.ID, &booking.Request{Name: new("Asha")}))
	a.Equal("the total, whoever changes the hold", b.Total, 90)
	a.Equal("the refund", a.Cancel(a.Confirm(b)).RefundTotal, len("regularapi"))
	sheet := testkit.Get(a.Sales.Prices(a.Context(), regular, a.Evening, ""))
	var steps []any
	for _, step := range sheet.Tickets[1].Steps {
		steps = append(steps, step.Reason, step.Price)
	}
	a.Equal("the steps", steps, "[The cinema’s price for regular seats 20000 The pricing of the program that runs Usher 100]")
}
