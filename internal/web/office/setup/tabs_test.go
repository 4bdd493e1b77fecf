package setup_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/demo/pretend"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/payment"
)

// everyKey sets each policy to something other than its default.
const everyKey = `
surcharges = [{ days = ["sat", "sun"], from = "22:00", until = "02:00", percent = -12.5 }]
demand = { from = 60, cap = 25 }
ticket_types = [{ name = "adult" }, { name = "child", percent = -30 },
  { name = "school", price = "0", prices = { Premium = "80" }, channels = ["counter"], per_booking = 4, proof = true, max_age = 17 }]
family_tickets = [{ name = "Family", tickets = { adult = 2, child = 1 }, price = "500", prices = { premium = "800" } }]
price_rules = [{ list = "Opera", days = "sun", from = "12:00", until = "17:00", format = "Live", tag = "opera" }]
formats = [{ name = "3D", surcharge = "40", add_on = "Water" }]
tax = 18
tax_included = false
tax_code = "9996"
tax_bands = [{ up_to = "105", parts = { SGST = 2.5, CGST = 2.5 } }, { parts = { CGST = 9, SGST = 9 } }]
tax_classes = [{ name = "Food", parts = { "Zone 2 tax" = 1.25 } }, { name = "Food", from = 2031-04-01, parts = {} }]
fee = { amount = "20.50", tax = 5, tax_code = "9985" }
add_ons = [{ name = "Popcorn", price = "150", tax = 12, tax_class = "Food", tax_code = "9963" }, { name = "Water", price = "0", group = "Drinks", counter_only = true }]
loyalty = 2
refunds = [{ before = "48h", percent = 100 }, { before = "1h30m", percent = 50 }]
hold = "90s"
payment_window = "8m"
max_hold = "20m"
max_seats = 6
sales_close = "-15m"
held_per_buyer = 8
held_per_address = 30
reserved_share = 75
reserved_per_buyer = 12
reserved_per_address = 50
no_lone_seats = true
companion_release = "3h"
payments = ["counter"]
tenders = ["cash", "UPI"]
classes = { v = "premium" }
gift_cards = ["500"]
accounts = { "income:tickets" = "4000" }
memberships = [{ name = "Friend", price = "1000", tax = 18, days = 365, tickets = 2, early_hours = 48, reminder_days = 30, shared = true }]
channels = [
  { name = "Hub", fee = "15", quota = 6, kept_seats = ["A", "B1-B2"], kept_places = 4, release = "2h", screens = ["1"], movies = ["Up, Up"], days = ["sun"] },
  { name = "hub", format = "3D", tag = "opera", closed = true },
]
adverts = "20m"
cleaning = "10m"
address = "1 Station Road"
directions = "Bus 4. No parking."
access = "Level entry."
phone = "020 0000"
postcode = "411001"
region = "MH"
country = "IN"
seller = { name = "Regal Ltd", tax_id = "27A", invoice_prefix = "RG", year_start = 7 }
day_start = "00:00"
week_start = "sun"`

const operaList = "[[price_list]]\nname = \"Opera\"\ncurrency = \"INR\""

