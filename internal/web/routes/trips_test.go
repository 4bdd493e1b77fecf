package routes_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/movein"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/outbox"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/internal/web/routes"
	"github.com/usher-cinema/usher/limit"
)

func TestRoundTripsDoNotGrowWithShowsOrRows(t *testing.T) {
	t.Parallel()
	// The slack is for one more chunk, or a step that only some data needs. A trip for each row comes to more.
	const small, large, slack = 3, 10, 5
	const planted = "a planted loop" // which must be caught
	var few, many map[string]int64
	t.Run("sizes", func(t *testing.T) {
		for n, counts := range map[int]*map[string]int64{small: &few, large: &many} {
			t.Run(fmt.Sprint(n), func(t *testing.T) {
				t.Parallel()
				c := openChain(t, n)
				c.count(planted, func() {
					for _, show := range c.shows {
						c.Show(show)
					}
				})
				for _, operation := range c.operations() {
					c.count(operation.name, operation.run)
				}
				delete(c.counts, "")
				*counts = c.counts
			})
		}
	})
	if few == nil || many == nil {
		t.Skip("there are no counts to compare")
	}
	for _, name := range slices.Sorted(maps.Keys(few)) {
		t.Logf("%4d %4d %s", few[name], many[name], name)
		if grows := many[name] > few[name]+slack; grows != (name == planted) {
			t.Errorf("%s: %d round trips for %d of everything, and %d for %d", name, few[name], small, many[name], large)
		}
	}
}

// chain has n of everything: cinemas, screens, films, shows on the first screen, sales at each, and so on.
type chain struct {
	*testsite.Site
	n      int
	cinema *catalog.Cinema
	shows  []catalog.ID
	// basket has a booking at every show.
	basket booking.ID
	// guest is the session of its buyer.
	guest customers.Session
	// key and session are an owner's.
	key, session string
	trips        *atomic.Int64
	counts       map[string]int64
}

const (
	regular = "regular@example.com"
	// showDay is a Thursday.
	showDay = "2031-01-23"
)

var program = access.Program()

func openChain(t *testing.T, n int) *chain {
	location, trips := countTrips(t, testdb.Postgres(t))
	// Without a cache every show is loaded each time, which is the worst case.
	config := app.Config{Limits: limit.None, Engine: engine.Options{Lanes: 1, CacheBytes: -1}}
	c := &chain{Site: testsite.Open(t, location, config), n: n, trips: trips, counts: map[string]int64{}}
	c.Import(c.lines(`[[cinema]]
name = "Branch #"
city = "Pune"
timezone = "Asia/Kolkata"
currency = "INR"
prices = { regular = "200" }
price_rules = [{ list = "List 0", until = "12:00" }]
screen = [{ name = "1", plan = "A rrrr" }]
[[price_list]]
name = "List #"
currency = "INR"
`), programmeHeader+c.lines("Pune,Branch #,1,Film #,"+showDay+" 1#:00,30\n"))
	c.shows = c.Import(c.venue(200, "rrrrrrrrrr"), c.programme())[:n]
	c.cinema, c.guest = c.Show(c.shows[0]).Cinema, c.Customers.Guest()
	c.key, c.session = got(c.Keys.Create(c.Context(), "all", keys.Scope{})), c.Session(c.Hire(staff.Owner))
	return c
}

func (c *chain) count(name string, run func()) {
	// A plan that nothing holds is read again after a garbage collection, which would make the counts vary.
	plans := []*catalog.Plan{c.Show(c.shows[0]).Plan, c.Show(c.shows[1]).Plan}
	defer runtime.KeepAlive(plans)
	before := c.trips.Load()
	run()
	c.counts[name] = c.trips.Load() - before
}

// lines repeats a text n times, with a digit for #.
func (c *chain) lines(text string) (all string) {
	for i := range c.n {
		all += strings.ReplaceAll(text, "#", fmt.Sprint(i))
	}
	return all
}

func each[T any](c *chain, item func(i int) T) (items []T) {
	for i := range c.n {
		items = append(items, item(i))
	}
	return items
}

const programmeHeader = "city,cinema,screen,movie,start,minutes\n"

func (c *chain) programme() string {
	return programmeHeader + c.lines("Pune,Regal,S0,Film #,"+showDay+" 1#:00,30\n") + c.lines("Pune,Regal,S#,Film #,2031-01-24 22:00,30\n")
}

