package importer_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
)

const everyKey = `[[cinema]]
name = "Regal"
city = "Pune"
timezone = "Asia/Kolkata"
currency = "inr"
locale = "hi-IN"
prices = { Regular = "200.50", premium = 350, recliner = 600.1 }
hold = "4m"
payment_window = "8m"
max_hold = "20m"
max_seats = 6
sales_close = "-15m"
surcharges = [{ from = "18:00", until = 23:30:00, percent = 20 }, { days = ["sat", "Sunday"], percent = -2.5 }]
demand = { from = 60, cap = 25 }
ticket_types = [{ name = "adult" }, { name = "child", percent = -30 }]
tax = 18
tax_included = false
tax_code = 9996
tax_bands = [{ up_to = "105", parts = {} }, { parts = { CGST = 9, SGST = "9%" } }]
tax_classes = [{ name = "Food", from = 2031-04-01, parts = { VAT = 5 } }]
fee = { amount = "20", tax = 18 }
add_ons = [{ name = "Popcorn", price = "150", tax = 5, tax_class = "Food", tax_code = "9963" }]
loyalty = 2
refunds = [{ before = "2h", percent = 75 }]
payments = ["stripe", "counter"]
held_per_buyer = 12
held_per_address = 60
reserved_share = 75
reserved_per_buyer = 14
reserved_per_address = 50
no_lone_seats = true
companion_release = "30m"
directions = "Bus 4."
access = "Level."
phone = "020 0000"
postcode = 411001
region = "MH"
country = "IN"
adverts = "20m"
cleaning = "10m"
day_start = "04:00"
week_start = "Thu"
tenders = ["cash", "UPI"]
gift_cards = ["500", 1000]
family_tickets = [{ name = "Pair", tickets = { adult = 1, child = 1 }, price = { Premium = "500" } }]
price_rules = [{ list = "Late", from = "22:00", until = "00:00", format = "3D" }]
formats = [{ name = "3D", surcharge = "40", add_on = "Popcorn" }]
classes = { v = "premium" }
memberships = [{ name = "Friend", price = "1000", days = 365 }]
channels = [{ name = "tickethub", quota = 20 }]
accounts = { "income:tickets" = 4000 }
address = "1 Station Road,\r\n  Camp\n\nPune\n"
seller = { name = "Regal Exhibitors" }

[[cinema.screen]]
name = 1
plan = "A rpl"

[[coupon]]
code = "diwali"
amount = "50"
currency = "INR"
from = 2031-10-01
until = "2031-11-15"
days = ["tue"]
movies = ["Sholay"]
cinemas = ["Regal"]
uses = 100
uses_per_buyer = 1
`

func TestVenueFileHasAKeyForEverything(t *testing.T) {
	want := catalog.Changes{
		Venues: []catalog.Venue{{
			Name: "Regal", City: "Pune", Timezone: "Asia/Kolkata", Currency: "INR", Locale: "hi-IN", Source: "v.toml:1",
			Screens: []catalog.Screen{{Name: "1", Plan: "A rpl", Source: "v.toml:55"}},
			Policies: catalog.Policies{
				Prices: map[string]int64{"regular": 20050, "premium": 35000, "recliner": 60010},
				Hold:   4 * time.Minute, PaymentWindow: 8 * time.Minute, MaxHold: 20 * time.Minute, MaxSeats: 6, SalesClose: -15 * time.Minute,
				Surcharges: []catalog.Surcharge{
					{From: 18 * time.Hour, Until: 23*time.Hour + 30*time.Minute, Percent: 20},
					{Days: []time.Weekday{time.Saturday, time.Sunday}, Percent: -2.5},
				},
				Demand: catalog.Demand{From: 60, Cap: 25}, Tax: 18, Fee: catalog.Fee{Amount: 2000, Tax: 18}, Loyalty: 2,
				TicketTypes: []catalog.TicketType{{Name: "adult"}, {Name: "child", Percent: -30}},
				AddOns:      []catalog.AddOn{{Name: "Popcorn", Price: 15000, Tax: 5, TaxClass: "Food", TaxCode: "9963"}},

				TaxIncluded: new(false), TaxCode: "9996",
				TaxBands:   []catalog.TaxBand{{UpTo: 10500, Parts: map[string]catalog.Percent{}}, {Parts: map[string]catalog.Percent{"CGST": 9, "SGST": 9}}},
				TaxClasses: []catalog.TaxClass{{Name: "Food", TaxBand: catalog.TaxBand{From: "2031-04-01", Parts: map[string]catalog.Percent{"VAT": 5}}}},

				Refunds:   []catalog.RefundTier{{Before: 2 * time.Hour, Percent: 75}},
				Payments:  []string{"stripe", "counter"},
				Tenders:   catalog.Tenders{"cash", "UPI"},
				GiftCards: []int64{50000, 100000},

				FamilyTickets: []catalog.FamilyTicket{
					{Name: "Pair", Tickets: map[string]int{"adult": 1, "child": 1}, Prices: map[string]int64{"premium": 50000}},
				},
				PriceRules:  []catalog.PriceRule{{List: "Late", From: 22 * time.Hour, Until: 24 * time.Hour, Format: "3D"}},
				Formats:     []catalog.Format{{Name: "3D", Surcharge: 4000, AddOn: "Popcorn"}},
				Classes:     map[string]string{"v": "premium"},
				Memberships: []catalog.Membership{{Name: "Friend", Price: 100000, Days: 365}},

				Channels: []catalog.ChannelTerms{{Name: "tickethub", Quota: 20}},
				Accounts: catalog.AccountCodes{"income:tickets": "4000"},
				Address:  "1 Station Road, Camp, Pune", Seller: catalog.Seller{Name: "Regal Exhibitors"},

				HeldPerBuyer: 12, HeldPerAddress: 60, NoLoneSeats: true, CompanionRelease: 30 * time.Minute,
				ReservedShare: 75, ReservedPerBuyer: 14, ReservedPerAddress: 50,
				Directions: "Bus 4.", Access: "Level.", Phone: "020 0000", Postcode: "411001", Region: "MH", Country: "IN",
				Adverts: 20 * time.Minute, Cleaning: 10 * time.Minute, DayStart: new(4 * time.Hour), WeekStart: new(time.Thursday),
			},
		}},
		Coupons: []catalog.Coupon{{
			Code: "DIWALI", Amount: 5000, Currency: "INR", From: "2031-10-01", Until: "2031-11-15", Days: []time.Weekday{time.Tuesday},
			Movies: []string{"Sholay"}, Cinemas: []string{"Regal"}, Uses: 100, UsesPerBuyer: 1,
		}},
	}
	got := mustRead(t, file("v.toml", everyKey))
	// The locale stands in for the prices, which are not cleared.
	want.Venues[0].Clear = got.Venues[0].Clear
	if len(got.Venues[0].Clear) != reflect.TypeFor[catalog.Policies]().NumField() {
		t.Errorf("the file takes over only %q", got.Venues[0].Clear)
	}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
	for field, value := range reflect.ValueOf(got.Venues[0].Policies).Fields() {
		if value.IsZero() {
			t.Errorf("the policy %s has no key", field.Name)
		}
	}
}