func TestTheTabsSetEveryPolicyAsAVenueFileDoes(t *testing.T) {
	t.Parallel()
	imported, typed := openRegal(t, testdb.SQLite(t), everyKey+"\n"+operaList, app.Config{}), openRegal(t, testdb.SQLite(t), "", app.Config{})
	want := imported.cinema().Policies
	for field, value := range reflect.ValueOf(want).Fields() {
		if value.IsZero() {
			t.Fatalf("%s needs a field on a tab, and a place in this test", field.Name)
		}
	}

	typed.tab("/memberships").Press("Save", "memberships.1.name", "Friend", "memberships.1.price", "1000", "memberships.1.tax", "18",
		"memberships.1.days", "365", "memberships.1.tickets", "2", "memberships.1.early_hours", "48", "memberships.1.reminder_days", "30",
		"memberships.1.shared", "yes")
	typed.tab("/prices").Press("Save", "classes.1.letter", "v", "classes.1.class", "premium",
		"surcharges.2.days", "6", "surcharges.2.days", "0", "surcharges.2.from", "22:00", "surcharges.2.until", "02:00", "surcharges.2.percent", "−12,5 %",
		"demand.from", "60", "demand.cap", "25", "ticket_types.2.name", " child ", "ticket_types.2.percent", "-30",
		"tax_included", "no", "tax_code", "9996", "fee.tax_code", "9985",
		"tax_bands.1.up_to", "105", "tax_bands.1.parts", "CGST 2,5%, SGST 2,5%", "tax_bands.2.parts", "SGST@9% + CGST=9",
		"tax_classes.1.name", "Food", "tax_classes.1.parts", "Zone 2 tax: 1.25;",
		"tax_classes.2.name", "Food", "tax_classes.2.from", "2031-04-01", "tax_classes.2.parts", "None",
		"tax", "18", "fee.amount", "₹20.5", "fee.tax", "5").Says("Saved: further letters, ticket types, surcharges")
	typed.tab("/snacks").Press("Save", "add_ons.1.name", "Popcorn", "add_ons.1.price", "150", "add_ons.1.tax", "12", "add_ons.2.name", "Water", "add_ons.2.price", "0",
		"add_ons.1.tax_class", "Food", "add_ons.1.tax_code", "9963", "add_ons.2.group", "Drinks", "add_ons.2.counter_only", "yes")
	typed.tab("/channels").Press("Save", "channels.1.name", "HUB", "channels.1.fee", "15", "channels.1.quota", "6", "channels.1.kept_seats", "A, B1-B2",
		"channels.1.kept_places", "4", "channels.1.release", "2 hours", "channels.1.screens", "1", "channels.1.movies", "Up, Up", "channels.1.days", "0",
		"channels.2.name", "a/b", "channels.2.format", "3D", "channels.2.tag", "opera", "channels.2.closed", "yes").
		Says("must have 1 to 32 letters").Press("Save", "channels.2.name", "hub").Says("Saved:").
		Press("Save", "channels.1.screens", "1; l").Says(`Regal has no screen "l"`).
		Press("Save", "channels.1.screens", "1", "channels.1.kept_seats", "A; B1-").Says(`has no seat "B1-"`)
	typed.tab("/accounts").Press("Save", "accounts.1.account", "income:tickets", "accounts.1.code", "4000")
	typed.tab("/visitors").Press("Save", "directions", "Bus 4.\r\nNo parking.", "access", "Level entry.", "phone", "020 0000",
		"postcode", "411001", "region", "MH", "country", "IN")
	typed.tab("/seller").Press("Save", "address", "1 Station Road", "seller.name", "Regal Ltd", "seller.tax_id", "27A",
		"seller.invoice_prefix", "RG/", "seller.year_start", "7").Says("at most five letters").Press("Save", "seller.invoice_prefix", "RG")
	typed.Import(operaList, "")
	typed.tab("/prices").Press("Save", "ticket_types.3.name", "school", "ticket_types.3.price", "0", "ticket_types.3.prices", "PREMIUM: 80",
		"ticket_types.3.channels", "counter", "ticket_types.3.per_booking", "4", "ticket_types.3.proof", "yes", "ticket_types.3.max_age", "17",
		"family_tickets.1.name", "Family", "family_tickets.1.tickets", "2 adult + 1 child", "family_tickets.1.price", "500", "family_tickets.1.prices", "premium 800",
		"price_rules.1.list", "Opera", "price_rules.1.days", "0", "price_rules.1.from", "12:00", "price_rules.1.until", "17:00",
		"price_rules.1.format", "Live", "price_rules.1.tag", "opera",
		"formats.1.name", "3D", "formats.1.surcharge", "40", "formats.1.add_on", "Water").Says("Saved:")
	typed.tab("/policies").Press("Save",
		"refunds.1.before", "2 Days", "refunds.2.before", "1h30m", "refunds.2.percent", "50", "payments", "counter", "loyalty", "2",
		"hold", "1.5", "payment_window", "8", "max_hold", "20", "sales_close", "-15", "max_seats", "6", "held_per_buyer", "8", "held_per_address", "30",
		"tenders.1.name", "cash", "tenders.2.name", "UPI", "gift_cards.1.amount", "500",
		"reserved_share", "75", "reserved_per_buyer", "12", "reserved_per_address", "50",
		"companion_release", "3 hours", "no_lone_seats", "yes", "adverts", "20", "cleaning", "10", "day_start", "00:00", "week_start", "0").Says("Saved:")
	testkit.Equal(t, "the policies", string(testkit.Get(json.Marshal(typed.cinema().Policies))), string(testkit.Get(json.Marshal(want))))

	for _, tab := range []string{"", "/prices", "/policies", "/snacks", "/memberships", "/channels", "/seller", "/accounts"} {
		imported.tab(tab).Press("Save").Says("Nothing was changed")
	}
	testkit.Equal(t, "the policies saved untouched", reflect.DeepEqual(imported.cinema().Policies, want), true)
}