func (c *chain) venue(price int, row string) string {
	return fmt.Sprintf(`[[cinema]]
name = "Regal"
city = "Pune"
timezone = "Asia/Kolkata"
currency = "INR"
prices = { regular = "%d" }
loyalty = 5
refunds = [{ before = "1h", percent = 100 }]
price_rules = [{ list = "List 0", until = "23:00" }]
add_ons = [{ name = "Tea", price = "50" }]
memberships = [{ name = "Friend", price = "1000", days = 365 }]
`, price) + c.lines(fmt.Sprintf(`[[cinema.screen]]
name = "S#"
plan = """
A %[1]s
B %[1]s
C %[1]s
D %[1]s
"""
[[movie]]
title = "Film #"
distributor = "Distributor #"
on_sale = "2031-01-01 10:%[2]d"
rental = { percent = [50, 40], minimum_guarantee = "%[3]d", currency = "INR", cinema = "Regal" }
[[distributor]]
name = "Distributor #"
emails = ["returns#@example.com"]
[[coupon]]
code = "CODE#"
percent = 10
movies = ["Film #"]
[[season]]
name = "Season #"
`, row, price/10, price))
}

func (c *chain) hold(show int, email string, seats ...string) *booking.Booking {
	request := booking.Request{Seats: seats, Email: &email, Name: new("Asha Rao"), AddOns: map[string]int64{"Tea": 1}}
	return got(c.TryHold(c.buyer(email), c.shows[show], request))
}

func (c *chain) buyer(email string) access.Caller {
	if email == regular {
		return program.For(c.guest.Buyer)
	}
	return program
}

func (c *chain) place(email string, holds ...*booking.Booking) *booking.Order {
	request := booking.OrderRequest{Email: &email}
	for _, hold := range holds {
		request.Bookings = append(request.Bookings, hold.ID)
	}
	return got(c.Sales.Place(c.Context(), c.buyer(email), c.cinema.ID, &request)).Order
}

func (c *chain) pay(o *booking.Order) {
	got(c.Sales.Report(c.Context(), program, access.Order(o.ID), booking.Report{ID: o.ID.String(), Status: booking.PaymentSuccess, Amount: o.Total}))
}

type operation struct {
	name string
	run  func()
}