func TestNoRefundsDiffersFromTheDefault(t *testing.T) {
	unset, none := mustRead(t, file("v.toml", regal)), mustRead(t, file("v.toml", regal+"refunds = []"))
	if len(unset.Venues[0].Cinema().Refunds) != 1 || len(none.Venues[0].Cinema().Refunds) != 0 {
		t.Errorf("got %+v and %+v", unset, none)
	}
}

func TestEveryFaultOfAVenueFileIsOnItsLine(t *testing.T) {
	_, err := read(file("v.toml", regal+`
[[cinema]]
name = "Inox"
timezone = "Asia/Pune"
currency = "INR"
prices = { regular = "200.505" }
hold = 5
max_seats = 0
colour = "red"
surcharges = [
  { days = ["caturday"], percent = 10 },
  { from = "18:00", percent = 2000, till = "20:00" },
  { from = "18:00" },
]

[[cinema.screen]]
name = "1"
plan = """
A rr
B rx
"""

[[cinema.screen]]
name = "2"
plan = "A pp"

[[cinema.screen]]
name = "3"
plan_file = "gone.txt"

[[cinema.screen]]
name = "4"
plan_file = "four.txt"

[[coupon]]
code = "A"
amount = "5"

[[coupon]]
code = "a"
percent = 110
`), file("four.txt", "A rr\n\nB r r\n"))
	wantProblems(t, err,
		"v.toml:8: city is missing", "v.toml:10: a region and a city", "v.toml:12: too many decimals", "v.toml:13: length of time",
		"v.toml:14: above zero", `v.toml:15: unknown key "colour"`, "v.toml:17: caturday", `v.toml:18: unknown key "till"`,
		"v.toml:18: from -100 to 1000", "v.toml:19: percent is missing", "v.toml:26: row B has 'x'", `v.toml:31: no price for its "premium"`,
		"v.toml:35: gone.txt", "v.toml:41: currency is missing", "v.toml:46: already used at v.toml:42", "v.toml:47: from 0 to 100",
		"four.txt:3: write a gap")
}

func TestMisshapenVenueFilesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                        "v.toml:1: no [[cinema]]",
		regal + "hold = 5m":       "v.toml:7: not valid TOML",
		regal + `name = "Again"`:  "v.toml:7: not valid TOML",
		"[cinema]\nname = 'x'":    "v.toml:1: double brackets",
		regal + "fee = 20":        "v.toml:7: must be a table",
		regal + "payments = []":   "v.toml:7: at least one",
		regal + "# caf\xe9":       "v.toml:7: save the file as UTF-8",
		regal + "\n[[screen]]\n":  `v.toml:8: unknown key "screen"`,
		regal + "tax = [5, 18]\n": "v.toml:7: number of percent",
	} {
		_, err := read(file("v.toml", text))
		wantProblems(t, err, want)
	}
}

func TestACouponsDaysAreWrittenAsAProgrammesAre(t *testing.T) {
	const coupon = "[[coupon]]\ncode = 'A'\npercent = 5\n"
	got := mustRead(t, file("v.toml", coupon+"from = '15/01/2031'\nuntil = '2 Feb 2031'")).Coupons[0]
	if got.From != "2031-01-15" || got.Until != "2031-02-02" {
		t.Errorf("got %+v", got)
	}
	_, err := read(file("v.toml", coupon+"from = '01/02/2031'"))
	wantProblems(t, err, "v.toml:4: is ambiguous")
}