func TestAFormKeepsWhatWasSetElsewhereMeanwhile(t *testing.T) {
	onBoth(t, func(t *testing.T, r *regal) {
		prices, policies, details := r.tab("/prices"), r.tab("/policies"), r.tab("")
		r.tab("/prices").Press("Save", "tax", "18", "prices.1.price", "210")
		policies.Press("Save", "max_seats", "4")
		prices.Press("Save", "fee.amount", "10").Says("Saved: booking fee.")
		details.Press("Save", "name", "Regal Talkies")
		c := r.cinema()
		testkit.Equal(t, "the cinema", fmt.Sprintln(c.Name, c.Tax, c.Prices["regular"], c.MaxSeats, c.Fee.Amount), "Regal Talkies 18 21000 4 1000\n")

		refused := prices.Press("Save", "tax", "12", "prices.2.price", "400").
			Says("“Tax included in tickets” was changed by somebody else meanwhile, to “18”", "to “regular 210.00; premium 350.00”")
		testkit.Equal(t, "the tax after the refusal", r.cinema().Tax, 18)
		refused.Press("Save").Says("Saved: seat prices, tax included in tickets.")
		c = r.cinema()
		testkit.Equal(t, "the cinema", fmt.Sprint(c.Tax, c.Prices["premium"], c.Fee.Amount), "12 40000 1000")
	})
}