// operations are run in order. Those without a name only prepare the next, or count their own parts.
func (c *chain) operations() []operation {
	ctx, id := c.Context(), c.cinema.ID
	var holds []*booking.Booking
	var order *booking.Order
	var people []*booking.Customer
	outOfUse := func(b booking.Breakage, preview bool) func() {
		b.Screen = "S0"
		return func() { c.Equal("the shows", len(got(c.Moves.SetOutOfUse(ctx, program, id, b, preview)).Shows), c.n+1) }
	}
	move := func(m booking.Move, preview bool) func() {
		return func() { c.Equal("the shows", len(got(c.Moves.Move(ctx, program, c.shows[0], m, preview)).Shows), 1) }
	}
	return []operation{
		{"import again", func() { c.Import(c.venue(200, "rrrrrrrrrr"), c.programme()) }},
		{"import other plans, prices, openings and terms", func() { c.Import(c.venue(210, "rrrrrrrrrrrr"), c.programme()) }},
		{"import a new cinema with its programme", func() {
			renamed := strings.NewReplacer("Regal", "Odeon", "Film", "Picture", "Distributor", "Renter", "CODE", "OFFER", "Season", "Festival")
			c.Import(renamed.Replace(c.venue(200, "rrr")), renamed.Replace(c.programme()))
		}},
		{"change a plan", func() {
			screen := got(c.Programme.ScreenSetups(ctx, id))[0]
			_, _, err := c.Programme.SaveScreen(ctx, id, programme.ScreenChange{ID: screen.ID, Screen: catalog.Screen{Plan: screen.Text + "E rrrrrrrrrrrr"}})
			c.Must(err)
		}},
		{"repeat a show", func() {
			repeat := &programme.Repeat{Until: fmt.Sprintf("2031-03-%02d", c.n)}
			got(c.Programme.AddShows(ctx, id, programme.Adding{}, programme.Series{Screen: "S1", Movie: "Film 0", Start: "2031-03-01 10:00", Repeat: repeat}))
		}},
		{"", func() { holds = each(c, func(i int) *booking.Booking { return c.hold(i, regular, "A1") }) }},
		{"make a basket", func() { order = c.place(regular, holds...); c.basket = order.ID }},
		{"the page to pay for a basket", func() { c.Equal("the status", c.get(c.Tickets.OrderPath(order.ID)+"/pay").Code, http.StatusOK) }},
		{"pay for a basket", func() { c.pay(order) }},
		{"exchange within a basket", func() {
			got(c.Sales.Exchange(ctx, program, holds[0].ID, booking.Swap{Show: c.shows[1], To: []string{"A2"}}))
		}},
		{"", func() {
			for i := range c.n {
				c.Confirm(c.hold(i, regular, "A3"))
				c.Cancel(c.Confirm(c.hold(i, regular, "A4")))
				// An order that began at another show has a booking at the first.
				email := fmt.Sprintf("guest%d@example.com", i)
				c.pay(c.place(email, c.hold(i, email, "A5"), c.HoldAt(c.shows[0], booking.Request{Seats: []string{fmt.Sprint("B", i+1)}})))
				c.hold(i, regular, "A6")
				people = append(people, got(c.Directory.Open(ctx, program, booking.Person{Email: email}, "Guest")))
			}
		}},
		{"preview a seat out of use", outOfUse(booking.Breakage{OutOfUse: []string{"A3"}}, true)},
		{"take a seat out of use", outOfUse(booking.Breakage{OutOfUse: []string{"A3"}}, false)},
		{"preview a seat back in use", outOfUse(booking.Breakage{BackInUse: []string{"A3"}}, true)},
		{"put a seat back in use", outOfUse(booking.Breakage{BackInUse: []string{"A3"}}, false)},
		{"preview a move", move(booking.Move{Screen: "S1"}, true)},
		{"move to another screen", move(booking.Move{Screen: "S1"}, false)},
		{"move to another time", move(booking.Move{Start: showDay + " 09:00"}, false)},
		{"change settings and prices", func() {
			got(c.Programme.EditCinema(ctx, id, func(v *catalog.Venue) error { v.Prices["regular"]++; return nil }))
		}},
		{"change a price list", func() {
			got(c.Programme.EditPriceList(ctx, "INR", "List 0", func(l *catalog.PriceList) error { l.Prices = map[string]int64{"regular": 100}; return nil }))
		}},
		{"delete a price list", func() { c.Must(c.Programme.DeletePriceList(ctx, "INR", "List 1")) }},
		{"expire holds", func() { c.Clock.Advance(time.Hour); c.Must(c.Engine.ExpireHolds(ctx)) }},
		{"make a batch of codes", func() { got(c.Programme.AddCoupon(ctx, catalog.Coupon{Code: "BATCH", Percent: 10, Codes: c.n})) }},
		{"import gift cards", func() {
			card := func(i int) booking.CardOpening {
				return booking.CardOpening{Code: fmt.Sprint("OLDCARD00000000", i), Balance: 500}
			}
			got(c.GiftCards.Import(ctx, program, c.cinema, each(c, card), false))
		}},
		{"grant memberships", func() {
			grant := func(i int) booking.MembershipGrant {
				return booking.MembershipGrant{Email: fmt.Sprintf("guest%d@example.com", i), Name: "Friend"}
			}
			got(c.Members.Grant(ctx, program, c.cinema, each(c, grant), false))
		}},
		{"move in", func() {
			var records movein.Records
			for i, show := range c.shows {
				contact := booking.Contact{Name: "Old hand", Email: fmt.Sprintf("old%d@example.com", i)}
				member := &booking.MembershipGrant{Name: "Friend"}
				records.People = append(records.People, movein.Person{Contact: contact, Points: 5, Newsletter: true, Membership: member})
				records.Sales = append(records.Sales,
					movein.Sale{Contact: contact, Show: movein.Showing{ID: show.String()}, Tickets: []booking.Line{{Seat: "D12", Price: 100}}})
			}
			c.Equal("the bookings", got(c.MoveIn.Import(ctx, program, c.cinema, records, movein.Options{})).Bookings.Added, c.n)
		}},
		{"look up at the counter", func() { got(c.LookUp(ctx, program, c.cinema, "Asha", catalog.Day{})) }},
		{"", func() { c.walk(people[0].ID) }},
		{"cancel a basket", func() { got(c.Sales.CancelOrder(ctx, program, c.basket, booking.OrderCancellation{})) }},
		{"cancel a show", func() {
			got(c.Sales.CancelShow(ctx, program, c.shows[0]))
			c.handle(c.Sales.CancellationWorker(), c.shows[0])
		}},
		{"copy a week", func() {
			week := c.cinema.WeekOf(c.cinema.BusinessDay(c.Show(c.shows[1]).Start)).AddDate(0, 0, 7)
			c.Equal("any copies", got(c.Programme.CopyLastWeek(ctx, id, week, programme.Adding{})).Shows.Added > 0, true)
		}},
		{"make distributors' returns", func() {
			c.Must(c.Returns.SetFrequency(ctx, program, id, catalog.ReturnsWeekly))
			c.Clock.Advance(14 * 24 * time.Hour)
			c.handle(c.Returns.Worker(), id)
			c.Equal("enough returns", c.Count("distributor_returns") >= c.n-1, true)
		}},
		{"merge customers", func() {
			got(c.Directory.Merge(ctx, got(c.Directory.Open(ctx, program, booking.Person{Email: regular}, "")).ID, people[1].ID))
		}},
		{"", func() {
			for _, refund := range got(c.Payments.Refunds(ctx, program, "due", "")).Items {
				got(c.Payments.MarkPaid(ctx, program, refund.ID, ""))
			}
		}},
		{"export a person", func() {
			c.Equal("enough orders", len(got(c.Privacy.Export(ctx, booking.Person{Email: regular})).Bookings) > 3*c.n, true)
		}},
		{"erase a person", func() { got(c.Privacy.Erase(ctx, booking.Person{Email: regular})) }},
	}
}