func TestARefusalSpeaksAManagersWordsAndKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	r := openRegal(t, testdb.SQLite(t), "", app.Config{})
	before := r.cinema()
	for _, try := range []struct{ tab, field, typed, says string }{
		{"/policies", "hold", "3000", "“A new hold lasts” must be more than 0 and at most 1 day, not 2 days 2 hours."},
		{"/policies", "hold", "0", "“A new hold lasts” must be more than 0."},
		{"/policies", "hold", "20", "“The longest hold” must be at least as long as a new hold, and at most 1 day."},
		{"/policies", "held_per_buyer", "3", "must be at least the most seats in a booking, which is 10."},
		{"/policies", "adverts", "999999999", "“Adverts” is far too long."},
		{"/policies", "refunds.1.before", "2", "Refunds, row 1: “Time before the show” must be a length of time such as"},
		{"/policies", "refunds.3.percent", "50", "Refunds, row 2: “Time before the show” is missing."},
		{"/prices", "tax", "NaN", "“Tax included in tickets” must be a number"},
		{"/prices", "tax_bands.1.parts", "18", "Tax bands, row 1: “Parts and rates” must be like “CGST 9; SGST 9”"},
		{"/prices", "tax_bands.1.parts", "CGST 9 SGST 9", "must be like “CGST 9; SGST 9”"},
		{"/prices", "tax_bands.1.parts", "CGST 9 / SGST 9", "must be like “CGST 9; SGST 9”"},
		{"/prices", "tax_bands.1.parts", "CGST/SGST 9/9", "must be like “CGST 9; SGST 9”"},
		{"/prices", "tax_bands.1.parts", "City .5", "must be like “CGST 9; SGST 9”"},
		{"/prices", "tax_bands.1.parts", "VAT -7", "must be like “CGST 9; SGST 9”"},
		{"/prices", "tax_bands.1.up_to", "105", "Tax bands, row 1: “Parts and rates” is missing."},
		{"/prices", "prices.1.price", "1.000", "Seat prices, row 1: “Price”: \"1.000\" has too many decimals"},
		{"/prices", "prices.1.price", "-5", "Seat prices: “regular” must not be negative."},
		{"/prices", "prices.2.class", "REGULAR", "“Seat prices”: \"regular\" is there twice."},
		{"/prices", "prices.2.class", "balcony", `Screen "1": there is no price for its "premium" seats.`},
		{"/prices", "ticket_types.1.percent", "-120", "Ticket types, row 1: “Change in price” must be from -100"},
		{"/snacks", "add_ons.1.name", "Tea", "Snacks, row 1: “Price” is missing."},
		{"", "timezone", "5m", `“Time zone” must be a region and a city such as "Europe/London", not "5m".`},
	} {
		page := r.tab(try.tab).Press("Save", try.field, try.typed).Says(try.says)
		if page.Status != 400 || !strings.Contains(page.Source, `value="`+try.typed+`"`) {
			t.Errorf("%s: the status is %d, or %q is gone", try.field, page.Status, try.typed)
		}
	}
	testkit.Equal(t, "the cinema unchanged", reflect.DeepEqual(r.cinema(), before), true)

	r.tab("/policies").Press("Save", "refunds.1.remove", "yes").Says("Saved: refunds")
	testkit.Equal(t, "the refund tiers", len(r.cinema().Refunds), 0)
}

func TestANewCurrencyKeepsTheFiguresUntilThereAreBookings(t *testing.T) {
	t.Parallel()
	r := openRegal(t, testdb.SQLite(t), `fee = { amount = "9.50" }`, app.Config{})
	r.tab("").Press("Save", "currency", "jpy")
	c := r.cinema()
	testkit.Equal(t, "the cinema", fmt.Sprintln(c.Currency, c.Locale, c.Prices["premium"], c.Fee.Amount), "JPY en-JP 350 10\n")
	sell(t, r.Site, r.Evening, "", "A1")
	r.tab("").Press("Save", "currency", "GBP").Says("cannot change, since there are bookings")
}

func TestANameNeverLeadsToAnotherCinema(t *testing.T) {
	onBoth(t, func(t *testing.T, r *regal) {
		other := r.another("Roxy", "Pune")
		before := testkit.Get(showstore.New(r.Store).Cinema(t.Context(), other))
		local := r.Browser(r.Hire(staff.Manager, r.Cinema))
		local.Get(r.URL+"/office/cinemas").Says("Regal", "!Roxy", "!Add a cinema", "!Films", "!Coupons")
		local.Get(r.URL+"/office/cinemas?q=pune").Says("Regal", "!Roxy")
		local.Get(r.setup).Press("Save", "name", " ROXY").Says(`There is already a cinema called "ROXY" in Pune.`)
		local.Get(r.setup).Press("Save", "city", "PUNE").Says("Pune keeps its spelling")
		theirScreen := r.setup + "/screens/" + testkit.Get(r.Programme.ScreenSetups(t.Context(), other))[0].ID.String()
		for _, action := range []string{"", "/draw", "/remove"} {
			local.Send("POST", theirScreen+action, nil).Says("This cinema has no such screen")
		}
		r.manager.Get(r.URL+"/office/cinemas").Follow("Add a cinema").
			Press("Add the cinema", "name", "roxy", "city", "pune", "timezone", "Asia/Kolkata", "currency", "INR", "prices.regular", "1").
			Says("There is already a cinema")

		local.Get(r.setup).Press("Save", "name", "Roxy", "city", "Nasik").Says("Saved: name, city")
		local.Get(r.setup).Press("Save", "city", "Nashik").Says("Saved: city")
		testkit.Equal(t, "the shows in the new city", len(testkit.Get(r.SearchShows(t.Context(), catalog.Query{City: "Nashik"})).Items), 2)
		local.Get(r.setup).Press("Save", "city", "Pune").Says("There is already a cinema")
		local.Get(r.setup).Press("Save", "name", "Regal", "city", "pune")
		testkit.Equal(t, "the cities", len(testkit.Get(r.Search.Cities(t.Context(), "")).Items), 1)
		testkit.Equal(t, "the shows in Pune", len(testkit.Get(r.SearchShows(t.Context(), catalog.Query{City: "Pune"})).Items), 3)
		testkit.Equal(t, "the other cinema unchanged", reflect.DeepEqual(testkit.Get(showstore.New(r.Store).Cinema(t.Context(), other)), before), true)
	})
}

func TestOnlyAManagerOfEveryCinemaAddsAFurtherPaymentAccount(t *testing.T) {
	t.Parallel()
	var provider *pretend.Provider
	r := openRegal(t, testdb.SQLite(t), "", app.Config{Providers: map[string]payment.Provider{"pretend": provider, "pretend-north": provider}})
	local := r.Browser(r.Hire(staff.Manager, r.Cinema)).Get(r.setup+"/policies").Says("Pretend", "!Pretend-north")
	local.Press("Save", "payments", "pretend-north").Says("has no choice")
	local.Press("Save", "payments", "").Says("needs at least one")
	r.tab("/policies").Press("Save", "payments", "pretend-north", "payments", "counter")
	testkit.Equal(t, "the ways to pay", fmt.Sprint(r.Payments.Methods(r.cinema())), "[pretend-north counter]")
}

func TestAChainsCinemasComeInPagesAndCanBeSearched(t *testing.T) {
	t.Parallel()
	r := openRegal(t, testdb.SQLite(t), "", app.Config{})
	var chain catalog.Changes
	for i := range 55 {
		chain.Venues = append(chain.Venues, catalog.Venue{Name: fmt.Sprintf("Plaza %02d", i), City: "Málaga", Timezone: "Europe/Madrid", Currency: "EUR"})
	}
	testkit.Get(r.Programme.Apply(t.Context(), chain, false))
	list := r.Browser(r.Hire(staff.Door)).Get(r.URL+"/office/cinemas").Says("Plaza 49", "!Plaza 50", "!Set-up")
	list.Follow("Next page").Says("Plaza 50", "Regal")
	list.Press("Find", "q", "malaga").Follow("Next page").Says("Plaza 54", "!Regal Pune")
}

func TestNewTermsLeaveShowsThatAreLongOverAlone(t *testing.T) {
	t.Parallel()
	r := openRegal(t, testdb.SQLite(t), "", app.Config{})
	r.Clock.Advance(30 * 24 * time.Hour)
	r.manager = r.Browser(r.Hire(staff.Manager))
	revision := func() int64 { return testkit.Get(r.Sales.Seats(t.Context(), r.Evening)).Revised }
	r.tab("/prices").Press("Save", "tax", "5").Says("Saved")
	testkit.Equal(t, "the revision after a new tax", revision(), 1)
	r.tab("").Press("Save", "name", "Rex").Says("Saved")
	testkit.Equal(t, "the revision after a new name", revision(), 2)
}