func (c *chain) handle(worker outbox.Receiver, subject catalog.ID) {
	got(worker.Handle(c.Context(), jobstore.Job{JobKey: jobstore.JobKey{Subject: subject.String()}}))
}

func (c *chain) get(address string) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(c.Context(), "GET", c.URL+address, nil)
	r.Header.Set("Authorization", "Bearer "+c.key)
	r.AddCookie(&http.Cookie{Name: "usher-guest", Value: c.guest.Token})
	if strings.HasPrefix(address, "/office") {
		r.AddCookie(&http.Cookie{Name: "usher-" + office.SessionCookie, Value: c.session})
	}
	c.Mux.Load().ServeHTTP(w, r)
	return w
}

// notWalked are streams, other forms of what is walked, and what has nothing to give here.
var notWalked = regexp.MustCompile(`/events$|/download$|\.(csv|xlsx|ledger|pdf)$|/sign-in|/restore/payment|/logo$|/blocked-places$|/cancellation$`)

// walk counts what the office and the API give to a GET, and the shop's lists. A new route is walked without being named here.
func (c *chain) walk(customer catalog.ID) {
	ctx := c.Context()
	cinema, show := c.cinema.ID.String(), c.shows[0].String()
	order := got(c.Sales.Order(ctx, program, access.Order(c.basket)))
	held, card := order.Bookings[1].ID.String(), got(c.GiftCards.Issue(ctx, program, c.cinema, 50000))
	ids := strings.NewReplacer("{cinema}", cinema, "cinemas/{id}", "cinemas/"+cinema, "{show}", show, "shows/{id}", "shows/"+show,
		"{booking}", held, "bookings/{id}", "bookings/"+held, "{order}", order.ID.String(), "orders/{id}", "orders/"+order.ID.String(),
		"{customer}", customer.String(), "customers/{id}", "customers/"+customer.String(), "/orders/{token}", c.Tickets.OrderPath(order.ID),
		"{screen}", got(c.Programme.ScreenSetups(ctx, c.cinema.ID))[0].ID.String(), "{film}", c.Show(c.shows[0]).Movie.ID.String(),
		"{currency}", "INR", "{list}", "List%200", "{code}", "BATCH", "{card}", strings.TrimPrefix(card.Key(), rules.CardPrefix))
	days := fmt.Sprintf("from=2031-01-%d&to=2031-01-%d", 20-c.n/2, 23+c.n/2)
	addresses := []string{
		"/", "/cinemas/{cinema}", "/sitemap.xml", "/account", "/orders/{token}",
		"/v1/customers?q=Guest", "/v1/memberships?email=guest0@example.com", "/v1/newsletter?email=old0@example.com", "/v1/points?currency=INR&email=" + regular,
		"/v1/bookings?email=" + regular, "/v1/reports/journal?by=sale&" + days, "/v1/reports/channels?by=sale&" + days,
		"/office/shows/{show}/out-of-use?at=screen&seat=A5", "/office/cinemas/{cinema}/programme/export?format=csv",
	}
	var found []string
	type paths map[string]struct{ Get any }
	for address, methods := range decoded[struct{ Paths paths }](c.Site, c.get("/openapi.json").Body.String()).Paths {
		if methods.Get != nil {
			found = append(found, address)
		}
	}
	for _, route := range routes.Office(c.App.App) {
		if address, isGet := strings.CutPrefix(route.Pattern, "GET "); isGet {
			found = append(found, address)
		}
	}
	for _, address := range slices.Sorted(slices.Values(found)) {
		listed := slices.ContainsFunc(addresses, func(a string) bool { return strings.HasPrefix(a, address+"?") && !strings.Contains(a, "by=") })
		switch {
		case listed, notWalked.MatchString(address), strings.Contains(ids.Replace(address), "{"):
		case strings.Contains(address, "/reports/") && !strings.Contains(address, "/day"):
			addresses = append(addresses, address+"?"+days)
		case strings.HasPrefix(address, "/office"):
			addresses = append(addresses, address+"?day="+showDay)
		default:
			addresses = append(addresses, address)
		}
	}
	for _, address := range addresses {
		c.count("GET "+strings.Replace(address, days, "days", 1), func() {
			if w := c.get(ids.Replace(address)); w.Code >= http.StatusBadRequest {
				c.Errorf("%s: %d %.200s", address, w.Code, w.Body)
			}
		})
	}
}
